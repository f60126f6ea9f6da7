/* SPDX-License-Identifier: MIT */

#include "api/memory.h"
#include "core/svm.h"

static cl_int
count_properties(struct context *context, const cl_mem_properties *properties, unsigned *count)
{
   *count = 0;
   if (!properties)
      return CL_SUCCESS;

   if (properties[0] == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT &&
       context_has_feature(context, buffer_device_address))
      *count = 2;
   if (properties[*count]) {
      return context_error(context, CL_INVALID_PROPERTY, "property 0x%llx is unknown or repeated",
                           (unsigned long long)properties[*count]);
   }
   ++*count;
   return CL_SUCCESS;
}

static cl_int
create_buffer(cl_context handle, const cl_mem_properties *properties, cl_mem_flags flags,
              size_t size, void *host_ptr, struct memory **buffer)
{
   struct context *context = context_from_handle(handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");

   unsigned num_properties;
   cl_int error = count_properties(context, properties, &num_properties);
   if (!error)
      error = api_root_flags(context, &flags, host_ptr);
   if (error)
      return error;

   if (!size || size > api_max_alloc_size(context)) {
      return context_error(context, CL_INVALID_BUFFER_SIZE,
                           "size %zu is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
   }
   if ((flags & CL_MEM_USE_HOST_PTR) && svm_allocation_size(host_ptr) &&
       size > svm_bytes_from(host_ptr)) {
      return context_error(context, CL_INVALID_BUFFER_SIZE,
                           "size %zu passes the end of host_ptr's SVM allocation", size);
   }

   *buffer = memory_create(context, CL_MEM_OBJECT_BUFFER, flags, size);
   if (!*buffer)
      return api_out_of_memory(context);

   (*buffer)->num_properties = num_properties;
   for (unsigned i = 0; i < num_properties; i++)
      (*buffer)->properties[i] = properties[i];

   error = memory_init_storage(*buffer, host_ptr, 0, 0);
   if (!error && num_properties > 1 && properties[1])
      error = buffer_publish_device_addresses(*buffer);
   return error;
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
               cl_int *errcode_ret)
{
   API_ENTER();
   struct memory *buffer = NULL;
   const cl_int error = create_buffer(context, NULL, flags, size, host_ptr, &buffer);
   return api_memory_result(buffer, error, errcode_ret);
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                             cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret)
{
   API_ENTER();
   struct memory *buffer = NULL;
   const cl_int error = create_buffer(context, properties, flags, size, host_ptr, &buffer);
   return api_memory_result(buffer, error, errcode_ret);
}

static cl_int
create_sub_buffer(struct memory *parent, cl_mem_flags flags, cl_buffer_create_type type,
                  const cl_buffer_region *region, struct memory **buffer)
{
   if (!parent)
      return api_invalid(CL_INVALID_MEM_OBJECT, "buffer");
   if (parent->type != CL_MEM_OBJECT_BUFFER || parent->parent)
      return api_error(parent, CL_INVALID_MEM_OBJECT, "buffer is a sub-buffer, or no buffer");

   const cl_int error = api_view_flags(parent, &flags);
   if (error)
      return error;

   if (type != CL_BUFFER_CREATE_TYPE_REGION)
      return api_error(parent, CL_INVALID_VALUE, "buffer_create_type 0x%x is unknown", type);
   if (!region)
      return api_error(parent, CL_INVALID_VALUE, "buffer_create_info is NULL");
   if (!region->size)
      return api_error(parent, CL_INVALID_BUFFER_SIZE, "the region's size is 0");
   if (region->size > parent->size || region->origin > parent->size - region->size)
      return api_error(parent, CL_INVALID_VALUE, "the region passes the end of buffer");
   if (region->origin % DEVICE_BASE_ALIGNMENT) {
      return api_error(parent, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                       "origin %zu is not a multiple of %u", region->origin, DEVICE_BASE_ALIGNMENT);
   }

   *buffer = memory_create_view(parent, CL_MEM_OBJECT_BUFFER, flags, region->origin, region->size);
   return *buffer ? CL_SUCCESS : api_out_of_memory(parent);
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                  const void *buffer_create_info, cl_int *errcode_ret)
{
   API_ENTER();
   struct memory *sub_buffer = NULL;
   const cl_int error = create_sub_buffer(memory_from_handle(buffer), flags, buffer_create_type,
                                          buffer_create_info, &sub_buffer);
   return api_memory_result(sub_buffer, error, errcode_ret);
}
