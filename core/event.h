/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_EVENT_H
#define TREFOIL_CORE_EVENT_H

#include <assert.h>
#include <stdalign.h>

#include "util/list.h"
#include "util/simple_mtx.h"

#include "core/object.h"
#include "core/timestamp.h"

struct channel;
struct pipe_fence_handle;
struct queue;

/* Events form a graph. An edge is an event_link, which fires once, when its source reaches the
 * link's status. It then triggers its target, or aborts it if the source has failed.
 *
 * - A hard event is a command on a queue. A link from the same queue fires when its source is
 *   submitted, since the pipe context keeps them in order; any other when it is complete.
 * - A soft event has no device work: a user event, a callback or a waiting thread.
 *
 * An event's mutable fields are guarded by *lock: its queue's, or for a soft event its context's.
 * No thread holds two of these. So links that are due go on a list of the calling thread's, and
 * event_run_due() fires them in a loop once the lock is dropped. It runs the application's
 * callbacks last, with no lock held and no pipe context owned.
 */
struct event_link {
   struct event_link *next;
   struct event *target; /* holds a reference */

   /* The status that the link waits for; once due, the source's error if it has one. */
   cl_int status;

   /* Queue order, unlike a wait list, does not pass errors on. */
   bool order_only;
};

struct event {
   struct object base;
   simple_mtx_t *lock;

   /* NULL in a soft event. */
   struct queue *queue;
   cl_command_type type;

   /* Only ever falls. May be read without the lock. */
   cl_int status;

   /* Links to this event that have not fired. */
   uint32_t num_waits;

   /* Links from this event that are not yet due, newest first. */
   struct event_link *links;

   /* In the calling thread's list of finished commands and callbacks. */
   struct event *next_due;
};

OBJECT_DEFINE_CASTS(event, cl_event, OBJECT_EVENT)

typedef void(CL_CALLBACK *event_callback_func)(cl_event event, cl_int status, void *user_data);

enum soft_event_kind {
   SOFT_EVENT_USER,
   SOFT_EVENT_CALLBACK,
   SOFT_EVENT_WAIT,
};

struct soft_event {
   struct event event;
   enum soft_event_kind kind;

   /* A callback or a wait has one dependency. */
   struct event *source;
   struct event_link link;

   event_callback_func callback;
   void *user_data;
};

static inline cl_int
event_status(const struct event *event)
{
   return p_atomic_read(&event->status);
}

/* Complete or failed. */
static inline bool
event_is_finished(const struct event *event)
{
   return event_status(event) <= CL_COMPLETE;
}

/* Makes `b` depend on `a` reaching link->status. The caller has already counted the link in
 * b->num_waits. If `a` is there already, the link is due at once.
 */
void event_chain(struct event *a, struct event *b, struct event_link *link);

/* A link to the event fires: its dependency is met, or has failed. Takes the link's reference. */
void event_trigger(struct event *event);
void event_abort(struct event *event, cl_int error);

/* With the event's lock held: lowers the status, and makes due the links that waited for it. */
void event_publish(struct event *event, cl_int status);

/* Fires the calling thread's due links, cleans up after its finished commands, and runs its
 * callbacks. Inside a callback, further callbacks are left until that one returns.
 */
void event_run_due(void);

/* For a call that cannot go on without them: runs due callbacks even inside a callback. */
void event_run_callbacks(void);

/* Returns NULL when out of memory. */
struct event *user_event_create(struct context *context);

/* Returns false if the status was set before. */
bool user_event_set_status(struct event *event, cl_int status);

/* Returns false when out of memory. */
bool event_add_callback(struct event *event, cl_int status, event_callback_func callback,
                        void *user_data);

/* What one kind of command does. Any hook may be NULL.
 *
 * A command buffer issues and retires one payload many times, though never twice at once. So
 * `issue` must leave the arguments as they are, and only `destroy` may free them.
 */
struct command_ops {
   /* Gives the work to channel->pipe, which the caller owns, without waiting for the device. It
    * ends with whatever barrier makes its writes visible to the next command. Does not run if a
    * dependency has failed.
    */
   cl_int (*issue)(struct channel *channel, void *payload);

   /* Runs after each successful issue, in order, with the channel owned, once the device is done
    * and before the status is published. `status` is negative if the device failed. Returns the
    * command's final status, CL_COMPLETE or an error.
    */
   cl_int (*retire)(struct channel *channel, void *payload, cl_int status);

   /* Runs exactly once, issued or not, with no lock or channel. Held objects are still alive. */
   void (*destroy)(void *payload);
};

enum command_flag {
   /* `retire` writes the application's memory. */
   COMMAND_WRITES_HOST = BITFIELD_BIT(0),
   /* `issue` reads the application's memory, so it waits for those in flight that write it. */
   COMMAND_READS_HOST = BITFIELD_BIT(1),
   /* `issue` does its work on the host, so it waits until none of the queue's is in flight. */
   COMMAND_NEEDS_IDLE = BITFIELD_BIT(2),
   /* On an out-of-order queue: follows all earlier commands; precedes all later ones. */
   COMMAND_AFTER_ALL = BITFIELD_BIT(3),
   COMMAND_BEFORE_ALL = BITFIELD_BIT(4),
};

enum command_stage {
   COMMAND_NEW,
   COMMAND_PENDING,
   COMMAND_ISSUING,
   COMMAND_UNFLUSHED,
   COMMAND_FLUSHED,
   COMMAND_DONE,
};

struct hard_event {
   struct event event;
   const struct command_ops *ops;

   /* The creator may set these until it submits the command. */
   uint32_t flags;   /* enum command_flag */
   const char *name; /* a kernel's, for traces; a held object must keep it alive */

   struct object **held;
   uint32_t num_held, max_held;

   /* The rest is private to the queue. */
   enum command_stage stage;
   struct list_head queue_link;
   struct list_head ready_link;
   struct pipe_fence_handle *fence;
   struct event_link *waits;
   struct event_link inline_waits[2];
   struct timestamps times;
   cl_int driver_error;
   uint32_t trace_id, dump_id;
   uint8_t size_class;
   bool profiled;

   /* Something waits for it to complete, so it is flushed, and its fence is looked after. */
   bool watched;

   alignas(16) uint8_t payload[];
};

/* Takes a command from the queue's pool, with an uninitialised payload and room to hold `max_held`
 * objects. Returns NULL when out of memory. Fill in the payload, then pass the command to
 * api_submit() or hard_event_discard().
 */
struct hard_event *hard_event_create(struct queue *queue, cl_command_type type,
                                     const struct command_ops *ops, size_t payload_size,
                                     unsigned max_held);

/* Destroys a command that was never submitted, and its payload. */
void hard_event_discard(struct hard_event *command);

/* Destroys the payload, lets go of the held objects, and drops one reference. */
void hard_event_clean_up(struct hard_event *command);

/* Has event_run_due() call hard_event_clean_up(). */
void hard_event_clean_up_later(struct hard_event *command);

static inline struct hard_event *
hard_event(struct event *event)
{
   assert(event->queue);
   return (struct hard_event *)event;
}

static inline void *
hard_event_payload(struct hard_event *command)
{
   return command->payload;
}

/* Keeps the object alive until the command has finished. */
static inline void
hard_event_hold(struct hard_event *command, struct object *object)
{
   assert(command->num_held < command->max_held);
   object_ref(object);
   command->held[command->num_held++] = object;
}

#endif
