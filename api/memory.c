/* SPDX-License-Identifier: MIT */

#include "api/memory.h"

#include "util/bitscan.h"

#include "core/map.h"
#include "core/svm.h"

cl_int
api_check_memory_flags(struct context *context, cl_mem_flags flags)
{
   const cl_mem_flags unknown = flags & ~(MEM_KERNEL_ACCESS_FLAGS | MEM_HOST_PTR_FLAGS |
                                          MEM_HOST_ACCESS_FLAGS | CL_MEM_KERNEL_READ_AND_WRITE);
   const char *problem = NULL;

   if (unknown)
      problem = "unknown bits";
   else if (!util_is_power_of_two_or_zero(flags & MEM_KERNEL_ACCESS_FLAGS))
      problem = "more than one kind of kernel access";
   else if (!util_is_power_of_two_or_zero(flags & MEM_HOST_ACCESS_FLAGS))
      problem = "more than one kind of host access";
   else if ((flags & CL_MEM_USE_HOST_PTR) && (flags & MEM_HOST_PTR_FLAGS) != CL_MEM_USE_HOST_PTR)
      problem = "CL_MEM_USE_HOST_PTR with another host pointer flag";

   if (problem) {
      return context_error(context, CL_INVALID_VALUE, "flags 0x%llx has %s",
                           (unsigned long long)flags, problem);
   }
   return CL_SUCCESS;
}

cl_int
api_root_flags(struct context *context, cl_mem_flags *flags, const void *host_ptr)
{
   const cl_int error = api_check_memory_flags(context, *flags);
   if (error)
      return error;

   if (!host_ptr != !(*flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))) {
      return context_error(context, CL_INVALID_HOST_PTR,
                           host_ptr ? "host_ptr is given, but flags neither use nor copy it"
                                    : "host_ptr is NULL, but flags use or copy it");
   }

   if (!(*flags & MEM_KERNEL_ACCESS_FLAGS))
      *flags |= CL_MEM_READ_WRITE;
   return CL_SUCCESS;
}

cl_int
api_view_flags(const struct memory *parent, cl_mem_flags *flags)
{
   const cl_int error = api_check_memory_flags(parent->base.context, *flags);
   if (error)
      return error;
   if (*flags & MEM_HOST_PTR_FLAGS)
      return api_error(parent, CL_INVALID_VALUE,
                       "flags has a host pointer flag, which is inherited");

   const cl_mem_flags kernel = *flags & MEM_KERNEL_ACCESS_FLAGS;
   const cl_mem_flags host = *flags & MEM_HOST_ACCESS_FLAGS;
   const cl_mem_flags parent_kernel = parent->flags & MEM_KERNEL_ACCESS_FLAGS;
   const cl_mem_flags parent_host = parent->flags & MEM_HOST_ACCESS_FLAGS;

   if (kernel && kernel != parent_kernel && parent_kernel != CL_MEM_READ_WRITE)
      return api_error(parent, CL_INVALID_VALUE, "flags gives kernels more access than the parent");
   if (host && parent_host && host != parent_host && host != CL_MEM_HOST_NO_ACCESS)
      return api_error(parent, CL_INVALID_VALUE,
                       "flags gives the host more access than the parent");

   *flags |= (kernel ? 0 : parent_kernel) | (host ? 0 : parent_host) |
             (parent->flags & MEM_HOST_PTR_FLAGS);
   return CL_SUCCESS;
}

bool
api_any_device_has(const struct context *context, size_t feature_offset)
{
   for (unsigned i = 0; i < context->num_devices; i++) {
      if (((const uint8_t *)&context->devices[i]->features)[feature_offset])
         return true;
   }
   return false;
}

uint64_t
api_max_alloc_size(const struct context *context)
{
   uint64_t size = 0;

   for (unsigned i = 0; i < context->num_devices; i++)
      size = MAX2(size, context->devices[i]->limits.max_alloc_size);
   return size;
}

cl_mem
api_memory_result(struct memory *memory, cl_int error, cl_int *errcode_ret)
{
   if (error && memory) {
      context_report(memory->base.context, error, "cannot allocate %zu bytes", memory->size);
      object_release(&memory->base);
   }
   return api_result(memory, error, errcode_ret);
}

cl_int
api_find_memory(struct queue *queue, cl_mem handle, const char *name, struct memory **memory)
{
   *memory = memory_from_handle(handle);
   if (!*memory)
      return api_error(queue, CL_INVALID_MEM_OBJECT, "%s is not a memory object", name);
   if ((*memory)->base.context != queue->base.context)
      return api_error(queue, CL_INVALID_CONTEXT, "%s is not of the queue's context", name);
   return CL_SUCCESS;
}

