/* SPDX-License-Identifier: MIT */

/* The cost of launching kernels. */

#include <pthread.h>

#include "overhead.h"

#define THREAD_DEPTH 10

static void
stream(struct lane *lane, unsigned n, unsigned depth)
{
   for (unsigned i = 1; i <= n; i++) {
      lane_count(lane, NULL, NULL);
      if (i % depth == 0 || i == n)
         CHECK(clFinish(lane->queue));
   }
}

static double
launch_finish(struct rig *rig, unsigned n)
{
   double start = now();
   stream(&rig->lanes[0], n, 1);
   return now() - start;
}

static double
launch_stream(struct rig *rig, unsigned n)
{
   double start = now();
   stream(&rig->lanes[0], n, STREAM_DEPTH);
   return now() - start;
}

static double
launch_set_args(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];
   double start = now();

   for (unsigned i = 1; i <= n; i++) {
      lane_set_scramble(lane, i);
      enqueue_item(lane->queue, lane->scramble, NULL, NULL);
      if (i % STREAM_DEPTH == 0 || i == n)
         CHECK(clFinish(lane->queue));
   }
   return now() - start;
}

struct share {
   struct lane *lane;
   unsigned n;
};

static void *
run_share(void *data)
{
   /* Work on a copy, so that the threads write to no common cache line. */
   struct share *share = data;
   struct lane lane = *share->lane;

   stream(&lane, share->n, THREAD_DEPTH);
   *share->lane = lane;
   return NULL;
}

static double
two_threads(struct rig *rig, unsigned n)
{
   struct share mine = {&rig->lanes[0], n}, other = {&rig->lanes[1], n};
   pthread_t thread;
   double start = now();

   if (pthread_create(&thread, NULL, run_share, &other))
      fail("cannot start a thread");
   run_share(&mine);
   pthread_join(thread, NULL);
   return now() - start;
}

const struct overhead_case launch_cases[] = {
   {.name = "launch_finish", .run = launch_finish},
   {.name = "launch_stream", .run = launch_stream},
   {.name = "launch_set_args", .run = launch_set_args},
   {.name = "two_threads", .run = two_threads},
   {0},
};
