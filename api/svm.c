/* SPDX-License-Identifier: MIT */

#include "core/svm.h"

#include "util/bitscan.h"

#include "api/memory.h"
#include "api/transfer.h"
#include "util/host_memory.h"

static cl_device_svm_capabilities
context_svm(const struct context *context)
{
   cl_device_svm_capabilities svm = 0;

   for (unsigned i = 0; i < context->num_devices; i++)
      svm |= context->devices[i]->features.svm;
   return svm;
}

static cl_int
check_allocation(struct context *context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
   const cl_svm_mem_flags sharing = flags & ~MEM_KERNEL_ACCESS_FLAGS;

   if (!context_svm(context))
      return context_error(context, CL_INVALID_OPERATION, "no device of the context has SVM");
   if (!util_is_power_of_two_or_zero(flags & MEM_KERNEL_ACCESS_FLAGS) ||
       (sharing && (sharing & ~CL_MEM_SVM_ATOMICS) != CL_MEM_SVM_FINE_GRAIN_BUFFER))
      return context_error(context, CL_INVALID_VALUE, "flags are unknown or do not go together");
   if (!size || size > api_max_alloc_size(context)) {
      return context_error(context, CL_INVALID_BUFFER_SIZE,
                           "size %zu is 0 or above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
   }
   if (!util_is_power_of_two_or_zero(alignment) || alignment > HOST_MEMORY_MAX_ALIGNMENT) {
      return context_error(context, CL_INVALID_VALUE, "alignment %u is not a power of two up to %u",
                           alignment, HOST_MEMORY_MAX_ALIGNMENT);
   }
   return CL_SUCCESS;
}

CL_API_ENTRY void *CL_API_CALL
clSVMAlloc(cl_context context_handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
   API_ENTER();
   struct context *context = context_from_handle(context_handle);
   if (!context)
      return api_result(NULL, api_invalid(CL_INVALID_CONTEXT, "context"), NULL);
   if (check_allocation(context, flags, size, alignment))
      return NULL;

   void *pointer = svm_alloc(size, alignment);
   if (!pointer)
      context_report(context, CL_OUT_OF_HOST_MEMORY, "cannot allocate %zu bytes", size);
   return pointer;
}

CL_API_ENTRY void CL_API_CALL
clSVMFree(cl_context context_handle, void *svm_pointer)
{
   API_ENTER();
   struct context *context = context_from_handle(context_handle);

   if (!context)
      context_report(NULL, CL_INVALID_CONTEXT, "context is not a valid handle");
   else if (svm_pointer && !svm_free(svm_pointer))
      context_report(context, CL_INVALID_VALUE, "svm_pointer did not come from clSVMAlloc");
}

static cl_int
check_queue(struct queue *queue)
{
   if (!queue->device->features.svm)
      return api_error(queue, CL_INVALID_OPERATION, "the queue's device has no SVM");
   return CL_SUCCESS;
}

static cl_int
svm_enqueue_init(struct enqueue *enqueue, cl_command_queue queue, cl_uint num_events,
                 const cl_event *events, cl_event *event)
{
   const cl_int error = api_enqueue_init(enqueue, queue, num_events, events, event);
   return error ? error : check_queue(enqueue->queue);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                 svm_free_func pfn_free_func, void *user_data, cl_uint num_events,
                 const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = svm_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;
   if (!num_svm_pointers != !svm_pointers)
      return api_error(enqueue.queue, CL_INVALID_VALUE, "svm_pointers and its count disagree");

   return api_submit(&enqueue,
                     svm_create_free_command(enqueue.queue, svm_pointers, num_svm_pointers,
                                             pfn_free_func, user_data),
                     false);
}

cl_int
api_make_svm_copy(struct queue *queue, void *dst_ptr, const void *src_ptr, size_t size,
                  struct hard_event **command)
{
   const cl_int error = check_queue(queue);
   if (error)
      return error;
   if (size && (!dst_ptr || !src_ptr))
      return api_error(queue, CL_INVALID_VALUE, "dst_ptr or src_ptr is NULL");
   if (size > SIZE_MAX - MAX2((size_t)dst_ptr, (size_t)src_ptr))
      return api_error(queue, CL_INVALID_VALUE, "size %zu passes the end of memory", size);

   const struct place dst = place_on_host(dst_ptr), src = place_on_host(src_ptr);
   return api_make_copy(queue, CL_COMMAND_SVM_MEMCPY, &dst, &src, region_linear(size), command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                   const void *src_ptr, size_t size, cl_uint num_events, const cl_event *events,
                   cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_make_svm_copy(enqueue.queue, dst_ptr, src_ptr, size, &command);
   return error ? error : api_submit(&enqueue, command, blocking_copy);
}

cl_int
api_make_svm_fill(struct queue *queue, void *svm_ptr, const void *pattern, size_t pattern_size,
                  size_t size, struct hard_event **command)
{
   cl_int error = check_queue(queue);
   if (!error)
      error = api_check_pattern(queue, pattern, pattern_size, (size_t)svm_ptr, size);
   if (error)
      return error;
   if (size && !svm_ptr)
      return api_error(queue, CL_INVALID_VALUE, "svm_ptr is NULL");

   const struct place dst = place_on_host(svm_ptr);
   return api_made(queue,
                   transfer_create_fill(queue, CL_COMMAND_SVM_MEMFILL, &dst, region_linear(size),
                                        pattern, pattern_size),
                   command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                    size_t pattern_size, size_t size, cl_uint num_events, const cl_event *events,
                    cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_make_svm_fill(enqueue.queue, svm_ptr, pattern, pattern_size, size, &command);
   return error ? error : api_submit(&enqueue, command, false);
}

/* A device with SVM works on the host's own memory, so the remaining commands move nothing. */
static cl_int
submit_empty(const struct enqueue *enqueue, cl_command_type type, bool blocking)
{
   return api_submit(enqueue, transfer_create_empty(enqueue->queue, type, NULL), blocking);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                void *svm_ptr, size_t size, cl_uint num_events, const cl_event *events,
                cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   cl_int error = svm_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_check_map_flags(enqueue.queue, flags);
   if (error)
      return error;
   if (!svm_ptr || !size)
      return api_error(enqueue.queue, CL_INVALID_VALUE, "svm_ptr is NULL or size is 0");
   return submit_empty(&enqueue, CL_COMMAND_SVM_MAP, blocking_map);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, cl_uint num_events,
                  const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = svm_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;
   if (!svm_ptr)
      return api_error(enqueue.queue, CL_INVALID_VALUE, "svm_ptr is NULL");
   return submit_empty(&enqueue, CL_COMMAND_SVM_UNMAP, false);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                       const void **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags,
                       cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   cl_int error = svm_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_check_migration(enqueue.queue, num_svm_pointers, svm_pointers, flags);
   if (error)
      return error;

   for (cl_uint i = 0; i < num_svm_pointers; i++) {
      const void *pointer = svm_pointers[i];
      if (!pointer ||
          (sizes && svm_allocation_size(pointer) && sizes[i] > svm_bytes_from(pointer))) {
         return api_error(enqueue.queue, CL_INVALID_VALUE,
                          "svm_pointers[%u] is NULL, or its size passes its allocation's end", i);
      }
   }
   return submit_empty(&enqueue, CL_COMMAND_SVM_MIGRATE_MEM, false);
}
