/* SPDX-License-Identifier: MIT */

/* What a queue's owner does: issue, flush and retire. Functions here are entered and left with the
 * queue's lock held, unless they say otherwise, and drop it around their use of the channel.
 */

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "util/debug.h"
#include "util/float_state.h"
#include "util/os_time.h"

#include "core/queue.h"
#include "core/trace.h"
#include "core/wait.h"

/* The device starts on a long stream of commands without waiting for its end. */
#define MAX_BATCH 256

/* How many commands an eager device may take between two looks at its fences. */
#define POLL_INTERVAL 64

/* Past this, transfers wait for earlier ones to give their staging memory back. */
#define MAX_BOUNCED_BYTES ((size_t)512 << 20)

static struct hard_event *
first_command(struct list_head *list)
{
   return list_is_empty(list) ? NULL : list_first_entry(list, struct hard_event, queue_link);
}

static struct hard_event *
next_ready(struct queue *queue)
{
   if (!list_is_empty(&queue->ready))
      return list_first_entry(&queue->ready, struct hard_event, ready_link);

   struct hard_event *command = first_command(&queue->pending);
   return command && command->event.num_waits == 0 ? command : NULL;
}

static bool
must_wait_for_device(const struct queue *queue, const struct hard_event *command)
{
   return ((command->flags & COMMAND_NEEDS_IDLE) && queue->num_in_flight) ||
          ((command->flags & COMMAND_READS_HOST) && queue->num_host_writers) ||
          ((command->flags & (COMMAND_READS_HOST | COMMAND_WRITES_HOST)) &&
           queue->channel->bounced_bytes >= MAX_BOUNCED_BYTES);
}

static void
complete(struct hard_event *command, cl_int status)
{
   command->stage = COMMAND_DONE;
   event_publish(&command->event, status);
   hard_event_clean_up_later(command);
}

/* Without the lock. */
static cl_int
retire(struct channel *channel, struct hard_event *command, cl_int status, bool in_call)
{
   if (unlikely(command->driver_error))
      status = command->driver_error;

   if (command->ops->retire) {
      const cl_int result = command->ops->retire(channel, command->payload, status);
      status = status < 0 ? status : result;
   }

   if (command->profiled) {
      timestamps_retire(&command->times, channel, in_call);
      if (debug_enabled(DEBUG_PERF | DEBUG_TRACE) && status == CL_COMPLETE) {
         timestamps_resolve(&command->times, channel);
         trace_retire(command);
      }
   }
   return status;
}

/* Without the lock. */
static void
take_driver_message(struct channel *channel, struct hard_event *command)
{
   p_atomic_set(&command->driver_error, channel->error);
   if (channel->error)
      context_report(command->event.base.context, channel->error, "%s", channel->message);
   else if (debug_enabled(DEBUG_PERF))
      trace_remark(command, channel->message);

   channel->error = CL_SUCCESS;
   channel->message[0] = '\0';
}

/* Without the lock. */
static cl_int
give_to_device(struct channel *channel, struct hard_event *command, bool idle)
{
   if (unlikely(channel->lost))
      return CL_OUT_OF_RESOURCES;

   channel_run_jobs(channel);
   if (debug_enabled(DEBUG_DUMP))
      dump_launch_buffers(command, false);
   if (command->profiled)
      timestamps_begin(&command->times, channel, idle);

   const cl_int error = command->ops->issue ? command->ops->issue(channel, command->payload) : 0;

   if (command->profiled)
      timestamps_end(&command->times, channel);
   if (unlikely(channel->message[0]))
      take_driver_message(channel, command);
   if (debug_enabled(DEBUG_DUMP))
      dump_launch_buffers(command, true);
   return error;
}

static bool
uses_device(const struct hard_event *command)
{
   return command->ops->issue || (command->profiled && command->times.queries);
}

static void
mark_oldest_running(struct queue *queue)
{
   struct hard_event *oldest = first_command(&queue->flushed);
   if (oldest && oldest->event.status > CL_RUNNING)
      event_publish(&oldest->event, CL_RUNNING);
}

/* Gives the fence to every unflushed command. No fence means that they are done. */
static void
end_batch(struct queue *queue, struct pipe_fence_handle *fence)
{
   struct pipe_screen *screen = queue->device->screen;

   /* Mesa's iterators would take the list's head for a command, which is aligned more strictly. */
   for (struct list_head *link = queue->unflushed.next; link != &queue->unflushed;
        link = link->next) {
      struct hard_event *command = list_entry(link, struct hard_event, queue_link);
      command->stage = COMMAND_FLUSHED;
      if (fence)
         screen->fence_reference(screen, &command->fence, fence);
   }
   list_splicetail(&queue->unflushed, &queue->flushed);
   list_inithead(&queue->unflushed);
   queue->num_unflushed = 0;

   queue->poll_wanted |= !fence;
   mark_oldest_running(queue);
}

static void
add_to_batch(struct queue *queue, struct hard_event *command)
{
   command->stage = COMMAND_UNFLUSHED;
   list_addtail(&command->queue_link, &queue->unflushed);
   queue->num_unflushed++;
   queue->num_in_flight++;
   queue->num_watched += command->watched;
   queue->num_host_writers += !!(command->flags & COMMAND_WRITES_HOST);

   queue->flush_wanted |= command->watched;
   queue->poll_wanted |= queue->num_in_flight % POLL_INTERVAL == 0;
   event_publish(&command->event, CL_SUBMITTED);
}

static void
take_from_pending(struct queue *queue, struct hard_event *command)
{
   list_del(&command->queue_link);
   queue->num_pending--;
   if (command->ready_link.next)
      list_del(&command->ready_link);
   command->stage = COMMAND_ISSUING;
}

