/* SPDX-License-Identifier: MIT */

/* SPIR-V modules, and the cached jobs of the helper that make and read them.
 *
 * Functions that take a log return CL_BUILD_PROGRAM_FAILURE with the reason in it, or
 * CL_OUT_OF_HOST_MEMORY.
 */

#ifndef TREFOIL_CORE_MODULE_H
#define TREFOIL_CORE_MODULE_H

#include "core/build_options.h"
#include "core/device.h"
#include "util/cache.h"
#include "util/compile_job.h"
#include "util/helper.h"

/* Never changes once it is made. */
struct module {
   uint32_t refs;
   cl_program_binary_type type;
   uint32_t flags; /* enum module_flag */

   /* Stands for the SPIR-V in cache keys. */
   struct cache_key hash;
   size_t size;
   uint32_t words[];
};

/* Returns NULL when out of memory. */
struct module *module_create(struct bytes spirv, cl_program_binary_type type, uint32_t flags);

struct module *module_ref(struct module *module);

/* Takes NULL too. */
void module_unref(struct module *module);

static inline struct bytes
module_spirv(const struct module *module)
{
   return (struct bytes){module->words, module->size};
}

struct source_file {
   const char *name, *text;
};

struct compile_input {
   const char *source;
   const struct source_file *headers;
   unsigned num_headers;
   /* An object, or an executable. */
   cl_program_binary_type type;
};

cl_int module_compile(const struct compile_input *input, const struct build_options *options,
                      const struct device *device, struct module **result, char **log);

cl_int module_link(struct module *const *modules, unsigned count,
                   const struct build_options *options, struct module **result, char **log);

/* `info` points into *storage, which the caller frees after a success. */
cl_int module_inspect(const struct module *module, enum inspect_flag flags,
                      struct module_info *info, void **storage, char **log);

/* Runs a job whose request is `head` and then the module. The caller frees the reply's data after
 * a success.
 */
cl_int module_run_job(const struct module *module, enum helper_job job, struct blob *head,
                      struct helper_reply *reply, char **log);

/* The same for any request, without the cache. */
cl_int module_call_helper(enum helper_job job, const struct blob *request,
                          struct helper_reply *reply, char **log);

/* Saved binaries: docs/binaries.md has the format. Loading gives CL_INVALID_BINARY. */
size_t module_binary_size(const struct module *module);
void module_save(const struct module *module, void *binary);
cl_int module_load(struct bytes binary, struct module **result, char **log);

#endif
