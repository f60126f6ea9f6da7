/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_WAIT_H
#define TREFOIL_CORE_WAIT_H

#include "core/queue.h"

/* With no worker, work moves on only while some thread is in a call. A queue whose flushed work
 * holds up something else is on the watch list. Threads that wait or poll look after the fences of
 * the watched queues in their context, so nobody has to walk the graph. While a callback is
 * outstanding the fence waiter does the same for all contexts, since the application may only sleep.
 */

/* Blocks until the event has finished. Returns its status. */
cl_int event_wait(struct event *event);

/* Makes what progress it can without blocking. Returns the event's status. */
cl_int event_poll(struct event *event);

/* Retires what has finished in the context's watched queues, or in all if it is NULL. */
void wait_poll_watched(struct context *context);

/* Waits for all that the context's watched queues have given to their devices. */
void wait_drain_watched(struct context *context);

/* With the queue's lock held. */
void wait_set_watched(struct queue *queue, bool watched);

/* A wait has been triggered, or there is a new fence to look after. */
void wait_wake_sleepers(void);

/* Counts the callbacks on commands that have yet to run. */
void wait_count_callback(int change);

/* Starts or wakes the fence waiter if it has work. */
void wait_check_waiter(void);

#endif
