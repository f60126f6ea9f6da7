/* SPDX-License-Identifier: MIT */

#include "core/device_queue.h"

#include <stdlib.h>

#include "core/device.h"

/* The context lists its default queues, under its event lock, and does not keep them alive. */
static struct queue **
find_default(struct context *context, const struct device *device)
{
   struct queue **link = &context->default_device_queues;
   while (*link && (*link)->device != device)
      link = &(*link)->next_default;
   return link;
}

static void
put_default(struct queue **link, struct queue *queue)
{
   queue->next_default = *link ? (*link)->next_default : NULL;
   *link = queue;
}

static void
device_queue_destroy(struct object *object)
{
   struct queue *queue = (struct queue *)object;

   simple_mtx_lock(&object->context->event_lock);
   struct queue **link = find_default(object->context, queue->device);
   if (*link == queue)
      *link = queue->next_default;
   simple_mtx_unlock(&object->context->event_lock);

   object_unref(&queue->device->base);
   free(queue);
}

/* Fails if another thread has released the last reference, and is about to destroy the queue. */
static bool
try_retain(struct queue *queue)
{
   uint32_t seen = p_atomic_read(&queue->base.api_refs), expected;
   do {
      expected = seen;
   } while (seen && (seen = p_atomic_cmpxchg(&queue->base.api_refs, seen, seen + 1)) != expected);
   return seen;
}

static struct queue *
allocate(const struct queue *description, struct context *context)
{
   struct queue *queue = malloc(sizeof(*queue));
   if (queue) {
      *queue = *description;
      object_init(&queue->base, OBJECT_DEVICE_QUEUE, context, device_queue_destroy);
      object_ref(&queue->device->base);
   }
   return queue;
}

struct queue *
device_queue_create(const struct queue *description, struct context *context)
{
   if (!(description->properties & CL_QUEUE_ON_DEVICE_DEFAULT))
      return allocate(description, context);

   simple_mtx_lock(&context->event_lock);
   struct queue **link = find_default(context, description->device);
   struct queue *queue = *link && try_retain(*link) ? *link : allocate(description, context);
   if (queue)
      put_default(link, queue);
   simple_mtx_unlock(&context->event_lock);
   return queue;
}

struct queue *
device_queue_get_default(struct context *context, const struct device *device)
{
   simple_mtx_lock(&context->event_lock);
   struct queue *queue = *find_default(context, device);
   simple_mtx_unlock(&context->event_lock);
   return queue;
}

void
device_queue_make_default(struct queue *queue)
{
   struct context *context = queue->base.context;

   simple_mtx_lock(&context->event_lock);
   put_default(find_default(context, queue->device), queue);
   simple_mtx_unlock(&context->event_lock);
}
