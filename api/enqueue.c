/* SPDX-License-Identifier: MIT */

/* What all clEnqueue* calls share, and those that only order other commands. */

#include "util/debug.h"

#include "api/api.h"
#include "core/wait.h"

cl_int
api_enqueue_init(struct enqueue *enqueue, cl_command_queue handle, cl_uint num_events,
                 const cl_event *events, cl_event *event_ret)
{
   struct queue *queue = queue_from_handle(handle);
   if (!queue)
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "command_queue");

   if (!events != !num_events) {
      return api_error(queue, CL_INVALID_EVENT_WAIT_LIST,
                       "event_wait_list and num_events_in_wait_list disagree");
   }

   for (unsigned i = 0; i < num_events; i++) {
      const struct event *event = event_from_handle(events[i]);
      if (!event) {
         return api_error(queue, CL_INVALID_EVENT_WAIT_LIST,
                          "event_wait_list[%u] is not a valid handle", i);
      }
      if (event->base.context != queue->base.context)
         return api_error(queue, CL_INVALID_CONTEXT, "event_wait_list[%u] has another context", i);
   }

   *enqueue = (struct enqueue){queue, (struct event *const *)events, num_events, event_ret};
   return CL_SUCCESS;
}

static cl_int
submission_error(struct event *event, bool blocking)
{
   cl_int status = event_status(event);

   /* A command that still waits for another may be waiting for a user event. */
   if (blocking || (debug_enabled(DEBUG_SYNC) && status != CL_QUEUED))
      status = event_wait(event);

   /* An application that takes no event would never hear of a launch that the driver refused. */
   if (status > CL_COMPLETE)
      status = p_atomic_read(&hard_event(event)->driver_error);

   if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
      return blocking ? api_error(event, status, "an event in the wait list failed") : CL_SUCCESS;
   return status < 0 ? api_error(event, status, "the device could not run the command")
                     : CL_SUCCESS;
}

cl_int
api_submit(const struct enqueue *enqueue, struct hard_event *command, bool blocking)
{
   if (!command || !queue_submit(command, enqueue->waits, enqueue->num_waits, enqueue->event_ret))
      return api_out_of_memory(enqueue->queue);

   const cl_int error = submission_error(&command->event, blocking);
   if (enqueue->event_ret && !error)
      *enqueue->event_ret = event_to_handle(&command->event);
   else
      object_unref(&command->event.base);
   return error;
}

static cl_int
enqueue_marker(cl_command_queue queue, cl_command_type type, cl_uint num_events,
               const cl_event *events, cl_event *event_ret)
{
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, queue, num_events, events, event_ret);
   if (error)
      return error;

   const uint32_t flags = (num_events == 0 ? COMMAND_AFTER_ALL : 0) |
                          (type == CL_COMMAND_BARRIER ? COMMAND_BEFORE_ALL : 0);
   return api_submit(&enqueue, queue_create_marker(enqueue.queue, type, flags), false);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint num_events, const cl_event *events,
                            cl_event *event)
{
   API_ENTER();
   return enqueue_marker(queue, CL_COMMAND_MARKER, num_events, events, event);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint num_events, const cl_event *events,
                             cl_event *event)
{
   API_ENTER();
   return enqueue_marker(queue, CL_COMMAND_BARRIER, num_events, events, event);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueMarker(cl_command_queue handle, cl_event *event)
{
   API_ENTER();
   const struct queue *queue = queue_from_handle(handle);
   if (queue && !event)
      return api_error(queue, CL_INVALID_VALUE, "event is NULL");
   return enqueue_marker(handle, CL_COMMAND_MARKER, 0, NULL, event);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueBarrier(cl_command_queue queue)
{
   API_ENTER();
   return enqueue_marker(queue, CL_COMMAND_BARRIER, 0, NULL, NULL);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueWaitForEvents(cl_command_queue handle, cl_uint num_events, const cl_event *events)
{
   API_ENTER();
   const struct queue *queue = queue_from_handle(handle);
   if (queue && (!events || num_events == 0))
      return api_error(queue, CL_INVALID_VALUE, "event_list is empty");

   const cl_int error = enqueue_marker(handle, CL_COMMAND_BARRIER, num_events, events, NULL);
   return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}
