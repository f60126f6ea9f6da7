/* SPDX-License-Identifier: MIT */

#include "core/wait.h"

#include <limits.h>
#include <stdlib.h>

#include "util/futex.h"
#include "util/os_time.h"
#include "util/u_thread.h"

/* One thread can wait for only one fence, so it takes the watched queues in turns this long. */
#define TURN_ALONE_NS  2000000
#define TURN_SHARED_NS 100000

#define EXIT_PATIENCE_NS 200000000

/* Something to sleep on. A sleeper reads `count` before it tests its condition. */
struct signal {
   uint32_t count;
   uint32_t num_sleepers;
};

static struct {
   simple_mtx_t lock;
   struct list_head queues;
   uint32_t num_queues;
   struct signal changed;
} watch = {
   .lock = SIMPLE_MTX_INITIALIZER,
   .queues = {&watch.queues, &watch.queues},
};

static struct {
   uint32_t num_callbacks;
   uint32_t started;
   uint32_t exiting;
   int busy;
   struct signal work;
} waiter;

static void
signal_raise(struct signal *signal)
{
   p_atomic_inc(&signal->count);
   if (p_atomic_add_return(&signal->num_sleepers, 0))
      futex_wake(&signal->count, INT_MAX);
}

static void
signal_sleep(struct signal *signal, uint32_t seen)
{
   p_atomic_inc(&signal->num_sleepers);
   futex_wait(&signal->count, (int32_t)seen, NULL);
   p_atomic_dec(&signal->num_sleepers);
}

void
wait_wake_sleepers(void)
{
   signal_raise(&watch.changed);
}

void
wait_set_watched(struct queue *queue, bool watched)
{
   queue->in_watch_list = watched;

   simple_mtx_lock(&watch.lock);
   if (watched)
      list_addtail(&queue->watch_link, &watch.queues);
   else
      list_del(&queue->watch_link);
   p_atomic_add(&watch.num_queues, watched ? 1 : -1);
   simple_mtx_unlock(&watch.lock);
}

/* Gives a reference to the watched queue whose turn it is. Its commands keep it alive till then. */
static struct queue *
next_watched(const struct context *context)
{
   struct queue *found = NULL;

   simple_mtx_lock(&watch.lock);
   list_for_each_entry (struct queue, queue, &watch.queues, watch_link) {
      if (!context || queue->base.context == context) {
         found = queue;
         object_ref(&queue->base);
         list_del(&queue->watch_link);
         list_addtail(&queue->watch_link, &watch.queues);
         break;
      }
   }
   simple_mtx_unlock(&watch.lock);
   return found;
}

/* Returns false if no queue is watched. */
static bool
take_turn(const struct context *context)
{
   struct queue *queue = next_watched(context);
   if (!queue)
      return false;

   const bool alone = p_atomic_read(&watch.num_queues) <= 1;
   if (!queue_wait_fence(queue, NULL, alone ? TURN_ALONE_NS : TURN_SHARED_NS))
      os_time_sleep(10);

   event_run_due();
   object_unref(&queue->base);
   return true;
}

void
wait_poll_watched(struct context *context)
{
   for (unsigned turns = p_atomic_read(&watch.num_queues); turns > 0; turns--) {
      struct queue *queue = next_watched(context);
      if (!queue)
         return;
      queue_poll(queue, false);
      object_unref(&queue->base);
   }
}

void
wait_drain_watched(struct context *context)
{
   while (take_turn(context))
      ;
}

cl_int
event_poll(struct event *event)
{
   if (!event_is_finished(event)) {
      wait_poll_watched(event->base.context);
      if (event->queue)
         queue_poll(event->queue, true);
   }

   /* A callback that polls may be waiting for the effect of the next callback. */
   if (event_status(event) == CL_QUEUED || (!event->queue && !event_is_finished(event)))
      event_run_callbacks();
   return event_status(event);
}

/* For an event that has no fence of its own to wait for. */
static void
wait_through_link(struct event *event)
{
   struct soft_event wait = {
      .event.status = CL_QUEUED,
      .kind = SOFT_EVENT_WAIT,
      .link.status = CL_COMPLETE,
   };
   event_chain(event, &wait.event, &wait.link);

   for (;;) {
      const uint32_t seen = p_atomic_read(&watch.changed.count);

      event_run_due();
      if (!event_is_finished(&wait.event))
         event_run_callbacks();
      if (event_is_finished(&wait.event))
         return;

      if (!take_turn(event->base.context))
         signal_sleep(&watch.changed, seen);
   }
}

cl_int
event_wait(struct event *event)
{
   while (!event_is_finished(event)) {
      /* Others' work must not stand still for as long as we wait for our own. */
      const bool direct = event->queue && !p_atomic_read(&watch.num_queues);
      const bool waited =
         direct && queue_wait_fence(event->queue, hard_event(event), OS_TIMEOUT_INFINITE);

      event_run_due();
      if (!waited && !event_is_finished(event))
         wait_through_link(event);
   }
   return event_status(event);
}

static bool
waiter_has_work(void)
{
   return p_atomic_read(&waiter.num_callbacks) && !p_atomic_read(&waiter.exiting);
}

static int
waiter_main(void *data)
{
   u_thread_setname("trefoil-fences");

   for (;;) {
      const uint32_t seen = p_atomic_read(&waiter.work.count);

      p_atomic_inc(&waiter.busy);
      while (waiter_has_work() && take_turn(NULL))
         ;
      p_atomic_dec(&waiter.busy);
      signal_sleep(&waiter.work, seen);
   }
   return 0;
}

/* Gets the waiter out of the drivers before their own exit handlers run. It may be stuck in the
 * application's callback, so there is no joining it.
 */
static void
waiter_stop(void)
{
   p_atomic_inc(&waiter.exiting);

   const int64_t deadline = os_time_get_nano() + EXIT_PATIENCE_NS;
   while (p_atomic_read(&waiter.busy) && os_time_get_nano() < deadline)
      os_time_sleep(100);
}

static void
waiter_start(void)
{
   thrd_t thread;

   /* If this fails, calls still run the callbacks, and the next check tries again. */
   if (u_thread_create(&thread, waiter_main, NULL) != thrd_success) {
      p_atomic_set(&waiter.started, 0);
      return;
   }
   thrd_detach(thread);
   atexit(waiter_stop);
}

void
wait_count_callback(int change)
{
   p_atomic_add(&waiter.num_callbacks, change);
}

void
wait_check_waiter(void)
{
   if (!p_atomic_read(&watch.num_queues) || !waiter_has_work())
      return;

   if (!p_atomic_xchg(&waiter.started, 1))
      waiter_start();
   signal_raise(&waiter.work);
}
