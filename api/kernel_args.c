/* SPDX-License-Identifier: MIT */

#include <stdlib.h>

#include "api/program.h"
#include "core/device_queue.h"
#include "core/svm.h"

static cl_int
set_arg(struct kernel *kernel, cl_uint index, struct kernel_arg arg, const void *slot)
{
   const struct arg_info *info = &kernel->signature->args[index];

   kernel->num_unset_args -= !kernel->args[index].is_set;
   kernel->args[index] = arg;
   kernel->args[index].is_set = true;
   if (slot)
      memcpy(&kernel->input[info->offset], slot, info->size);
   return CL_SUCCESS;
}

static cl_int
set_buffer(struct kernel *kernel, cl_uint index, cl_mem handle, cl_mem_object_type type)
{
   struct memory *buffer = memory_from_handle(handle);

   if ((handle || type == CL_MEM_OBJECT_PIPE) &&
       (!buffer || buffer->type != type || buffer->base.context != kernel->base.context)) {
      return api_error(kernel, CL_INVALID_MEM_OBJECT,
                       "argument %u needs a %s of the kernel's context", index,
                       type == CL_MEM_OBJECT_PIPE ? "pipe" : "buffer");
   }
   return set_arg(kernel, index, (struct kernel_arg){.memory = buffer}, &(uint64_t){0});
}

static cl_int
set_image(struct kernel *kernel, cl_uint index, cl_mem handle)
{
   const struct arg_info *info = &kernel->signature->args[index];
   struct memory *image = memory_from_handle(handle);

   if (!image || image->type != info->image_type || image->base.context != kernel->base.context) {
      return api_error(kernel, CL_INVALID_MEM_OBJECT,
                       "argument %u needs an image of its own type and the kernel's context",
                       index);
   }
   if ((info->access_qualifier != CL_KERNEL_ARG_ACCESS_WRITE_ONLY &&
        (image->flags & CL_MEM_WRITE_ONLY)) ||
       (info->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY &&
        (image->flags & CL_MEM_READ_ONLY))) {
      return api_error(kernel, CL_INVALID_ARG_VALUE,
                       "the image's flags forbid the access of argument %u", index);
   }

   const struct image_arg slot = {
      .data_type = image->image.cl_format.image_channel_data_type - CL_SNORM_INT8,
      .channel_order = image->image.cl_format.image_channel_order - CL_R,
   };
   return set_arg(kernel, index, (struct kernel_arg){.memory = image}, &slot);
}

static cl_int
set_sampler(struct kernel *kernel, cl_uint index, cl_sampler handle)
{
   const struct sampler *sampler = sampler_from_handle(handle);

   if (!sampler || sampler->base.context != kernel->base.context) {
      return api_error(kernel, CL_INVALID_SAMPLER,
                       "argument %u needs a sampler of the kernel's context", index);
   }
   return set_arg(kernel, index, (struct kernel_arg){.sampler = sampler->modes}, NULL);
}

static cl_int
set_local(struct kernel *kernel, cl_uint index, size_t size, const void *value)
{
   if (value)
      return api_error(kernel, CL_INVALID_ARG_VALUE, "local argument %u takes no value", index);
   return set_arg(kernel, index, (struct kernel_arg){.size = size}, NULL);
}

