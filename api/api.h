/* SPDX-License-Identifier: MIT */

/* What all entry points share. They are defined under their own names, and look like this:
 *
 *    CL_API_ENTRY cl_int CL_API_CALL
 *    clEnqueueThing(cl_command_queue queue, ..., cl_uint num_events, const cl_event *events,
 *                   cl_event *event)
 *    {
 *       API_ENTER();
 *       struct enqueue enqueue;
 *       cl_int error = api_enqueue_init(&enqueue, queue, num_events, events, event);
 *       if (error)
 *          return error;
 *
 *       struct hard_event *command;
 *       error = api_make_thing(enqueue.queue, ..., &command);
 *       return error ? error : api_submit(&enqueue, command, blocking);
 *    }
 *
 * A command buffer calls the same api_make_thing(), and records the command instead.
 */

#ifndef TREFOIL_API_API_H
#define TREFOIL_API_API_H

#include <string.h>

#include "core/context.h"
#include "core/queue.h"

/* The first statement of each entry point, so that errors can name it. */
#define API_ENTER() (current_call = __func__)

/* `return api_error(queue, CL_INVALID_VALUE, "size is 0");` takes any object. */
#define api_error(object, code, ...) context_error((object)->base.context, code, __VA_ARGS__)

/* For a bad handle, where no context is known: `return api_invalid(CL_INVALID_KERNEL, "kernel");` */
#define api_invalid(code, argument) context_error(NULL, code, "%s is not a valid handle", argument)

#define api_out_of_memory(object) api_error(object, CL_OUT_OF_HOST_MEMORY, "out of host memory")

/* Ends a call that returns a handle: stores the code, and gives NULL after an error. */
static inline void *
api_result(void *handle, cl_int error, cl_int *errcode_ret)
{
   if (errcode_ret)
      *errcode_ret = error;
   return error ? NULL : handle;
}

/* The whole of a clRetain* or clRelease* call. */
cl_int api_retain(void *handle, enum object_type type);
cl_int api_release(void *handle, enum object_type type);

/* The last three arguments of a clGet*Info call, and the context for its errors, or NULL. */
struct info {
   struct context *context;
   size_t size;
   void *value;
   size_t *size_ret;
};

/* Reports the size and checks that it fits. The caller then fills info->value, unless NULL. */
cl_int info_reserve(const struct info *info, size_t size);
cl_int info_bytes(const struct info *info, const void *data, size_t size);
cl_int info_unknown(const struct info *info, cl_uint name);

/* `return info_value(&info, cl_uint, kernel->num_args);` */
#define info_value(info, type, value)  info_bytes(info, &(type){value}, sizeof(type))
#define info_array(info, array, count) info_bytes(info, array, (count) * sizeof(*(array)))

static inline cl_int
info_string(const struct info *info, const char *string)
{
   return info_bytes(info, string, strlen(string) + 1);
}

static inline cl_int
info_ref_count(const struct info *info, const struct object *object)
{
   return info_value(info, cl_uint, p_atomic_read(&object->api_refs));
}

/* The validated arguments that all clEnqueue* calls have. */
struct enqueue {
   struct queue *queue;
   struct event *const *waits;
   cl_uint num_waits;
   cl_event *event_ret;
};

/* Checks the queue and the wait list. */
cl_int api_enqueue_init(struct enqueue *enqueue, cl_command_queue queue, cl_uint num_events,
                        const cl_event *events, cl_event *event_ret);

/* Consumes the command, even on failure. A NULL command gives CL_OUT_OF_HOST_MEMORY. A blocking
 * call gives the command's own error, or CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST.
 */
cl_int api_submit(const struct enqueue *enqueue, struct hard_event *command, bool blocking);

#endif
