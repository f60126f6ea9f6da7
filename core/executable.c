/* SPDX-License-Identifier: MIT */

#include "core/executable.h"

#include <stdlib.h>
#include <string.h>

#include "pipe/p_context.h"
#include "pipe/p_defines.h"

#include "core/build_log.h"
#include "core/memory.h"
#include "core/svm.h"

static void
executable_destroy(struct object *object)
{
   struct executable *executable = (struct executable *)object;

   for (unsigned i = 0; i < executable->info.num_kernels; i++)
      kernel_code_finish(&executable->kernels[i]);
   if (executable->data)
      object_unref(&executable->data->base);
   module_unref(executable->module);
   free(executable->storage);
   free(executable);
}

cl_int
executable_create_buffer(struct executable *executable, struct bytes contents,
                         struct memory **result)
{
   const cl_mem_flags flags = CL_MEM_READ_WRITE | (contents.data ? CL_MEM_COPY_HOST_PTR : 0);
   struct memory *buffer =
      memory_create(executable->base.context, CL_MEM_OBJECT_BUFFER, flags, contents.size);
   if (!buffer)
      return CL_OUT_OF_HOST_MEMORY;

   const cl_int error = memory_init_storage(buffer, (void *)contents.data, 0, 0);
   if (error)
      object_unref(&buffer->base);
   else
      *result = buffer;
   return error;
}

static cl_int
write_buffer(struct memory *buffer, struct device *device, const void *contents)
{
   struct channel *channel = channel_acquire(device);
   if (!channel)
      return CL_OUT_OF_HOST_MEMORY;

   struct buffer_binding binding;
   cl_int error = buffer_bind(buffer, channel, MEMORY_READ_WRITE, &binding);
   if (!error && binding.resource) {
      channel->pipe->buffer_subdata(channel->pipe, binding.resource, PIPE_MAP_WRITE, binding.offset,
                                    buffer->size, contents);
      error = channel_finish(channel);
   } else if (!error) {
      memcpy(buffer->host, contents, buffer->size);
   }
   channel_release(channel);
   return error;
}

static cl_int
create_relocated_data(struct executable *executable, uint8_t *contents)
{
   const struct module_info *info = &executable->info;
   cl_int error = executable_create_buffer(executable, (struct bytes){NULL, info->data_size},
                                           &executable->data);
   if (!error)
      error = buffer_publish_device_addresses(executable->data);
   if (error)
      return error;

   const uint64_t base = buffer_device_address(executable->data, executable->device);
   for (uint32_t i = 0; i < info->num_relocations; i++) {
      uint64_t pointer;
      memcpy(&pointer, contents + info->relocations[i], sizeof(pointer));
      pointer += base;
      memcpy(contents + info->relocations[i], &pointer, sizeof(pointer));
   }
   return write_buffer(executable->data, executable->device, contents);
}

static cl_int
create_program_data(struct executable *executable)
{
   const struct module_info *info = &executable->info;
   uint8_t *contents = calloc(1, info->data_size);
   if (!contents)
      return CL_OUT_OF_HOST_MEMORY;

   memcpy(contents, info->data.data, info->data.size);
   const struct bytes plain = {contents, info->data_size};
   const cl_int error = info->num_relocations
                           ? create_relocated_data(executable, contents)
                           : executable_create_buffer(executable, plain, &executable->data);
   free(contents);
   return error;
}

static cl_int
check_args(const struct kernel_code *code, const struct device *device, char **log)
{
   const struct device_limits *limits = &device->limits;
   size_t size = 0;
   unsigned textures = 0, images = 0, samplers = 0;

   for (unsigned i = 0; i < code->info->num_args; i++) {
      const struct arg_info *arg = &code->args[i];
      const bool read_only = arg->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;

      size += arg->size;
      textures += arg->kind == ARG_IMAGE && read_only;
      images += arg->kind == ARG_IMAGE && !read_only;
      samplers += arg->kind == ARG_SAMPLER;
   }

   if (size > limits->max_parameter_size) {
      return log_error(log, CL_BUILD_PROGRAM_FAILURE,
                       "the arguments of kernel '%s' take %zu bytes, and the device allows %zu",
                       code->name, size, limits->max_parameter_size);
   }
   if (textures > limits->max_read_images || images > limits->max_write_images ||
       samplers > limits->max_samplers) {
      return log_error(log, CL_BUILD_PROGRAM_FAILURE,
                       "kernel '%s' has more images or samplers than the device allows",
                       code->name);
   }
   return CL_SUCCESS;
}

cl_int
executable_create(struct context *context, struct device *device, struct module *module,
                  struct executable **result, char **log)
{
   struct module_info info;
   void *storage;
   cl_int error = module_inspect(module, INSPECT_EXECUTABLE, &info, &storage, log);
   if (error)
      return error;

   struct executable *executable =
      calloc(1, sizeof(*executable) + info.num_kernels * sizeof(struct kernel_code));
   if (!executable) {
      free(storage);
      return CL_OUT_OF_HOST_MEMORY;
   }

   object_init(&executable->base, OBJECT_DEAD, context, executable_destroy);
   executable->device = device->root;
   executable->module = module_ref(module);
   executable->storage = storage;
   executable->info = info;

   for (unsigned i = 0; i < info.num_kernels; i++) {
      struct kernel_code *code = &executable->kernels[i];
      code->executable = executable;
      code->info = &info.kernels[i];
      code->args = &info.args[code->info->first_arg];
      code->name = info.strings + code->info->name;
      simple_mtx_init(&code->lock, mtx_plain);
      if (!error)
         error = check_args(code, device, log);
   }

   if (!error && info.data_size)
      error = create_program_data(executable);
   if (error) {
      object_unref(&executable->base);
      return error;
   }
   *result = executable;
   return CL_SUCCESS;
}

struct kernel_code *
executable_find_kernel(struct executable *executable, const char *name)
{
   for (unsigned i = 0; i < executable->info.num_kernels; i++) {
      if (strcmp(executable->kernels[i].name, name) == 0)
         return &executable->kernels[i];
   }
   return NULL;
}
