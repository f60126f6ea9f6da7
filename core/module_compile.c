/* SPDX-License-Identifier: MIT */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/build_log.h"
#include "core/module.h"
#include "util/file_stamp.h"

struct request {
   struct blob blob;
   uint32_t num_arguments;
};

static void
add_argument(struct request *request, const char *prefix, const char *value)
{
   blob_write_bytes(&request->blob, prefix, strlen(prefix));
   blob_write_string(&request->blob, value);
   request->num_arguments++;
}

/* Unlike the others, these features have their macros before OpenCL C 3.0 too. */
static bool
is_extension_feature(const char *name)
{
   return strstr(name, "_c_ext_") || strstr(name, "_c_integer_dot_product_");
}

/* clang enables the names that it knows. The macros of the rest are ours to define. */
static void
add_names(struct request *request, const struct name_list *list, bool define)
{
   for (unsigned i = 0; i < list->count; i++) {
      add_argument(request, "-cl-ext=+", list->names[i].name);
      if (define || is_extension_feature(list->names[i].name))
         add_argument(request, "-D", list->names[i].name);
   }
}

static void
add_device_arguments(struct request *request, const struct device *device, unsigned version)
{
   const unsigned clang_version = MIN2(version, 300);
   char text[32];

   snprintf(text, sizeof(text), "%u.%u", clang_version / 100, clang_version / 10 % 10);
   add_argument(request, "-cl-std=CL", text);
   snprintf(text, sizeof(text), "%u", device->root->version);
   add_argument(request, "-D__OPENCL_VERSION__=", text);
   add_argument(request, "-DCL_VERSION_3_1=", "310");
   if (device->features.embedded_profile)
      add_argument(request, "-D__EMBEDDED_PROFILE__=", "1");

   add_names(request, &device->extensions, true);
   add_names(request, &device->c_features, version >= 300);

   /* To clang, this is what declares the sub-group functions of OpenCL C 2.0. */
   if (device->features.subgroups && version == 200)
      add_argument(request, "-cl-ext=+", "cl_khr_subgroups");
}

static void
write_request(struct request *request, const struct compile_input *input,
              const struct build_options *options, const struct device *device)
{
   struct blob *blob = &request->blob;

   blob_write_uint32(
      blob, (input->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? COMPILE_WHOLE_PROGRAM : 0) |
               (device->features.images ? COMPILE_IMAGES : 0) |
               (options->version == 310 ? COMPILE_OPENCL_C_3_1 : 0));
   blob_write_string(blob, input->source);

   const intptr_t count = blob_reserve_uint32(blob);
   add_device_arguments(request, device, options->version);
   blob_write_bytes(blob, options->arguments.data, options->arguments.size);
   request->num_arguments += options->num_arguments;
   add_argument(request, "-I", ".");
   if (count >= 0)
      blob_overwrite_uint32(blob, count, request->num_arguments);

   blob_write_uint32(blob, input->num_headers);
   for (unsigned i = 0; i < input->num_headers; i++) {
      blob_write_string(blob, input->headers[i].name);
      blob_write_string(blob, input->headers[i].text);
   }
}

struct compiled {
   const char *log;
   struct bytes spirv;
   bool repeatable;
   /* At the stamps of the files that it read, or would have read. */
   struct blob_reader files;
};

static bool
read_reply(const struct helper_reply *reply, struct compiled *compiled)
{
   struct blob_reader *reader = &compiled->files;

   blob_reader_init(reader, reply->data, reply->size);
   compiled->log = blob_read_string(reader);
   compiled->spirv = blob_read_counted(reader);
   compiled->repeatable = blob_read_uint32(reader);
   return !reader->overrun;
}

static bool
files_are_unchanged(struct blob_reader *files)
{
   while (files->current < files->end) {
      const char *path = blob_read_string(files);
      const void *expected = blob_read_bytes(files, sizeof(struct file_stamp));
      struct file_stamp stamp;

      if (files->overrun || !file_stamp_take(path, &stamp) ||
          memcmp(&stamp, expected, sizeof(stamp)) != 0)
         return false;
   }
   return true;
}

static cl_int
compile_or_recall(struct blob *request, struct helper_reply *reply, struct compiled *compiled,
                  char **log)
{
   if (request->out_of_memory)
      return CL_OUT_OF_HOST_MEMORY;

   const struct cache_key key = cache_key_for("compile", request->data, request->size);
   reply->data = cache_get(&key, &reply->size);
   if (reply->data && read_reply(reply, compiled) && files_are_unchanged(&compiled->files))
      return CL_SUCCESS;
   free(reply->data);

   /* It is no part of the key: relative paths are looked up afresh when their stamps are checked. */
   char folder[PATH_MAX];
   blob_write_string(request, getcwd(folder, sizeof(folder)) ? folder : "");

   const cl_int error = module_call_helper(HELPER_JOB_COMPILE, request, reply, log);
   if (error)
      return error;

   if (!read_reply(reply, compiled)) {
      free(reply->data);
      return log_error(log, CL_BUILD_PROGRAM_FAILURE, "the compiler's reply is malformed");
   }
   if (compiled->repeatable)
      cache_put(&key, reply->data, reply->size);
   return CL_SUCCESS;
}

cl_int
module_compile(const struct compile_input *input, const struct build_options *options,
               const struct device *device, struct module **result, char **log)
{
   if (strlen(input->source) > MAX_SOURCE_SIZE) {
      return log_error(log, CL_BUILD_PROGRAM_FAILURE, "the source is longer than %zu MiB",
                       MAX_SOURCE_SIZE >> 20);
   }
   if (!device_has_opencl_c(device, options->version)) {
      return log_error(log, CL_BUILD_PROGRAM_FAILURE, "the device does not support OpenCL C %u.%u",
                       options->version / 100, options->version / 10 % 10);
   }

   struct request request = {0};
   struct helper_reply reply;
   struct compiled compiled;

   blob_init(&request.blob);
   write_request(&request, input, options, device);
   const cl_int error = compile_or_recall(&request.blob, &reply, &compiled, log);
   blob_finish(&request.blob);
   if (error)
      return error;

   const bool non_uniform = options->version >= 200 && !options->uniform_groups;
   log_append(log, "%s", compiled.log);
   *result = module_create(compiled.spirv, input->type,
                           options->module_flags | (non_uniform ? MODULE_NON_UNIFORM_GROUPS : 0));
   free(reply.data);
   return *result ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}
