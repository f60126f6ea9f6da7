/* SPDX-License-Identifier: MIT */

/* How commands enter a queue and become ready. queue_run.c takes them from there. */

#include "core/queue.h"

#include <stdlib.h>

#include "pipe/p_screen.h"
#include "util/debug.h"
#include "util/os_time.h"

#include "core/trace.h"
#include "core/wait.h"

/* Past this an enqueue waits for the device, so that memory stays bounded. */
#define MAX_BACKLOG 32768

static void
queue_destroy(struct object *object)
{
   struct queue *queue = (struct queue *)object;

   assert(list_is_empty(&queue->pending) && !queue->num_in_flight && !queue->in_watch_list);
   channel_release(queue->channel);
   object_unref(&queue->device->base);
   queue_free_pools(queue);
   simple_mtx_destroy(&queue->lock);
   free(queue);
}

struct queue *
queue_create(struct context *context, struct device *device, cl_command_queue_properties properties)
{
   static uint32_t num_created;

   /* An abandoned queue may have finished by now, and have a channel to spare. */
   wait_poll_watched(NULL);

   struct queue *queue = calloc(1, sizeof(*queue));
   if (!queue)
      return NULL;

   queue->channel = channel_acquire(device);
   if (!queue->channel) {
      free(queue);
      return NULL;
   }

   object_init(&queue->base, OBJECT_QUEUE, context, queue_destroy);
   object_ref(&device->base);
   queue->id = p_atomic_inc_return(&num_created);
   queue->device = device;
   queue->properties = properties;
   simple_mtx_init(&queue->lock, mtx_plain);
   list_inithead(&queue->pending);
   list_inithead(&queue->unflushed);
   list_inithead(&queue->flushed);
   list_inithead(&queue->ready);
   return queue;
}

struct hard_event *
queue_create_marker(struct queue *queue, cl_command_type type, uint32_t flags)
{
   static const struct command_ops no_ops = {0};

   struct hard_event *marker = hard_event_create(queue, type, &no_ops, 0, 0);
   if (marker)
      marker->flags = flags;
   return marker;
}

static void
drop_waits(struct hard_event *command, unsigned count)
{
   struct queue *queue = command->event.queue;

   command->event.num_waits -= count;
   if (command->event.num_waits == 0 && queue_is_out_of_order(queue) &&
       !(command->flags & COMMAND_AFTER_ALL))
      list_addtail(&command->ready_link, &queue->ready);
}

static void
fail_pending(struct hard_event *command, cl_int error)
{
   struct queue *queue = command->event.queue;

   /* Later commands count on a barrier to keep them behind earlier ones, so it stays in line. */
   if (queue_is_out_of_order(queue) && (command->flags & COMMAND_BEFORE_ALL)) {
      command->flags |= COMMAND_AFTER_ALL;
      command->event.num_waits = 0;
   } else {
      list_del(&command->queue_link);
      queue->num_pending--;
      command->stage = COMMAND_DONE;
      hard_event_clean_up_later(command);
   }
   event_publish(&command->event, error);
}

bool
queue_trigger_locked(struct hard_event *command)
{
   if (command->stage != COMMAND_PENDING || command->event.status < 0)
      return false;

   /* The queue holds a reference to each pending command, so this is not the last. */
   drop_waits(command, 1);
   p_atomic_dec(&command->event.base.refs);
   return true;
}

void
queue_trigger(struct hard_event *command)
{
   struct queue *queue = command->event.queue;

   simple_mtx_lock(&queue->lock);
   if (command->event.status >= 0)
      drop_waits(command, 1);

   /* The application's flush may have come and gone while the command waited. */
   queue->flush_wanted = true;
   queue_run_and_unlock(queue);
}

void
queue_abort(struct hard_event *command, cl_int error)
{
   struct queue *queue = command->event.queue;

   simple_mtx_lock(&queue->lock);
   if (command->event.status >= 0) {
      if (command->stage == COMMAND_PENDING)
         fail_pending(command, error);
      else
         event_publish(&command->event, error);
   }

   queue->flush_wanted = true;
   queue_run_and_unlock(queue);
}

/* Links the command to those of its dependencies that are not yet met. Returns how many were. */
static unsigned
chain_waits(struct hard_event *command, struct event *const *waits, unsigned num_waits)
{
   unsigned num_met = 0;

   for (unsigned i = 0; i < num_waits; i++) {
      const cl_int needed = waits[i]->queue == command->event.queue ? CL_SUBMITTED : CL_COMPLETE;
      const cl_int status = event_status(waits[i]);

      if (status >= 0 && status <= needed) {
         num_met++;
      } else {
         command->waits[i] = (struct event_link){.status = needed};
         event_chain(waits[i], &command->event, &command->waits[i]);
      }
   }
   return num_met;
}

/* Like event_chain(), for the lock that the caller already holds. */
static void
chain_to_barrier(struct hard_event *command, struct hard_event *barrier, struct event_link *link)
{
   *link = (struct event_link){
      .next = barrier->event.links,
      .target = &command->event,
      .status = CL_SUBMITTED,
      .order_only = true,
   };
   barrier->event.links = link;
   object_ref(&command->event.base);
   command->event.num_waits++;
}

