/* SPDX-License-Identifier: MIT */

#include "core/native_kernel.h"

#include "api/api.h"
#include "core/memory.h"

static cl_int
check_buffer(const struct queue *queue, const struct native_call *call, unsigned i)
{
   const struct memory *buffer = memory_from_handle((cl_mem)call->buffers[i]);
   if (!buffer || buffer->type != CL_MEM_OBJECT_BUFFER)
      return api_error(queue, CL_INVALID_MEM_OBJECT, "mem_list[%u] is not a buffer", i);
   if (buffer->base.context != queue->base.context)
      return api_error(queue, CL_INVALID_CONTEXT, "mem_list[%u] has another context", i);

   const size_t offset = (uintptr_t)call->places[i] - (uintptr_t)call->args;
   if (offset >= call->args_size || call->args_size - offset < sizeof(void *))
      return api_error(queue, CL_INVALID_VALUE, "args_mem_loc[%u] is outside args", i);
   return CL_SUCCESS;
}

static cl_int
check_call(const struct queue *queue, const struct native_call *call)
{
   if (!queue->device->features.native_kernels)
      return api_error(queue, CL_INVALID_OPERATION, "the device cannot run native kernels");
   if (!call->function)
      return api_error(queue, CL_INVALID_VALUE, "user_func is NULL");
   if (!call->args != !call->args_size)
      return api_error(queue, CL_INVALID_VALUE, "args and cb_args disagree");
   if (!call->buffers != !call->num_buffers || !call->places != !call->num_buffers)
      return api_error(queue, CL_INVALID_VALUE, "mem_list, args_mem_loc and their length disagree");

   cl_int error = CL_SUCCESS;
   for (unsigned i = 0; i < call->num_buffers && !error; i++)
      error = check_buffer(queue, call, i);
   return error;
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *args,
                      size_t args_size, cl_uint num_buffers, const cl_mem *buffers,
                      const void **places, cl_uint num_events, const cl_event *events,
                      cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   cl_int error = api_enqueue_init(&enqueue, queue, num_events, events, event);
   if (error)
      return error;

   const struct native_call call = {
      function, args, args_size, (struct memory *const *)buffers, places, num_buffers,
   };
   error = check_call(enqueue.queue, &call);
   return error ? error : api_submit(&enqueue, native_kernel_create(enqueue.queue, &call), false);
}
