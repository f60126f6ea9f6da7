/* SPDX-License-Identifier: MIT */

#include "core/command_buffer.h"

#include "api/api.h"

/* The one flag that exists belongs to an extension that we do not offer. */
#define SIMULTANEOUS_USE_FLAG 1

static cl_int
check_properties(const struct queue *queue, const cl_command_buffer_properties_khr *properties)
{
   if (!properties || !properties[0])
      return CL_SUCCESS;

   if (properties[0] != CL_COMMAND_BUFFER_FLAGS_KHR || properties[2])
      return api_error(queue, CL_INVALID_VALUE, "a property is unknown or given twice");
   if (properties[1] == SIMULTANEOUS_USE_FLAG)
      return api_error(queue, CL_INVALID_PROPERTY, "simultaneous use is not supported");
   if (properties[1])
      return api_error(queue, CL_INVALID_VALUE, "CL_COMMAND_BUFFER_FLAGS_KHR has an unknown bit");
   return CL_SUCCESS;
}

static cl_int
create_command_buffer(cl_uint num_queues, const cl_command_queue *queues,
                      const cl_command_buffer_properties_khr *properties,
                      struct command_buffer **out)
{
   if (num_queues != 1 || !queues)
      return context_error(NULL, CL_INVALID_VALUE, "queues must hold one queue");

   struct queue *queue = queue_from_handle(queues[0]);
   if (!queue)
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "queues[0]");

   const cl_int error = check_properties(queue, properties);
   if (error)
      return error;

   struct command_buffer *buffer = command_buffer_create(queue);
   if (!buffer)
      return api_out_of_memory(queue);

   if (properties) {
      buffer->num_properties = properties[0] ? 3 : 1;
      memcpy(buffer->properties, properties, buffer->num_properties * sizeof(*properties));
   }
   *out = buffer;
   return CL_SUCCESS;
}

CL_API_ENTRY cl_command_buffer_khr CL_API_CALL
clCreateCommandBufferKHR(cl_uint num_queues, const cl_command_queue *queues,
                         const cl_command_buffer_properties_khr *properties, cl_int *errcode_ret)
{
   API_ENTER();
   struct command_buffer *buffer = NULL;
   const cl_int error = create_command_buffer(num_queues, queues, properties, &buffer);
   return api_result(buffer, error, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainCommandBufferKHR(cl_command_buffer_khr command_buffer)
{
   API_ENTER();
   return api_retain(command_buffer, OBJECT_COMMAND_BUFFER);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseCommandBufferKHR(cl_command_buffer_khr command_buffer)
{
   API_ENTER();
   return api_release(command_buffer, OBJECT_COMMAND_BUFFER);
}

CL_API_ENTRY cl_int CL_API_CALL
clFinalizeCommandBufferKHR(cl_command_buffer_khr handle)
{
   API_ENTER();
   struct command_buffer *buffer = command_buffer_from_handle(handle);
   if (!buffer)
      return api_invalid(CL_INVALID_COMMAND_BUFFER_KHR, "command_buffer");

   if (!command_buffer_finalize(buffer))
      return api_error(buffer, CL_INVALID_OPERATION, "command_buffer is already finalized");
   return CL_SUCCESS;
}

static cl_int
check_substitute(const struct command_buffer *buffer, cl_uint num_queues,
                 const cl_command_queue *queues)
{
   if (num_queues > 1 || !queues != !num_queues)
      return api_error(buffer, CL_INVALID_VALUE, "queues must be NULL or hold one queue");
   if (!queues)
      return CL_SUCCESS;

   const struct queue *queue = queue_from_handle(queues[0]);
   if (!queue)
      return api_error(buffer, CL_INVALID_COMMAND_QUEUE, "queues[0] is not a valid handle");
   if (queue->base.context != buffer->base.context)
      return api_error(buffer, CL_INVALID_CONTEXT, "queues[0] has another context");
   if (queue->device != buffer->queue->device)
      return api_error(buffer, CL_INVALID_DEVICE, "queues[0] has another device");
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueCommandBufferKHR(cl_uint num_queues, cl_command_queue *queues,
                          cl_command_buffer_khr handle, cl_uint num_events, const cl_event *events,
                          cl_event *event)
{
   API_ENTER();
   struct command_buffer *buffer = command_buffer_from_handle(handle);
   if (!buffer)
      return api_invalid(CL_INVALID_COMMAND_BUFFER_KHR, "command_buffer");
   if (!p_atomic_read(&buffer->finalized))
      return api_error(buffer, CL_INVALID_OPERATION, "command_buffer is not finalized");

   cl_int error = check_substitute(buffer, num_queues, queues);
   if (error)
      return error;

   struct enqueue enqueue;
   error = api_enqueue_init(&enqueue, queues ? queues[0] : queue_to_handle(buffer->queue),
                            num_events, events, event);
   if (error)
      return error;
   return api_submit(&enqueue, command_buffer_create_replay(buffer, enqueue.queue), false);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetCommandBufferInfoKHR(cl_command_buffer_khr handle, cl_command_buffer_info_khr name,
                          size_t size, void *value, size_t *size_ret)
{
   API_ENTER();
   const struct command_buffer *buffer = command_buffer_from_handle(handle);
   if (!buffer)
      return api_invalid(CL_INVALID_COMMAND_BUFFER_KHR, "command_buffer");

   const struct info info = {buffer->base.context, size, value, size_ret};
   switch (name) {
   case CL_COMMAND_BUFFER_QUEUES_KHR:
      return info_value(&info, cl_command_queue, queue_to_handle(buffer->queue));
   case CL_COMMAND_BUFFER_NUM_QUEUES_KHR:
      return info_value(&info, cl_uint, 1);
   case CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR:
      return info_ref_count(&info, &buffer->base);
   case CL_COMMAND_BUFFER_STATE_KHR:
      return info_value(&info, cl_command_buffer_state_khr,
                        p_atomic_read(&buffer->finalized) ? CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                                                          : CL_COMMAND_BUFFER_STATE_RECORDING_KHR);
   case CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR:
      return info_array(&info, buffer->properties, buffer->num_properties);
   case CL_COMMAND_BUFFER_CONTEXT_KHR:
      return info_value(&info, cl_context, context_to_handle(buffer->base.context));
   default:
      return info_unknown(&info, name);
   }
}