static void
insert_and_unlock(struct hard_event *command, unsigned num_met, struct event_link *spare_link)
{
   struct queue *queue = command->event.queue;

   command->stage = COMMAND_PENDING;
   list_addtail(&command->queue_link, &queue->pending);
   queue->num_pending++;
   queue->poll_wanted |= queue->stalled;

   if (queue_is_out_of_order(queue)) {
      if (queue->barrier)
         chain_to_barrier(command, queue->barrier, spare_link);
      if (command->flags & COMMAND_BEFORE_ALL)
         queue->barrier = command;
   }

   if (command->event.status < 0)
      fail_pending(command, command->event.status);
   else
      drop_waits(command, num_met);
   queue_run_and_unlock(queue);
}

static void
start_profiling(struct hard_event *command, struct event *const *waits, unsigned num_waits)
{
   command->profiled = true;
   command->times = (struct timestamps){.queued = os_time_get_nano()};
   if (debug_enabled(DEBUG_TRACE))
      trace_enqueue(command, waits, num_waits);
}

bool
queue_submit(struct hard_event *command, struct event *const *waits, unsigned num_waits,
             bool visible)
{
   struct queue *queue = command->event.queue;

   /* One link more than the wait list needs, for a barrier. */
   if (num_waits >= ARRAY_SIZE(command->inline_waits)) {
      command->waits = malloc(((size_t)num_waits + 1) * sizeof(*command->waits));
      if (!command->waits) {
         hard_event_discard(command);
         return false;
      }
   }

   if ((visible && (queue->properties & CL_QUEUE_PROFILING_ENABLE)) ||
       debug_enabled(DEBUG_PERF | DEBUG_TRACE))
      start_profiling(command, waits, num_waits);

   /* The second reference is the queue's. The extra wait holds the command until it is in line. */
   command->event.base.refs = 2;
   command->event.base.api_refs = visible;
   command->event.num_waits = num_waits + 1;
   const unsigned num_met = chain_waits(command, waits, num_waits);

   simple_mtx_lock(&queue->lock);
   const bool full =
      queue->num_in_flight + (queue->stalled ? queue->num_pending : 0) >= MAX_BACKLOG;
   insert_and_unlock(command, num_met + 1, &command->waits[num_waits]);

   if (unlikely(full))
      queue_wait_fence(queue, NULL, OS_TIMEOUT_INFINITE);
   event_run_due();
   return true;
}

void
queue_watch_and_unlock(struct hard_event *command)
{
   struct queue *queue = command->event.queue;

   if (!command->watched && command->stage >= COMMAND_UNFLUSHED && command->stage < COMMAND_DONE)
      queue->num_watched++;
   command->watched = true;

   if (command->stage == COMMAND_UNFLUSHED)
      queue->flush_wanted = true;
   queue_run_and_unlock(queue);
}

void
queue_poll(struct queue *queue, bool flush)
{
   simple_mtx_lock(&queue->lock);
   queue->flush_wanted |= flush;
   queue->poll_wanted = true;
   queue_run_and_unlock(queue);
   event_run_due();
}

static struct pipe_fence_handle *
reference_fence(struct queue *queue, struct hard_event *command)
{
   struct pipe_screen *screen = queue->device->screen;
   struct pipe_fence_handle *fence = NULL;

   if (!command && !list_is_empty(&queue->flushed))
      command = list_first_entry(&queue->flushed, struct hard_event, queue_link);
   if (command && command->stage == COMMAND_FLUSHED && command->fence)
      screen->fence_reference(screen, &fence, command->fence);
   return fence;
}

bool
queue_wait_fence(struct queue *queue, struct hard_event *command, uint64_t timeout_ns)
{
   simple_mtx_lock(&queue->lock);
   if (command && command->stage == COMMAND_UNFLUSHED) {
      queue->flush_wanted = true;
      queue_run_and_unlock(queue);
      event_run_due();
      simple_mtx_lock(&queue->lock);
   }
   struct pipe_fence_handle *fence = reference_fence(queue, command);
   simple_mtx_unlock(&queue->lock);
   if (!fence)
      return false;

   channel_wait_fence(queue->channel, fence, timeout_ns);
   channel_release_fence(queue->channel, &fence);

   simple_mtx_lock(&queue->lock);
   const bool in_charge = !queue->owned;
   queue->poll_wanted = true;
   queue_run_and_unlock(queue);
   return in_charge;
}

static bool
queue_is_idle(const struct queue *queue)
{
   return !queue->owned && !queue->num_in_flight && list_is_empty(&queue->pending);
}

cl_int
queue_finish(struct queue *queue)
{
   simple_mtx_lock(&queue->lock);
   const bool idle = queue_is_idle(queue);
   const bool lost = idle && queue->channel->lost;
   simple_mtx_unlock(&queue->lock);
   if (idle)
      return lost ? CL_OUT_OF_RESOURCES : CL_SUCCESS;

   struct hard_event *marker = queue_create_marker(queue, 0, COMMAND_AFTER_ALL);
   if (!marker || !queue_submit(marker, NULL, 0, false))
      return CL_OUT_OF_HOST_MEMORY;

   const cl_int status = event_wait(&marker->event);
   object_unref(&marker->event.base);
   return status;
}

void
queue_abandon(struct queue *queue)
{
   simple_mtx_lock(&queue->lock);
   queue->abandoned = true;
   simple_mtx_unlock(&queue->lock);
   queue_poll(queue, true);
}

const struct timestamps *
queue_read_timestamps(struct hard_event *command)
{
   struct queue *queue = command->event.queue;

   if (p_atomic_read(&command->times.queries)) {
      queue_own(queue);
      timestamps_resolve(&command->times, queue->channel);
      queue_disown(queue);
      event_run_due();
   }
   return &command->times;
}