cl_int
api_check_arg_index(const struct kernel *kernel, cl_uint index)
{
   if (!kernel)
      return api_invalid(CL_INVALID_KERNEL, "kernel");
   if (index >= kernel->signature->info->num_args) {
      return api_error(kernel, CL_INVALID_ARG_INDEX, "kernel '%s' has no argument %u",
                       kernel->signature->name, index);
   }
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clSetKernelArg(cl_kernel handle, cl_uint index, size_t size, const void *value)
{
   API_ENTER();
   struct kernel *kernel = kernel_from_handle(handle);
   const cl_int error = api_check_arg_index(kernel, index);
   if (error)
      return error;

   const struct arg_info *info = &kernel->signature->args[index];
   if (info->kind == ARG_LOCAL)
      return set_local(kernel, index, size, value);

   const size_t expected = info->kind == ARG_VALUE ? info->size : sizeof(void *);
   if (size != expected) {
      return api_error(kernel, CL_INVALID_ARG_SIZE, "argument %u has %zu bytes, not %zu", index,
                       expected, size);
   }
   if (!value && info->kind != ARG_GLOBAL && info->kind != ARG_CONSTANT &&
       info->kind != ARG_SAMPLER)
      return api_error(kernel, CL_INVALID_ARG_VALUE, "argument %u has no value", index);
   if (info->kind == ARG_VALUE)
      return set_arg(kernel, index, (struct kernel_arg){0}, value);

   void *object = NULL;
   if (value)
      memcpy(&object, value, sizeof(object));

   switch (info->kind) {
   case ARG_IMAGE:
      return set_image(kernel, index, object);
   case ARG_SAMPLER:
      return set_sampler(kernel, index, object);
   case ARG_PIPE:
      return set_buffer(kernel, index, object, CL_MEM_OBJECT_PIPE);
   case ARG_QUEUE:
      if (device_queue_from_handle(object) &&
          ((struct object *)object)->context == kernel->base.context)
         return set_arg(kernel, index, (struct kernel_arg){0}, value);
      return api_error(kernel, CL_INVALID_DEVICE_QUEUE, "argument %u needs a device queue", index);
   default:
      return set_buffer(kernel, index, object, CL_MEM_OBJECT_BUFFER);
   }
}

static const struct device *
find_device(const struct kernel *kernel, bool for_svm)
{
   for (unsigned i = 0; i < kernel->program->num_builds; i++) {
      const struct device *device = kernel->program->builds[i].device;
      if (for_svm ? device->features.svm != 0 : device->features.buffer_device_address)
         return device;
   }
   return NULL;
}

static cl_int
check_pointer_arg(const struct kernel *kernel, cl_uint index, bool is_svm)
{
   const cl_int error = api_check_arg_index(kernel, index);
   if (error)
      return error;
   if (!find_device(kernel, is_svm))
      return api_error(kernel, CL_INVALID_OPERATION, "no device of the kernel takes such pointers");

   const enum arg_kind kind = kernel->signature->args[index].kind;
   if (kind != ARG_GLOBAL && kind != ARG_CONSTANT)
      return api_error(kernel, is_svm ? CL_INVALID_ARG_VALUE : CL_INVALID_ARG_INDEX,
                       "argument %u is not a global pointer", index);
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clSetKernelArgSVMPointer(cl_kernel handle, cl_uint index, const void *pointer)
{
   API_ENTER();
   struct kernel *kernel = kernel_from_handle(handle);
   const cl_int error = check_pointer_arg(kernel, index, true);
   if (error)
      return error;

   const size_t size = svm_allocation_size(pointer);
   const struct kernel_arg arg = {.size = size || !pointer ? size : UINT64_MAX, .is_svm = pointer};
   return set_arg(kernel, index, arg, &(uint64_t){(uintptr_t)pointer});
}

/* The caller gets a reference. */
static struct memory *
find_buffer_at(const struct kernel *kernel, uint64_t address)
{
   struct memory *buffer = NULL;

   for (unsigned i = 0; !buffer && i < kernel->program->num_builds; i++) {
      buffer = buffer_from_device_address(kernel->base.context, kernel->program->builds[i].device,
                                          address);
   }
   return buffer;
}

CL_API_ENTRY cl_int CL_API_CALL
clSetKernelArgDevicePointerEXT(cl_kernel handle, cl_uint index, cl_ulong address)
{
   API_ENTER();
   struct kernel *kernel = kernel_from_handle(handle);
   const cl_int error = check_pointer_arg(kernel, index, false);
   if (error)
      return error;

   struct memory *buffer = find_buffer_at(kernel, address);
   const struct kernel_arg arg = {.is_device_address = true, .memory = buffer, .size = UINT64_MAX};
   set_arg(kernel, index, arg, &address);
   if (buffer)
      object_unref(&buffer->base);
   return CL_SUCCESS;
}

static cl_int
set_device_pointers(struct kernel *kernel, const cl_ulong *addresses, size_t count)
{
   struct memory **buffers = count < UINT16_MAX ? calloc(count + 1, sizeof(struct memory *)) : NULL;
   if (!buffers)
      return api_out_of_memory(kernel);

   unsigned found = 0;
   for (size_t i = 0; i < count; i++) {
      buffers[found] = find_buffer_at(kernel, addresses[i]);
      found += buffers[found] != NULL;
   }
   kernel_set_indirect(kernel, buffers, found);
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clSetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void *value)
{
   API_ENTER();
   struct kernel *kernel = kernel_from_handle(handle);
   if (!kernel)
      return api_invalid(CL_INVALID_KERNEL, "kernel");
   if (!find_device(kernel, name != CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT))
      return api_error(kernel, CL_INVALID_OPERATION, "no device of the kernel takes such pointers");
   if (size && !value)
      return api_error(kernel, CL_INVALID_VALUE, "param_value is NULL");

   /* A device with SVM reaches all of the process's memory, and needs no list. */
   if ((name == CL_KERNEL_EXEC_INFO_SVM_PTRS && size % sizeof(void *) == 0) ||
       (name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool)))
      return CL_SUCCESS;
   if (name == CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT && size % sizeof(cl_ulong) == 0)
      return set_device_pointers(kernel, value, size / sizeof(cl_ulong));

   return api_error(kernel, CL_INVALID_VALUE, "param_name 0x%x is unknown, or its size is not %zu",
                    name, size);
}
