/* SPDX-License-Identifier: MIT */

#include "clc.h"
#include "clc_helpers.h"

#include "nir/lower_kernel.h"
#include "nir/spirv_module.h"
#include "llvm/jobs.h"

#define MALFORMED "error: the compiler's request is malformed\n"

static bool
finish(struct spirv_module *module, bool succeeded, char **error)
{
   if (!succeeded)
      job_fail(error, module->error);
   ralloc_free(module);
   return succeeded;
}

/* The linker wants one version in all modules. The lowest asks the least of them. */
static void
match_versions(struct clc_binary *modules, unsigned count)
{
   uint32_t version = UINT32_MAX;

   for (unsigned i = 0; i < count; i++)
      version = MIN2(version, ((uint32_t *)modules[i].data)[1]);
   for (unsigned i = 0; i < count; i++)
      ((uint32_t *)modules[i].data)[1] = version;
}

bool
job_link(const void *request, size_t size, struct blob *reply, char **error)
{
   struct blob_reader reader;
   blob_reader_init(&reader, request, size);

   const uint32_t count = blob_read_uint32(&reader);
   if (count > size)
      return job_fail(error, MALFORMED);

   char *log = ralloc_strdup(NULL, "");
   struct clc_binary *modules = ralloc_array(log, struct clc_binary, count);
   const struct clc_binary **list = ralloc_array(log, const struct clc_binary *, count);
   for (unsigned i = 0; i < count; i++) {
      const struct bytes spirv = blob_read_counted(&reader);
      if (spirv.size < SPIRV_HEADER_WORDS * sizeof(uint32_t)) {
         ralloc_free(log);
         return job_fail(error, MALFORMED);
      }
      modules[i] = (struct clc_binary){ralloc_memdup(log, spirv.data, spirv.size), spirv.size};
      list[i] = &modules[i];
   }
   match_versions(modules, count);

   /* Always as a library: only the undefined symbols that a kernel uses are errors. */
   const struct clc_linker_args args = {list, count, .create_library = true};
   const struct clc_logger logger = {&log, job_log, job_log};
   struct clc_binary linked;
   bool succeeded = clc_link_spirv(&args, &logger, &linked) || job_fail(error, log);

   if (succeeded) {
      blob_write_bytes(reply, linked.data, linked.size);
      clc_free_spirv(&linked);

      struct spirv_module *module = spirv_module_create((struct bytes){reply->data, reply->size});
      succeeded = finish(module, !module->error && spirv_check_exports(module), error);
   }
   ralloc_free(log);
   return succeeded;
}

static bool
validate(struct spirv_module *module)
{
   char *log = ralloc_strdup(module, "");
   const struct clc_logger logger = {&log, job_log, NULL};
   const struct clc_binary spirv = {(void *)module->words,
                                    (module->end - module->words) * sizeof(uint32_t)};
   const struct clc_validator_options options = {.limit_max_function_arg = UINT16_MAX};

   return clc_validate_spirv(&spirv, &logger, &options) ||
          spirv_fail(module, "invalid SPIR-V %s", log);
}

bool
job_inspect(const void *request, size_t size, struct blob *reply, char **error)
{
   struct blob_reader reader;
   blob_reader_init(&reader, request, size);

   const uint32_t flags = blob_read_uint32(&reader);
   const struct bytes spirv = blob_read_counted(&reader);
   struct spirv_module *module = spirv_module_create(spirv);

   if (!module->error && (flags & INSPECT_PRINT))
      clc_dump_spirv(&(struct clc_binary){(void *)spirv.data, spirv.size}, stderr);
   return finish(module,
                 !module->error && (!(flags & INSPECT_VALIDATE) || validate(module)) &&
                    (!(flags & INSPECT_EXECUTABLE) || spirv_check_executable(module)) &&
                    spirv_inspect(module, reply),
                 error);
}

bool
job_lower(const void *request, size_t size, struct blob *reply, char **error)
{
   struct blob_reader reader;
   blob_reader_init(&reader, request, size);

   const struct bytes target = blob_read_counted(&reader);
   const char *name = blob_read_string(&reader);
   if (target.size != sizeof(struct lower_target) || !name)
      return job_fail(error, MALFORMED);

   struct spirv_module *module = spirv_module_create(blob_read_counted(&reader));
   return finish(module, !module->error && lower_kernel(module, name, target.data, reply), error);
}
