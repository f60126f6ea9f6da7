/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_QUEUE_H
#define TREFOIL_CORE_QUEUE_H

#include "core/channel.h"
#include "core/context.h"
#include "core/event.h"

#define QUEUE_POOL_CLASSES   7
#define QUEUE_MAX_PROPERTIES 12

#define QUEUE_HOST_PROPERTIES (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)

/* A queue has no thread. Whichever thread finds work for it becomes its owner, and issues, flushes
 * and retires until nothing is left to do. A thread that finds it owned leaves its command or its
 * request, and goes on. The owner drops the lock whenever it uses the channel.
 *
 * A command moves from `pending` to `unflushed` to `flushed`. One that the device finishes within
 * the call skips the last two.
 */
struct queue {
   struct object base;
   struct device *device;
   struct channel *channel;
   cl_command_queue_properties properties;

   /* Its track in a trace. */
   unsigned id;

   /* As the application gave them, with the final zero. */
   cl_queue_properties property_list[QUEUE_MAX_PROPERTIES];
   unsigned property_list_length;

   /* A device queue has these, and none of what follows. */
   cl_uint size;
   struct queue *next_default;

   /* Guards what follows, and the queue's events. */
   simple_mtx_t lock;
   bool owned;
   bool flush_wanted;
   bool poll_wanted;
   bool abandoned;

   /* The next command waits for the device, and not for an event. */
   bool stalled;

   struct list_head pending;
   struct list_head unflushed;
   struct list_head flushed;

   /* Out of order: the pending commands that wait for nothing, and the latest pending barrier. */
   struct list_head ready;
   struct hard_event *barrier;

   unsigned num_pending;

   /* Counts of unflushed and flushed commands. */
   unsigned num_unflushed;
   unsigned num_in_flight;
   unsigned num_watched;
   unsigned num_host_writers;

   /* In wait.c's list, under its lock, while someone must look after our fences. */
   struct list_head watch_link;
   bool in_watch_list;

   struct event *pools[QUEUE_POOL_CLASSES];
   unsigned num_pooled;
};

OBJECT_DEFINE_CASTS(queue, cl_command_queue, OBJECT_QUEUE)

/* Returns NULL when out of memory. */
struct queue *queue_create(struct context *context, struct device *device,
                           cl_command_queue_properties properties);

/* A command that does nothing but take its place. Returns NULL when out of memory. */
struct hard_event *queue_create_marker(struct queue *queue, cl_command_type type, uint32_t flags);

/* Enqueues the command, and issues it at once if it waits for nothing. The caller keeps its
 * reference; `visible` says that the application will get it. On failure, which is for want of
 * memory, the command is discarded.
 */
bool queue_submit(struct hard_event *command, struct event *const *waits, unsigned num_waits,
                  bool visible);

/* Retires the commands that have finished, after a flush if asked. */
void queue_poll(struct queue *queue, bool flush);

/* Returns when all commands enqueued so far have finished. */
cl_int queue_finish(struct queue *queue);

/* The application has let go of the queue: flushes, and has others retire what is in flight. */
void queue_abandon(struct queue *queue);

/* The times of a complete, profiled command. */
const struct timestamps *queue_read_timestamps(struct hard_event *command);

/* The rest is for event.c, hard_event.c and wait.c. Their callers then call event_run_due(). */

void queue_trigger(struct hard_event *command);
void queue_abort(struct hard_event *command, cl_int error);

/* For the queue's owner, under its lock. Takes the link's reference, unless it returns false. */
bool queue_trigger_locked(struct hard_event *command);

void queue_watch_and_unlock(struct hard_event *command);

/* Flushes, waits for a command's fence, or for the oldest one if `command` is NULL, and retires.
 * Returns false if it found no fence to wait for, or another thread in charge of the queue.
 */
bool queue_wait_fence(struct queue *queue, struct hard_event *command, uint64_t timeout_ns);

/* Runs the queue unless another thread does. */
void queue_run_and_unlock(struct queue *queue);

/* Takes the channel for the caller's own use; queue_disown() ends that. */
void queue_own(struct queue *queue);
void queue_disown(struct queue *queue);

void queue_free_pools(struct queue *queue);

static inline bool
queue_is_out_of_order(const struct queue *queue)
{
   return queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
}

#endif
