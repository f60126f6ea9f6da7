/* SPDX-License-Identifier: MIT */

#include "api/api.h"

static cl_int
invalid_handle_code(enum object_type type)
{
   switch (type) {
   case OBJECT_DEVICE:
      return CL_INVALID_DEVICE;
   case OBJECT_CONTEXT:
      return CL_INVALID_CONTEXT;
   case OBJECT_QUEUE:
   case OBJECT_DEVICE_QUEUE:
      return CL_INVALID_COMMAND_QUEUE;
   case OBJECT_EVENT:
      return CL_INVALID_EVENT;
   case OBJECT_MEMORY:
      return CL_INVALID_MEM_OBJECT;
   case OBJECT_SAMPLER:
      return CL_INVALID_SAMPLER;
   case OBJECT_PROGRAM:
      return CL_INVALID_PROGRAM;
   case OBJECT_KERNEL:
      return CL_INVALID_KERNEL;
   case OBJECT_COMMAND_BUFFER:
      return CL_INVALID_COMMAND_BUFFER_KHR;
   default:
      return CL_INVALID_PLATFORM;
   }
}

cl_int
api_retain(void *handle, enum object_type type)
{
   if (!object_is(handle, type))
      return api_invalid(invalid_handle_code(type), "the argument");

   object_retain(handle);
   return CL_SUCCESS;
}

cl_int
api_release(void *handle, enum object_type type)
{
   if (!object_is(handle, type))
      return api_invalid(invalid_handle_code(type), "the argument");

   struct object *object = handle;
   if (!object_release(object))
      return context_error(object->context, invalid_handle_code(type), "released too often");
   return CL_SUCCESS;
}

cl_int
info_reserve(const struct info *info, size_t size)
{
   if (info->value && info->size < size) {
      return context_error(info->context, CL_INVALID_VALUE,
                           "param_value_size is %zu, but the value has %zu bytes", info->size,
                           size);
   }

   if (info->size_ret)
      *info->size_ret = size;
   return CL_SUCCESS;
}

cl_int
info_bytes(const struct info *info, const void *data, size_t size)
{
   const cl_int error = info_reserve(info, size);
   if (!error && info->value && size)
      memcpy(info->value, data, size);
   return error;
}

cl_int
info_unknown(const struct info *info, cl_uint name)
{
   return context_error(info->context, CL_INVALID_VALUE, "param_name 0x%x is unknown", name);
}
