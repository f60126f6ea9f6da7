/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_CHANNEL_H
#define TREFOIL_CORE_CHANNEL_H

#include <CL/cl.h>

#include "util/list.h"

#include "core/timestamp.h"

struct channel;
struct device;
struct pipe_fence_handle;

/* Work that needs a particular pipe context, such as deleting one of its compute states. */
struct channel_job {
   struct channel_job *next;
   void (*run)(struct channel *channel, struct channel_job *job);
};

/* A pipe context and what we remember about it. One thread at a time owns a channel.
 *
 * A queue has one for its lifetime and then gives it back to the device, for the next queue.
 * Channels are never destroyed, so a pointer to one is a safe key for per-context state.
 */
struct channel {
   struct pipe_context *pipe;

   /* Always a root device. */
   struct device *device;

   /* For the owner's use, by core/launch and core/transfer. They start as NULL. */
   struct launch_state *launch;
   struct transfer_state *transfer;

   /* The staging memory of the copies in flight, and how many of those end in host memory. */
   size_t bounced_bytes;
   unsigned num_bounced_reads;

   /* The rest is private. */
   struct channel_job *jobs;
   struct channel_clock clock;
   int64_t poll_until;
   bool lost;

   /* What the driver has said about the command being issued: an error, or else a remark. */
   cl_int error;
   char message[256];
   struct list_head idle_link;
   unsigned first_unit, num_units;
};

/* Takes an idle channel or makes one. Returns NULL when out of memory. */
struct channel *channel_acquire(struct device *device);
void channel_release(struct channel *channel);

/* The caller gets the fence's reference. There may be no fence if the channel is idle. */
struct pipe_fence_handle *channel_flush(struct channel *channel);

/* Takes a NULL fence, and leaves one. */
void channel_release_fence(struct channel *channel, struct pipe_fence_handle **fence);

/* From any thread. Returns whether the fence has signalled, and may give up before the time-out. */
bool channel_wait_fence(struct channel *channel, struct pipe_fence_handle *fence,
                        uint64_t timeout_ns);

/* Waits until the fence, which may be NULL, has signalled or the device was reset. */
cl_int channel_finish_fence(struct channel *channel, struct pipe_fence_handle *fence);

/* Flushes, and waits until the device has done all that the channel was given. */
cl_int channel_finish(struct channel *channel);

/* For a channel whose work has finished: lets the driver free the resources that the work used. */
void channel_let_go(struct channel *channel);

/* Whether the device was reset, so that the channel's work is lost. */
bool channel_is_lost(struct channel *channel);

/* From any thread: has the job run by the channel's owner, before it next issues a command. */
void channel_defer(struct channel *channel, struct channel_job *job);
void channel_run_jobs(struct channel *channel);

#endif