static void
issue(struct queue *queue, struct hard_event *command)
{
   struct channel *channel = queue->channel;
   const enum screen_completion completion = queue->device->caps.completion;
   const bool was_idle = queue->num_in_flight == 0;
   struct pipe_fence_handle *fence = NULL;
   cl_int status = command->event.status;

   take_from_pending(queue, command);
   simple_mtx_unlock(&queue->lock);

   struct float_state callers_state;
   float_state_enter(&callers_state);
   if (status >= 0)
      status = give_to_device(channel, command, was_idle);
   float_state_leave(&callers_state);
   if (status >= 0 && completion == SCREEN_COMPLETES_EAGERLY)
      channel->pipe->flush(channel->pipe, &fence, 0);

   const bool batched = completion == SCREEN_COMPLETES_AFTER_FLUSH;
   const bool done = status < 0 || (was_idle && (batched ? !uses_device(command) : !fence));
   if (done && status >= 0)
      status = retire(channel, command, CL_COMPLETE, true);

   simple_mtx_lock(&queue->lock);
   if (queue->barrier == command)
      queue->barrier = NULL;
   if (done) {
      complete(command, status);
      return;
   }

   add_to_batch(queue, command);
   if (!batched) {
      end_batch(queue, fence);
      channel_release_fence(channel, &fence);
   } else if (queue->num_unflushed == 1 && !uses_device(command)) {
      /* A marker that follows a flush needs no flush of its own. */
      end_batch(queue, list_last_entry(&queue->flushed, struct hard_event, queue_link)->fence);
   }
}

static void
flush(struct queue *queue)
{
   simple_mtx_unlock(&queue->lock);
   struct pipe_fence_handle *fence = channel_flush(queue->channel);
   simple_mtx_lock(&queue->lock);

   end_batch(queue, fence);
   channel_release_fence(queue->channel, &fence);
}

static void
retire_oldest(struct queue *queue, cl_int status)
{
   struct hard_event *command = first_command(&queue->flushed);

   if (command->ops->retire || command->profiled) {
      simple_mtx_unlock(&queue->lock);
      status = retire(queue->channel, command, status, false);
      simple_mtx_lock(&queue->lock);
   }

   list_del(&command->queue_link);
   queue->num_in_flight--;
   queue->num_watched -= command->watched;
   queue->num_host_writers -= !!(command->flags & COMMAND_WRITES_HOST);
   channel_release_fence(queue->channel, &command->fence);
   complete(command, status);
}

/* Retires the oldest batch if it has finished, or never will. */
static bool
retire_batch(struct queue *queue)
{
   struct pipe_screen *screen = queue->device->screen;
   struct hard_event *oldest = first_command(&queue->flushed);
   if (!oldest)
      return false;

   /* Only the owner changes a command's fence, so the commands keep this one alive. */
   struct pipe_fence_handle *fence = oldest->fence;
   simple_mtx_unlock(&queue->lock);
   const bool finished = !fence || screen->fence_finish(screen, NULL, fence, 0);
   const bool lost = channel_is_lost(queue->channel);
   simple_mtx_lock(&queue->lock);
   if (!finished && !lost)
      return false;

   do {
      retire_oldest(queue, lost ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
      oldest = first_command(&queue->flushed);
   } while (oldest && oldest->fence == fence);

   if (!queue->num_in_flight) {
      simple_mtx_unlock(&queue->lock);
      channel_let_go(queue->channel);
      simple_mtx_lock(&queue->lock);
   }
   mark_oldest_running(queue);
   return true;
}

/* Does the most urgent thing that there is to do. Returns false if there was none. */
static bool
step(struct queue *queue, bool *stalled)
{
   struct hard_event *command = next_ready(queue);
   *stalled = command && must_wait_for_device(queue, command);

   if (queue->num_unflushed >= MAX_BATCH) {
      flush(queue);
   } else if (queue->poll_wanted) {
      queue->poll_wanted = false;
      while (retire_batch(queue))
         ;
   } else if (command && !*stalled) {
      issue(queue, command);
   } else if (queue->num_unflushed && (queue->flush_wanted || *stalled)) {
      flush(queue);
   } else {
      return false;
   }
   return true;
}

static void
run_and_disown(struct queue *queue)
{
   bool stalled;
   while (step(queue, &stalled))
      ;
   queue->stalled = stalled;
   queue->flush_wanted = false;
   queue->owned = false;

   const bool watch = queue->num_in_flight > queue->num_unflushed &&
                      (queue->num_watched || stalled || queue->abandoned);
   const bool changed = watch != queue->in_watch_list;
   if (changed)
      wait_set_watched(queue, watch);
   simple_mtx_unlock(&queue->lock);

   if (changed && watch) {
      wait_wake_sleepers();
      wait_check_waiter();
   }
}

void
queue_run_and_unlock(struct queue *queue)
{
   if (queue->owned) {
      simple_mtx_unlock(&queue->lock);
   } else {
      queue->owned = true;
      run_and_disown(queue);
   }
}

void
queue_own(struct queue *queue)
{
   simple_mtx_lock(&queue->lock);
   while (queue->owned) {
      simple_mtx_unlock(&queue->lock);
      os_time_sleep(1);
      simple_mtx_lock(&queue->lock);
   }
   queue->owned = true;
   simple_mtx_unlock(&queue->lock);
}

void
queue_disown(struct queue *queue)
{
   simple_mtx_lock(&queue->lock);
   run_and_disown(queue);
}
