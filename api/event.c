/* SPDX-License-Identifier: MIT */

#include "api/api.h"
#include "core/wait.h"

CL_API_ENTRY cl_event CL_API_CALL
clCreateUserEvent(cl_context handle, cl_int *errcode_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   if (!context)
      return api_result(NULL, api_invalid(CL_INVALID_CONTEXT, "context"), errcode_ret);

   struct event *event = user_event_create(context);
   return api_result(event, event ? CL_SUCCESS : api_out_of_memory(context), errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clSetUserEventStatus(cl_event handle, cl_int status)
{
   API_ENTER();
   struct event *event = event_from_handle(handle);
   if (!event)
      return api_invalid(CL_INVALID_EVENT, "event");
   if (event->queue)
      return api_error(event, CL_INVALID_EVENT, "event is not a user event");
   if (status > CL_COMPLETE)
      return api_error(event, CL_INVALID_VALUE, "execution_status is not CL_COMPLETE or negative");

   if (!user_event_set_status(event, status))
      return api_error(event, CL_INVALID_OPERATION, "the event's status is already set");
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainEvent(cl_event event)
{
   API_ENTER();
   return api_retain(event, OBJECT_EVENT);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseEvent(cl_event event)
{
   API_ENTER();
   return api_release(event, OBJECT_EVENT);
}

static cl_int
check_event_list(cl_uint num_events, const cl_event *events)
{
   if (!events || num_events == 0)
      return context_error(NULL, CL_INVALID_VALUE, "event_list is empty");

   struct context *context = NULL;
   for (unsigned i = 0; i < num_events; i++) {
      const struct event *event = event_from_handle(events[i]);
      if (!event)
         return context_error(context, CL_INVALID_EVENT, "event_list[%u] is not a valid handle", i);
      if (context && event->base.context != context)
         return context_error(context, CL_INVALID_CONTEXT, "event_list[%u] has another context", i);
      context = event->base.context;
   }
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clWaitForEvents(cl_uint num_events, const cl_event *handles)
{
   API_ENTER();
   cl_int error = check_event_list(num_events, handles);
   if (error)
      return error;

   /* A callback may release the events while we wait. */
   struct event *const *events = (struct event *const *)handles;
   for (unsigned i = 0; i < num_events; i++)
      object_ref(&events[i]->base);

   /* All the queues work while we wait for the first. */
   for (unsigned i = 1; i < num_events; i++) {
      if (events[i]->queue && !event_is_finished(events[i]))
         queue_poll(events[i]->queue, true);
   }

   for (unsigned i = 0; i < num_events; i++) {
      const cl_int status = event_wait(events[i]);
      if (status < 0 && !error) {
         error = api_error(events[i], CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                           "event_list[%u] failed with status %d", i, status);
      }
      object_unref(&events[i]->base);
   }
   return error;
}

CL_API_ENTRY cl_int CL_API_CALL
clSetEventCallback(cl_event handle, cl_int status, event_callback_func notify, void *user_data)
{
   API_ENTER();
   struct event *event = event_from_handle(handle);
   if (!event)
      return api_invalid(CL_INVALID_EVENT, "event");
   if (!notify)
      return api_error(event, CL_INVALID_VALUE, "pfn_notify is NULL");
   if (status != CL_SUBMITTED && status != CL_RUNNING && status != CL_COMPLETE)
      return api_error(event, CL_INVALID_VALUE, "command_exec_callback_type is %d", status);

   return event_add_callback(event, status, notify, user_data) ? CL_SUCCESS
                                                               : api_out_of_memory(event);
}

static cl_int
info_status(const struct info *info, struct event *event)
{
   /* Polling runs callbacks, which may release the event. */
   object_ref(&event->base);
   const cl_int error = info_value(info, cl_int, event_poll(event));
   object_unref(&event->base);
   return error;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetEventInfo(cl_event handle, cl_event_info name, size_t size, void *value, size_t *size_ret)
{
   API_ENTER();
   struct event *event = event_from_handle(handle);
   if (!event)
      return api_invalid(CL_INVALID_EVENT, "event");

   const struct info info = {event->base.context, size, value, size_ret};
   switch (name) {
   case CL_EVENT_COMMAND_QUEUE:
      return info_value(&info, cl_command_queue, queue_to_handle(event->queue));
   case CL_EVENT_CONTEXT:
      return info_value(&info, cl_context, context_to_handle(event->base.context));
   case CL_EVENT_COMMAND_TYPE:
      return info_value(&info, cl_command_type, event->type);
   case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return info_status(&info, event);
   case CL_EVENT_REFERENCE_COUNT:
      return info_ref_count(&info, &event->base);
   default:
      return info_unknown(&info, name);
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t size, void *value,
                        size_t *size_ret)
{
   API_ENTER();
   struct event *event = event_from_handle(handle);
   if (!event)
      return api_invalid(CL_INVALID_EVENT, "event");
   if (!event->queue || !(event->queue->properties & CL_QUEUE_PROFILING_ENABLE))
      return api_error(event, CL_PROFILING_INFO_NOT_AVAILABLE, "event has no profiling queue");
   if (!event_is_finished(event))
      event_poll(event);
   if (event_status(event) != CL_COMPLETE)
      return api_error(event, CL_PROFILING_INFO_NOT_AVAILABLE, "event is not complete");

   struct hard_event *command = hard_event(event);
   const struct info info = {event->base.context, size, value, size_ret};
   switch (name) {
   case CL_PROFILING_COMMAND_QUEUED:
      return info_value(&info, cl_ulong, command->times.queued);
   case CL_PROFILING_COMMAND_SUBMIT:
      return info_value(&info, cl_ulong, command->times.submit);
   case CL_PROFILING_COMMAND_START:
      return info_value(&info, cl_ulong, queue_read_timestamps(command)->start);
   case CL_PROFILING_COMMAND_END:
   case CL_PROFILING_COMMAND_COMPLETE:
      return info_value(&info, cl_ulong, queue_read_timestamps(command)->end);
   default:
      return info_unknown(&info, name);
   }
}