cl_int
api_check_host_access(const struct memory *memory, bool reads, bool writes)
{
   if (reads && (memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)))
      return api_error(memory, CL_INVALID_OPERATION, "the object's flags forbid host reads");
   if (writes && (memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)))
      return api_error(memory, CL_INVALID_OPERATION, "the object's flags forbid host writes");
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainMemObject(cl_mem memobj)
{
   API_ENTER();
   return api_retain(memobj, OBJECT_MEMORY);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseMemObject(cl_mem memobj)
{
   API_ENTER();
   return api_release(memobj, OBJECT_MEMORY);
}

CL_API_ENTRY cl_int CL_API_CALL
clSetMemObjectDestructorCallback(cl_mem memobj, void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                 void *user_data)
{
   API_ENTER();
   struct memory *memory = memory_from_handle(memobj);
   if (!memory)
      return api_invalid(CL_INVALID_MEM_OBJECT, "memobj");
   if (!pfn_notify)
      return api_error(memory, CL_INVALID_VALUE, "pfn_notify is NULL");

   if (!destructor_list_add(&memory->destructors, (destructor_func)pfn_notify, user_data))
      return api_out_of_memory(memory);
   return CL_SUCCESS;
}

static cl_int
info_device_addresses(const struct info *info, struct memory *buffer)
{
   const struct context *context = buffer->base.context;

   if (buffer->type != CL_MEM_OBJECT_BUFFER || !buffer->root->has_device_address) {
      return api_error(buffer, CL_INVALID_OPERATION,
                       "memobj was not created with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
   }

   const cl_int error = info_reserve(info, context->num_devices * sizeof(cl_ulong));
   for (unsigned i = 0; !error && info->value && i < context->num_devices; i++)
      ((cl_ulong *)info->value)[i] = buffer_device_address(buffer, context->devices[i]);
   return error;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                   void *param_value, size_t *param_value_size_ret)
{
   API_ENTER();
   struct memory *memory = memory_from_handle(memobj);
   if (!memory)
      return api_invalid(CL_INVALID_MEM_OBJECT, "memobj");

   struct context *context = memory->base.context;
   const struct info info = {context, param_value_size, param_value, param_value_size_ret};
   void *host_ptr =
      memory->flags & CL_MEM_USE_HOST_PTR ? memory->root->host + memory->offset : NULL;

   switch (param_name) {
   case CL_MEM_TYPE:
      return info_value(&info, cl_mem_object_type, memory->type);
   case CL_MEM_FLAGS:
      return info_value(&info, cl_mem_flags, memory->flags);
   case CL_MEM_SIZE:
      return info_value(&info, size_t, memory->size);
   case CL_MEM_HOST_PTR:
      return info_value(&info, void *, host_ptr);
   case CL_MEM_MAP_COUNT:
      return info_value(&info, cl_uint, mappings_count(memory));
   case CL_MEM_REFERENCE_COUNT:
      return info_ref_count(&info, &memory->base);
   case CL_MEM_CONTEXT:
      return info_value(&info, cl_context, context_to_handle(context));
   case CL_MEM_ASSOCIATED_MEMOBJECT:
      return info_value(&info, cl_mem, memory_to_handle(memory->parent));
   case CL_MEM_OFFSET:
      return info_value(&info, size_t, memory_is_image(memory) ? 0 : memory->offset);
   case CL_MEM_USES_SVM_POINTER:
      return info_value(&info, cl_bool, host_ptr && svm_allocation_size(host_ptr));
   case CL_MEM_PROPERTIES:
      return info_array(&info, memory->properties, memory->num_properties);
   case CL_MEM_DEVICE_ADDRESS_EXT:
      return info_device_addresses(&info, memory);
   default:
      return info_unknown(&info, param_name);
   }
}

cl_int
api_check_migration(struct queue *queue, cl_uint count, const void *list,
                    cl_mem_migration_flags flags)
{
   if (!count || !list)
      return api_error(queue, CL_INVALID_VALUE, "there is nothing to migrate");
   if (flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
      return api_error(queue, CL_INVALID_VALUE, "flags has unknown bits");
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                           const cl_mem *mem_objects, cl_mem_migration_flags flags,
                           cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_check_migration(enqueue.queue, num_mem_objects, mem_objects, flags);
   if (error)
      return error;

   struct queue *queue = enqueue.queue;
   for (cl_uint i = 0; i < num_mem_objects; i++) {
      struct memory *memory;
      error = api_find_memory(queue, mem_objects[i], "an entry of mem_objects", &memory);
      if (error)
         return error;
   }

   /* Either flag leaves nothing worth copying ahead of time. */
   const unsigned count = flags ? 0 : num_mem_objects;
   return api_submit(&enqueue,
                     transfer_create_migration(queue, (struct memory *const *)mem_objects, count),
                     false);
}
