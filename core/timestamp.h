/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_TIMESTAMP_H
#define TREFOIL_CORE_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

struct channel;
struct query_pair;

/* A command's profiling times, in nanoseconds of the host's monotonic clock, which is also every
 * device's timer. The host stamps all of them. Where the device works asynchronously, `start` and
 * `end` are only bounds until timestamps_resolve() has read the queries.
 */
struct timestamps {
   uint64_t queued, submit, start, end;
   struct query_pair *queries;
};

/* What a channel keeps for profiling. */
struct channel_clock {
   /* The two clocks, read together. */
   uint64_t host, device;
   struct query_pair *spare_queries;

   /* When the driver last finished compiling, which is no part of a kernel's running time. */
   uint64_t compiled;
};

/* The channel's owner calls these around a command. `idle` says that the device has nothing of
 * the channel's to do.
 */
void timestamps_begin(struct timestamps *times, struct channel *channel, bool idle);
void timestamps_end(struct timestamps *times, struct channel *channel);

/* The host has seen the command complete. `in_call` says that it was done when its issue hook
 * returned, so that the host's own times are exact.
 */
void timestamps_retire(struct timestamps *times, struct channel *channel, bool in_call);

/* Needs the channel's ownership if there are queries. */
void timestamps_resolve(struct timestamps *times, struct channel *channel);

/* From any thread: gives unread queries back. */
void timestamps_fini(struct timestamps *times, struct channel *channel);

#endif
