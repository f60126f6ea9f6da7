/* SPDX-License-Identifier: MIT */

#include "core/timestamp.h"

#include <stdlib.h>

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "util/os_time.h"

#include "core/channel.h"
#include "core/device.h"

/* Clocks drift by some microseconds a second. */
#define CALIBRATION_LIFETIME_NS 100000000

struct query_pair {
   struct channel_job recycle;
   struct query_pair *next_spare;
   struct pipe_query *start, *end;

   /* What the device's clock read when the command was submitted, by the calibration. */
   uint64_t device_submit;
};

static void
query_pair_recycle(struct channel *channel, struct channel_job *job)
{
   struct query_pair *pair = container_of(job, struct query_pair, recycle);

   pair->next_spare = channel->clock.spare_queries;
   channel->clock.spare_queries = pair;
}

static struct query_pair *
query_pair_get(struct channel *channel)
{
   struct pipe_context *pipe = channel->pipe;
   struct query_pair *pair = channel->clock.spare_queries;
   if (pair) {
      channel->clock.spare_queries = pair->next_spare;
      return pair;
   }

   pair = calloc(1, sizeof(*pair));
   if (!pair)
      return NULL;

   pair->recycle.run = query_pair_recycle;
   pair->start = pipe->create_query(pipe, PIPE_QUERY_TIMESTAMP, 0);
   pair->end = pair->start ? pipe->create_query(pipe, PIPE_QUERY_TIMESTAMP, 0) : NULL;
   if (pair->end)
      return pair;

   if (pair->start)
      pipe->destroy_query(pipe, pair->start);
   free(pair);
   return NULL;
}

static bool
device_needs_queries(const struct device *device)
{
   return device->caps.completion != SCREEN_COMPLETES_IN_CALL &&
          device->screen->caps.query_timestamp && device->screen->get_timestamp;
}

/* Only between idle moments, so that commands in flight together keep their order. */
static void
calibrate(struct channel *channel, bool idle)
{
   struct channel_clock *clock = &channel->clock;
   struct pipe_screen *screen = channel->device->screen;
   const uint64_t before = os_time_get_nano();

   if (clock->host && (!idle || before - clock->host < CALIBRATION_LIFETIME_NS))
      return;

   clock->device = screen->get_timestamp(screen);
   clock->host = before + (os_time_get_nano() - before) / 2;
}

static void
start_queries(struct timestamps *times, struct channel *channel)
{
   times->queries = query_pair_get(channel);
   if (times->queries)
      times->queries->device_submit = channel->clock.device + (times->submit - channel->clock.host);
}

void
timestamps_begin(struct timestamps *times, struct channel *channel, bool idle)
{
   const bool needs_queries = device_needs_queries(channel->device);
   if (needs_queries)
      calibrate(channel, idle);

   times->submit = os_time_get_nano();
   times->start = times->submit;

   if (needs_queries)
      start_queries(times, channel);
   if (times->queries)
      channel->pipe->end_query(channel->pipe, times->queries->start);
}

void
timestamps_end(struct timestamps *times, struct channel *channel)
{
   times->start = MAX2(times->start, channel->clock.compiled);
   if (times->queries)
      channel->pipe->end_query(channel->pipe, times->queries->end);
}

void
timestamps_retire(struct timestamps *times, struct channel *channel, bool in_call)
{
   times->end = os_time_get_nano();

   /* Reading these waits for nothing, and spares a later reader the channel. */
   if (in_call)
      timestamps_resolve(times, channel);
}

/* Turns a reading of the device's clock into the time since the command was submitted. */
static int64_t
since_submit(const struct pipe_screen *screen, const struct query_pair *pair, uint64_t reading)
{
   int64_t elapsed = (int64_t)(reading - pair->device_submit);

   /* A narrow counter may have wrapped, perhaps often, since it was calibrated. */
   const unsigned bits = screen->caps.query_timestamp_bits;
   if (bits > 0 && bits < 56) {
      const int64_t period = (int64_t)MAX2(screen->caps.timer_resolution, 1) << bits;
      const int64_t calibration_error = period / 16;

      elapsed = (elapsed + calibration_error) % period;
      elapsed += (elapsed < 0 ? period : 0) - calibration_error;
   }
   return elapsed;
}

void
timestamps_resolve(struct timestamps *times, struct channel *channel)
{
   struct pipe_context *pipe = channel->pipe;
   struct query_pair *pair = times->queries;
   if (!pair)
      return;

   union pipe_query_result start, end;
   if (pipe->get_query_result(pipe, pair->start, true, &start) &&
       pipe->get_query_result(pipe, pair->end, true, &end)) {
      const int64_t limit = (int64_t)(times->end - times->submit);
      const int64_t to = since_submit(pipe->screen, pair, end.u64);
      int64_t from = since_submit(pipe->screen, pair, start.u64);

      if (times->start > times->submit)
         from = MAX2(from, (int64_t)(times->start - times->submit));

      /* The duration is exact but the calibration is not, so move it into the host's bounds. */
      const int64_t duration = CLAMP(to - from, 0, limit);
      times->start = times->submit + CLAMP(from, 0, limit - duration);
      times->end = times->start + duration;
   }

   query_pair_recycle(channel, &pair->recycle);
   p_atomic_set(&times->queries, NULL);
}

void
timestamps_fini(struct timestamps *times, struct channel *channel)
{
   if (times->queries)
      channel_defer(channel, &times->queries->recycle);
}
