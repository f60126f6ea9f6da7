/* SPDX-License-Identifier: MIT */

/* The cost of events: dependencies, callbacks and profiling. */

#include <pthread.h>
#include <time.h>

#include "overhead.h"

#define BURST            100
#define CALLBACK_TIMEOUT 10

/* Each launch waits for the one before; they take turns on the queues. */
static double
chain(struct rig *rig, unsigned n, unsigned num_queues)
{
   struct lane *lane = &rig->lanes[0];
   cl_event last = NULL;
   double start = now();

   for (unsigned i = 1; i <= n; i++) {
      cl_command_queue queue = rig->lanes[i % num_queues].queue;
      cl_event event;

      if (num_queues == 1) {
         lane_count(lane, last, &event);
      } else {
         lane_set_scramble(lane, i);
         enqueue_item(queue, lane->scramble, last, &event);
         /* Required before another queue may wait for the event. */
         CHECK(clFlush(queue));
      }

      if (last)
         CHECK(clReleaseEvent(last));
      last = event;
      if (i % STREAM_DEPTH == 0 || i == n)
         CHECK(clWaitForEvents(1, &last));
   }
   CHECK(clReleaseEvent(last));
   return now() - start;
}

static double
event_chain(struct rig *rig, unsigned n)
{
   return chain(rig, n, 1);
}

static double
queue_ping_pong(struct rig *rig, unsigned n)
{
   return chain(rig, n, 2);
}

static cl_int
event_status(cl_event event)
{
   cl_int status;
   CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL));
   return status;
}

static double
user_event_gate(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];
   double start = now();

   for (unsigned done = 0; done < n; done += BURST) {
      cl_int error;
      cl_event first, gate = clCreateUserEvent(rig->dev.context, &error);
      if (error)
         fail("error %d from clCreateUserEvent", error);

      lane_count(lane, gate, &first);
      for (unsigned i = 1; i < BURST && done + i < n; i++)
         lane_count(lane, NULL, NULL);
      if (event_status(first) <= CL_RUNNING)
         fail("a command started before its user event was set");

      CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
      CHECK(clFinish(lane->queue));
      CHECK(clReleaseEvent(first));
      CHECK(clReleaseEvent(gate));
   }
   return now() - start;
}

static struct {
   pthread_mutex_t lock;
   pthread_cond_t changed;
   bool called;
   cl_int status;
   double time;
} notice = {
   .lock = PTHREAD_MUTEX_INITIALIZER,
   .changed = PTHREAD_COND_INITIALIZER,
};

static void CL_CALLBACK
on_complete(cl_event event, cl_int status, void *data)
{
   double time = now();
   (void)event;
   (void)data;

   pthread_mutex_lock(&notice.lock);
   notice.called = true;
   notice.status = status;
   notice.time = time;
   pthread_cond_signal(&notice.changed);
   pthread_mutex_unlock(&notice.lock);
}

/* Sleeps rather than spins, to leave every core to the implementation. */
static double
await_callback(void)
{
   struct timespec limit;
   clock_gettime(CLOCK_REALTIME, &limit);
   limit.tv_sec += CALLBACK_TIMEOUT;

   pthread_mutex_lock(&notice.lock);
   while (!notice.called) {
      if (pthread_cond_timedwait(&notice.changed, &notice.lock, &limit))
         fail("no callback after clFlush");
   }
   if (notice.status != CL_COMPLETE)
      fail("callback with status %d", notice.status);
   notice.called = false;
   double time = notice.time;
   pthread_mutex_unlock(&notice.lock);
   return time;
}

/* The clock starts at the enqueue, because an implementation is free to run
 * the command, and the callback, before clFlush is even called.
 */
static double
flush_callback(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];
   double total = 0;

   for (unsigned i = 0; i < n; i++) {
      cl_event event;
      double start = now();

      lane_count(lane, NULL, &event);
      CHECK(clSetEventCallback(event, CL_COMPLETE, on_complete, NULL));
      CHECK(clFlush(lane->queue));
      total += await_callback() - start;
      CHECK(clReleaseEvent(event));
   }
   CHECK(clFinish(lane->queue));
   return total;
}

static void
use_profiling_queue(struct rig *rig)
{
   CHECK(clReleaseCommandQueue(rig->lanes[1].queue));
   rig->lanes[1].queue = make_queue(&rig->dev, CL_QUEUE_PROFILING_ENABLE);
}

static void
read_timestamps(cl_event event)
{
   static const cl_profiling_info stages[] = {
      CL_PROFILING_COMMAND_QUEUED,
      CL_PROFILING_COMMAND_SUBMIT,
      CL_PROFILING_COMMAND_START,
      CL_PROFILING_COMMAND_END,
   };
   cl_ulong previous = 0;

   for (unsigned i = 0; i < ARRAY_SIZE(stages); i++) {
      cl_ulong stamp;
      CHECK(clGetEventProfilingInfo(event, stages[i], sizeof(stamp), &stamp, NULL));
      if (stamp < previous)
         fail("timestamp %u precedes timestamp %u", i, i - 1);
      previous = stamp;
   }
   if (!previous)
      fail("all timestamps are zero");
}

static double
launch_profiled(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[1];
   double start = now();

   for (unsigned done = 0; done < n; done += BURST) {
      unsigned count = n - done < BURST ? n - done : BURST;
      cl_event events[BURST];

      for (unsigned i = 0; i < count; i++)
         lane_count(lane, NULL, &events[i]);
      CHECK(clFinish(lane->queue));

      for (unsigned i = 0; i < count; i++) {
         read_timestamps(events[i]);
         CHECK(clReleaseEvent(events[i]));
      }
   }
   return now() - start;
}

const struct overhead_case event_cases[] = {
   {.name = "event_chain", .run = event_chain},
   {.name = "queue_ping_pong", .run = queue_ping_pong},
   {.name = "user_event_gate", .run = user_event_gate},
   {.name = "flush_callback", .run = flush_callback},
   {.name = "launch_profiled", .run = launch_profiled, .prepare = use_profiling_queue},
   {0},
};
