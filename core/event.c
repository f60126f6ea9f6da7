/* SPDX-License-Identifier: MIT */

#include "core/event.h"

#include <stdlib.h>

#include "core/context.h"
#include "core/queue.h"
#include "core/wait.h"

struct event_fifo {
   struct event *first, *last;
};

/* What the calling thread has to do before it returns to the application. */
static __THREAD_INITIAL_EXEC struct {
   struct event_link *first_link, *last_link;
   struct event_fifo finished;
   struct event_fifo callbacks;
   bool in_callback;
} due;

static void
fifo_push(struct event_fifo *fifo, struct event *event)
{
   event->next_due = NULL;
   if (fifo->first)
      fifo->last->next_due = event;
   else
      fifo->first = event;
   fifo->last = event;
}

static struct event *
fifo_pop(struct event_fifo *fifo)
{
   struct event *event = fifo->first;
   fifo->first = event->next_due;
   return event;
}

static void
link_make_due(struct event_link *link, cl_int source_status)
{
   if (source_status < 0 && !link->order_only)
      link->status = source_status;

   link->next = NULL;
   if (due.first_link)
      due.last_link->next = link;
   else
      due.first_link = link;
   due.last_link = link;
}

static bool
link_is_due(const struct event_link *link, struct event *source)
{
   /* A barrier that has failed still keeps its place in the queue. */
   if (link->order_only)
      return hard_event(source)->stage > COMMAND_ISSUING;
   return source->status <= link->status;
}

void
event_publish(struct event *event, cl_int status)
{
   if (status < event->status && event->status > CL_COMPLETE)
      p_atomic_set(&event->status, status);

   struct event_link *oldest = NULL;
   for (struct event_link **place = &event->links; *place;) {
      struct event_link *link = *place;
      if (link_is_due(link, event)) {
         *place = link->next;
         link->next = oldest;
         oldest = link;
      } else {
         place = &link->next;
      }
   }

   while (oldest) {
      struct event_link *link = oldest;
      oldest = link->next;

      /* Under the lock that we hold, the successor can join the same batch. */
      if (event->status >= 0 && event->queue && link->target->queue == event->queue &&
          queue_trigger_locked(hard_event(link->target)))
         continue;
      link_make_due(link, event->status);
   }
}

void
event_chain(struct event *a, struct event *b, struct event_link *link)
{
   link->target = b;
   object_ref(&b->base);

   simple_mtx_lock(a->lock);
   if (link_is_due(link, a)) {
      link_make_due(link, a->status);
      simple_mtx_unlock(a->lock);
      return;
   }

   link->next = a->links;
   a->links = link;
   if (a->queue && link->status < CL_SUBMITTED)
      queue_watch_and_unlock(hard_event(a));
   else
      simple_mtx_unlock(a->lock);
}

/* Takes over the link's reference. */
static void
soft_event_fire(struct soft_event *soft, cl_int status)
{
   if (soft->kind == SOFT_EVENT_CALLBACK) {
      soft->event.status = status;
      fifo_push(&due.callbacks, &soft->event);
   } else {
      /* The waiter's stack holds the event, which may be gone after this store. */
      p_atomic_set(&soft->event.status, status);
      wait_wake_sleepers();
   }
}

void
event_trigger(struct event *event)
{
   if (event->queue) {
      queue_trigger(hard_event(event));
      object_unref(&event->base);
   } else {
      struct soft_event *soft = (struct soft_event *)event;
      soft_event_fire(soft, soft->link.status);
   }
}

void
event_abort(struct event *event, cl_int error)
{
   if (event->queue) {
      queue_abort(hard_event(event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
      object_unref(&event->base);
   } else {
      soft_event_fire((struct soft_event *)event, error);
   }
}

static void
run_callback(struct soft_event *soft)
{
   const char *call = current_call;
   const bool nested = due.in_callback;

   due.in_callback = true;
   soft->callback(event_to_handle(soft->source), soft->event.status, soft->user_data);
   due.in_callback = nested;
   current_call = call;

   if (soft->source->queue)
      wait_count_callback(-1);
   object_unref(&soft->source->base);
   free(soft);
}

/* The graph comes first, so that a slow callback holds up nothing but other callbacks. */
static void
run_due(bool callbacks)
{
   for (;;) {
      if (due.first_link) {
         struct event_link *link = due.first_link;
         due.first_link = link->next;
         if (link->status < 0)
            event_abort(link->target, link->status);
         else
            event_trigger(link->target);
      } else if (due.finished.first) {
         hard_event_clean_up(hard_event(fifo_pop(&due.finished)));
      } else if (callbacks && due.callbacks.first) {
         run_callback((struct soft_event *)fifo_pop(&due.callbacks));
      } else {
         return;
      }
   }
}

void
event_run_due(void)
{
   run_due(!due.in_callback);
}

void
event_run_callbacks(void)
{
   run_due(true);
}

void
hard_event_clean_up_later(struct hard_event *command)
{
   fifo_push(&due.finished, &command->event);
}

bool
event_add_callback(struct event *event, cl_int status, event_callback_func callback,
                   void *user_data)
{
   struct soft_event *soft = malloc(sizeof(*soft));
   if (!soft)
      return false;

   *soft = (struct soft_event){
      .kind = SOFT_EVENT_CALLBACK,
      .source = event,
      .link.status = status,
      .callback = callback,
      .user_data = user_data,
   };
   object_ref(&event->base);

   /* Retiring here what has already finished may save starting the fence waiter. */
   if (event->queue) {
      if (!event_is_finished(event))
         queue_poll(event->queue, false);
      wait_count_callback(1);
   }

   event_chain(event, &soft->event, &soft->link);
   event_run_due();
   wait_check_waiter();
   return true;
}

static void
user_event_destroy(struct object *object)
{
   struct event *event = (struct event *)object;
   struct context *context = object->context;

   /* Nobody can set it now, and whatever waits for it would wait for ever. */
   if (event->links) {
      event_publish(event, CL_INVALID_EVENT);
      event_run_due();
   }

   free(event);
   object_unref(&context->base);
}

struct event *
user_event_create(struct context *context)
{
   struct soft_event *soft = calloc(1, sizeof(*soft));
   if (!soft)
      return NULL;

   object_init(&soft->event.base, OBJECT_EVENT, context, user_event_destroy);
   object_ref(&context->base);
   soft->event.lock = &context->event_lock;
   soft->event.type = CL_COMMAND_USER;
   soft->event.status = CL_SUBMITTED;
   soft->kind = SOFT_EVENT_USER;
   return &soft->event;
}

bool
user_event_set_status(struct event *event, cl_int status)
{
   simple_mtx_lock(event->lock);
   const bool first = event->status > CL_COMPLETE;
   if (first)
      event_publish(event, status);
   simple_mtx_unlock(event->lock);

   event_run_due();
   return first;
}
