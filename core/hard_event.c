/* SPDX-License-Identifier: MIT */

/* A command's memory: its queue's pools, and the end of its life. */

#include <stdlib.h>

#include "util/u_math.h"

#include "core/event.h"
#include "core/queue.h"

#define SMALLEST_CLASS_LOG2 6

/* Enough for a few batches in flight; more would only keep the memory of a burst. */
#define MAX_POOLED 4096

static size_t
class_capacity(unsigned size_class)
{
   return (size_t)1 << (SMALLEST_CLASS_LOG2 + size_class);
}

static unsigned
class_for_size(size_t size)
{
   const unsigned log2 = util_logbase2_ceil64(MAX2(size, class_capacity(0)));
   return MIN2(log2 - SMALLEST_CLASS_LOG2, QUEUE_POOL_CLASSES);
}

static struct hard_event *
pool_take(struct queue *queue, unsigned size_class, size_t size)
{
   if (size_class == QUEUE_POOL_CLASSES)
      return malloc(sizeof(struct hard_event) + size);

   simple_mtx_lock(&queue->lock);
   struct event *event = queue->pools[size_class];
   if (event) {
      queue->pools[size_class] = event->next_due;
      queue->num_pooled--;
   }
   simple_mtx_unlock(&queue->lock);

   return event ? hard_event(event)
                : malloc(sizeof(struct hard_event) + class_capacity(size_class));
}

static void
pool_give(struct queue *queue, struct hard_event *command)
{
   simple_mtx_lock(&queue->lock);
   const bool keep = command->size_class < QUEUE_POOL_CLASSES && queue->num_pooled < MAX_POOLED;
   if (keep) {
      command->event.next_due = queue->pools[command->size_class];
      queue->pools[command->size_class] = &command->event;
      queue->num_pooled++;
   }
   simple_mtx_unlock(&queue->lock);

   if (!keep)
      free(command);
}

void
queue_free_pools(struct queue *queue)
{
   for (unsigned i = 0; i < QUEUE_POOL_CLASSES; i++) {
      while (queue->pools[i]) {
         struct event *event = queue->pools[i];
         queue->pools[i] = event->next_due;
         free(event);
      }
   }
}

static void
hard_event_destroy(struct object *object)
{
   struct hard_event *command = (struct hard_event *)object;
   struct queue *queue = command->event.queue;

   if (command->profiled)
      timestamps_fini(&command->times, queue->channel);
   if (command->waits != command->inline_waits)
      free(command->waits);

   pool_give(queue, command);
   object_unref(&queue->base);
}

struct hard_event *
hard_event_create(struct queue *queue, cl_command_type type, const struct command_ops *ops,
                  size_t payload_size, unsigned max_held)
{
   const size_t held_offset = ALIGN_POT(payload_size, sizeof(void *));
   const size_t size = held_offset + max_held * sizeof(struct object *);
   const unsigned size_class = class_for_size(size);

   struct hard_event *command = pool_take(queue, size_class, size);
   if (!command)
      return NULL;

   struct event *event = &command->event;
   object_init(&event->base, OBJECT_EVENT, queue->base.context, hard_event_destroy);
   object_ref(&queue->base);
   event->lock = &queue->lock;
   event->queue = queue;
   event->type = type;
   event->status = CL_QUEUED;
   event->links = NULL;

   /* Field by field, since clearing the whole struct would show in the cost of a launch. */
   command->ops = ops;
   command->flags = 0;
   command->name = NULL;
   command->held = (struct object **)(command->payload + held_offset);
   command->num_held = 0;
   command->max_held = max_held;
   command->stage = COMMAND_NEW;
   command->ready_link.next = NULL;
   command->fence = NULL;
   command->waits = command->inline_waits;
   command->size_class = size_class;
   command->driver_error = CL_SUCCESS;
   command->profiled = false;
   command->watched = false;
   return command;
}

void
hard_event_clean_up(struct hard_event *command)
{
   if (command->ops->destroy)
      command->ops->destroy(command->payload);
   for (unsigned i = 0; i < command->num_held; i++)
      object_unref(command->held[i]);
   object_unref(&command->event.base);
}

void
hard_event_discard(struct hard_event *command)
{
   assert(command->stage == COMMAND_NEW);
   hard_event_clean_up(command);
}
