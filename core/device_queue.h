/* SPDX-License-Identifier: MIT */

/* Queues that kernels enqueue to. They hold nothing: device_work.c runs a launch's children as
 * part of that launch. Each is a struct queue with no channel, and of another object type, so that
 * calls for host queues refuse it.
 */

#ifndef TREFOIL_CORE_DEVICE_QUEUE_H
#define TREFOIL_CORE_DEVICE_QUEUE_H

#include "core/queue.h"
#include "util/device_work.h"

#define DEVICE_QUEUE_PREFERRED_SIZE (1 << 20)
#define DEVICE_QUEUE_MAX_SIZE       DEVICE_WORK_LOG_SIZE
#define DEVICE_QUEUE_MAX_COUNT      64

static inline struct queue *
device_queue_from_handle(cl_command_queue handle)
{
   return object_is(handle, OBJECT_DEVICE_QUEUE) ? (struct queue *)handle : NULL;
}

/* Asked for a default queue, it retains the one that exists. Returns NULL when out of memory. */
struct queue *device_queue_create(const struct queue *description, struct context *context);

/* The result is good only as a handle. */
struct queue *device_queue_get_default(struct context *context, const struct device *device);

void device_queue_make_default(struct queue *queue);

#endif
