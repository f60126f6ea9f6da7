/* SPDX-License-Identifier: MIT */

#include "core/module.h"

#include <stdlib.h>
#include <string.h>

#include "core/build_log.h"
#include "util/debug.h"

#define MATH_FLAGS (MODULE_UNSAFE_MATH | MODULE_RELAXED_MATH | MODULE_DENORMS_ARE_ZERO)

struct module *
module_create(struct bytes spirv, cl_program_binary_type type, uint32_t flags)
{
   struct module *module = malloc(sizeof(*module) + spirv.size);
   if (!module)
      return NULL;

   *module = (struct module){.refs = 1, .type = type, .flags = flags, .size = spirv.size};
   memcpy(module->words, spirv.data, spirv.size);
   _mesa_blake3_compute(spirv.data, spirv.size, module->hash.bytes);
   return module;
}

struct module *
module_ref(struct module *module)
{
   p_atomic_inc(&module->refs);
   return module;
}

void
module_unref(struct module *module)
{
   if (module && p_atomic_dec_zero(&module->refs))
      free(module);
}

cl_int
module_call_helper(enum helper_job job, const struct blob *request, struct helper_reply *reply,
                   char **log)
{
   if (request->out_of_memory)
      return CL_OUT_OF_HOST_MEMORY;
   if (helper_run(job, request->data, request->size, reply))
      return CL_SUCCESS;
   if (!reply->data)
      return CL_OUT_OF_HOST_MEMORY;

   log_append(log, "%s", (const char *)reply->data);
   free(reply->data);
   return CL_BUILD_PROGRAM_FAILURE;
}

/* The request is `head` and then the modules, which are not copied unless the helper must run. */
static cl_int
run_cached(enum helper_job job, struct blob *head, const struct module *const *modules,
           unsigned count, struct helper_reply *reply, char **log)
{
   if (head->out_of_memory)
      return CL_OUT_OF_HOST_MEMORY;

   struct cache_hasher hasher;
   cache_hasher_init(&hasher, "module");
   cache_hasher_add(&hasher, &job, sizeof(job));
   cache_hasher_add(&hasher, head->data, head->size);
   for (unsigned i = 0; i < count; i++)
      cache_hasher_add(&hasher, &modules[i]->hash, sizeof(modules[i]->hash));
   const struct cache_key key = cache_hasher_finish(&hasher);

   /* It is the helper that prints these stages. */
   reply->data = debug_enabled(DEBUG_SPIRV | DEBUG_NIR) ? NULL : cache_get(&key, &reply->size);
   if (reply->data)
      return CL_SUCCESS;

   for (unsigned i = 0; i < count; i++)
      blob_write_counted(head, modules[i]->words, modules[i]->size);

   const cl_int error = module_call_helper(job, head, reply, log);
   if (!error)
      cache_put(&key, reply->data, reply->size);
   return error;
}

cl_int
module_run_job(const struct module *module, enum helper_job job, struct blob *head,
               struct helper_reply *reply, char **log)
{
   return run_cached(job, head, &module, 1, reply, log);
}

cl_int
module_inspect(const struct module *module, enum inspect_flag flags, struct module_info *info,
               void **storage, char **log)
{
   struct helper_reply reply;
   struct blob head;

   blob_init(&head);
   blob_write_uint32(&head, flags | (debug_enabled(DEBUG_SPIRV) ? INSPECT_PRINT : 0));
   const cl_int error = module_run_job(module, HELPER_JOB_INSPECT, &head, &reply, log);
   blob_finish(&head);
   if (error)
      return error;

   if (!module_info_parse(info, reply.data, reply.size)) {
      free(reply.data);
      return log_error(log, CL_BUILD_PROGRAM_FAILURE, "the compiler's reply is malformed");
   }
   *storage = reply.data;
   return CL_SUCCESS;
}

/* The result is one module, so it relaxes only what all of its parts allow. */
static uint32_t
linked_flags(struct module *const *modules, unsigned count, const struct build_options *options)
{
   uint32_t flags = MATH_FLAGS | MODULE_NON_UNIFORM_GROUPS;

   for (unsigned i = 0; i < count; i++) {
      const bool takes_options = modules[i]->type != CL_PROGRAM_BINARY_TYPE_LIBRARY ||
                                 (modules[i]->flags & MODULE_TAKES_LINK_OPTIONS);
      flags &= modules[i]->flags | (takes_options ? options->module_flags & MATH_FLAGS : 0);
   }
   return flags | (options->module_flags & MODULE_TAKES_LINK_OPTIONS);
}

cl_int
module_link(struct module *const *modules, unsigned count, const struct build_options *options,
            struct module **result, char **log)
{
   struct helper_reply reply = {0};
   struct bytes spirv = module_spirv(modules[0]);

   if (count > 1) {
      struct blob head;
      blob_init(&head);
      blob_write_uint32(&head, count);

      const cl_int error = run_cached(HELPER_JOB_LINK, &head, (const struct module *const *)modules,
                                      count, &reply, log);
      blob_finish(&head);
      if (error)
         return error;
      spirv = (struct bytes){reply.data, reply.size};
   }

   const cl_program_binary_type type =
      options->create_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
   *result = module_create(spirv, type, linked_flags(modules, count, options));
   free(reply.data);
   return *result ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}
