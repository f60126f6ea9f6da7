/* SPDX-License-Identifier: MIT */

#include "api/program.h"

static const char *
kernel_string(const struct kernel *kernel, uint32_t offset)
{
   return kernel->signature->executable->info.strings + offset;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetKernelInfo(cl_kernel handle, cl_kernel_info name, size_t size, void *value, size_t *size_ret)
{
   API_ENTER();
   const struct kernel *kernel = kernel_from_handle(handle);
   if (!kernel)
      return api_invalid(CL_INVALID_KERNEL, "kernel");

   const struct info info = {kernel->base.context, size, value, size_ret};
   const enum program_origin origin = kernel->program->origin;
   switch (name) {
   case CL_KERNEL_FUNCTION_NAME:
      return info_string(&info, kernel->signature->name);
   case CL_KERNEL_NUM_ARGS:
      return info_value(&info, cl_uint, kernel->signature->info->num_args);
   case CL_KERNEL_REFERENCE_COUNT:
      return info_ref_count(&info, &kernel->base);
   case CL_KERNEL_CONTEXT:
      return info_value(&info, cl_context, context_to_handle(kernel->base.context));
   case CL_KERNEL_PROGRAM:
      return info_value(&info, cl_program, program_to_handle(kernel->program));
   case CL_KERNEL_ATTRIBUTES:
      if (origin == PROGRAM_FROM_BINARY || origin == PROGRAM_FROM_IL)
         return info_string(&info, "");
      return info_string(&info, kernel_string(kernel, kernel->signature->info->attributes));
   default:
      return info_unknown(&info, name);
   }
}

static cl_kernel_arg_address_qualifier
address_qualifier(enum arg_kind kind)
{
   switch (kind) {
   case ARG_GLOBAL:
   case ARG_IMAGE:
   case ARG_PIPE:
      return CL_KERNEL_ARG_ADDRESS_GLOBAL;
   case ARG_CONSTANT:
      return CL_KERNEL_ARG_ADDRESS_CONSTANT;
   case ARG_LOCAL:
      return CL_KERNEL_ARG_ADDRESS_LOCAL;
   default:
      return CL_KERNEL_ARG_ADDRESS_PRIVATE;
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clGetKernelArgInfo(cl_kernel handle, cl_uint index, cl_kernel_arg_info name, size_t size,
                   void *value, size_t *size_ret)
{
   API_ENTER();
   const struct kernel *kernel = kernel_from_handle(handle);
   const cl_int error = api_check_arg_index(kernel, index);
   if (error)
      return error;

   const struct info info = {kernel->base.context, size, value, size_ret};
   if (name < CL_KERNEL_ARG_ADDRESS_QUALIFIER || name > CL_KERNEL_ARG_NAME)
      return info_unknown(&info, name);
   if (!kernel->signature->info->has_arg_names) {
      return api_error(kernel, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                       "the program was not compiled with -cl-kernel-arg-info");
   }

   const struct arg_info *arg = &kernel->signature->args[index];
   switch (name) {
   case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return info_value(&info, cl_kernel_arg_address_qualifier, address_qualifier(arg->kind));
   case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return info_value(&info, cl_kernel_arg_access_qualifier, arg->access_qualifier);
   case CL_KERNEL_ARG_TYPE_NAME:
      return info_string(&info, kernel_string(kernel, arg->type_name));
   case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return info_value(&info, cl_kernel_arg_type_qualifier, arg->type_qualifier);
   default:
      return info_string(&info, kernel_string(kernel, arg->name));
   }
}

/* The device may be left out if the kernel has only one. */
static cl_int
prepare_for_query(const struct kernel *kernel, cl_device_id handle, struct kernel_code **code)
{
   if (!kernel)
      return api_invalid(CL_INVALID_KERNEL, "kernel");

   const struct program *program = kernel->program;
   const struct device *device =
      !handle && program->num_builds == 1 ? program->builds[0].device : device_from_handle(handle);
   if (!device || !kernel_code_for(kernel, device))
      return api_error(kernel, CL_INVALID_DEVICE, "device is not one of the kernel's");
   return api_prepare_kernel(kernel, device, code);
}

static size_t
required_items(const struct kernel_code *code)
{
   const uint32_t *size = code->info->required_size;

   return (size_t)size[0] * size[1] * size[2];
}

static size_t
largest_group(const struct kernel_code *code)
{
   return required_items(code) ? MIN2(required_items(code), code->max_group_size)
                               : code->max_group_size;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetKernelWorkGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info name,
                         size_t size, void *value, size_t *size_ret)
{
   API_ENTER();
   const struct kernel *kernel = kernel_from_handle(handle);
   struct kernel_code *code;
   const cl_int error = prepare_for_query(kernel, device, &code);
   if (error)
      return error;

   const struct info info = {kernel->base.context, size, value, size_ret};
   const uint32_t *required = code->info->required_size;
   switch (name) {
   case CL_KERNEL_WORK_GROUP_SIZE:
      return info_value(&info, size_t, largest_group(code));
   case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
      return info_array(&info, ((size_t[]){required[0], required[1], required[2]}), 3);
   case CL_KERNEL_LOCAL_MEM_SIZE:
      return info_value(&info, cl_ulong, kernel_local_size(kernel, code));
   case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return info_value(&info, size_t, code->simd_size);
   case CL_KERNEL_PRIVATE_MEM_SIZE:
      return info_value(&info, cl_ulong, code->private_size);
   default:
      return info_unknown(&info, name);
   }
}

static cl_int
info_for_local_size(const struct info *info, struct kernel_code *code, bool count_them,
                    struct bytes input)
{
   if (!input.data || !input.size || input.size > 3 * sizeof(size_t) || input.size % sizeof(size_t))
      return context_error(info->context, CL_INVALID_VALUE, "input_value is not a local size");

   size_t local[3] = {1, 1, 1};
   memcpy(local, input.data, input.size);

   const size_t width = kernel_code_subgroup_size(code, (uint32_t[]){local[0], local[1], local[2]});
   if (!width)
      return context_error(info->context, CL_OUT_OF_HOST_MEMORY, "out of host memory");
   return info_value(info, size_t,
                     count_them ? DIV_ROUND_UP(local[0] * local[1] * local[2], width) : width);
}

static cl_int
info_local_size_for_count(const struct info *info, struct kernel_code *code, struct bytes input)
{
   size_t count;
   if (!input.data || input.size != sizeof(count))
      return context_error(info->context, CL_INVALID_VALUE, "input_value is not a count");
   memcpy(&count, input.data, sizeof(count));

   const uint32_t *required = code->info->required_size;
   const size_t dimensions = info->value ? CLAMP(info->size / sizeof(size_t), 1, 3) : 3;
   size_t local[3] = {count * code->simd_size, 1, 1};
   for (unsigned axis = 0; required[0] && axis < 3; axis++)
      local[axis] = required[axis];

   const size_t items = local[0] * local[1] * local[2];
   if (count > code->max_group_size || items > code->max_group_size ||
       DIV_ROUND_UP(items, code->simd_size) != count || !count ||
       (dimensions < 3 && local[2] > 1) || (dimensions < 2 && local[1] > 1))
      memset(local, 0, sizeof(local));
   return info_array(info, local, dimensions);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetKernelSubGroupInfo(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info name,
                        size_t input_size, const void *input_value, size_t size, void *value,
                        size_t *size_ret)
{
   API_ENTER();
   const struct kernel *kernel = kernel_from_handle(handle);
   struct kernel_code *code;
   const cl_int error = prepare_for_query(kernel, device, &code);
   if (error)
      return error;
   if (!code->executable->device->features.subgroups)
      return api_error(kernel, CL_INVALID_OPERATION, "the device has no sub-groups");

   const struct info info = {kernel->base.context, size, value, size_ret};
   const struct bytes input = {input_value, input_size};
   switch (name) {
   case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      return info_for_local_size(&info, code, false, input);
   case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return info_for_local_size(&info, code, true, input);
   case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
      return info_local_size_for_count(&info, code, input);
   case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return info_value(&info, size_t, DIV_ROUND_UP(largest_group(code), code->simd_size));
   case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
      return info_value(&info, size_t, code->info->required_subgroups);
   default:
      return info_unknown(&info, name);
   }
}
