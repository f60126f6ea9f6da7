/* SPDX-License-Identifier: MIT */

#include "core/channel.h"

#include <stdio.h>
#include <stdlib.h>

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "util/float_state.h"
#include "util/os_time.h"
#include "util/u_debug.h"

#include "core/device.h"

/* A fence may never signal after a reset, so a wait is cut into pieces this long. */
#define RESET_CHECK_NS 200000000

/* Waking a thread by a GPU's interrupt takes longer than a short kernel, so fresh work is polled. */
#define POLL_AFTER_FLUSH_NS 2000000

static struct channel *
take_idle_channel(struct device *device)
{
   struct device *root = device->root;
   struct channel *found = NULL;

   simple_mtx_lock(&root->channel_lock);
   list_for_each_entry (struct channel, channel, &root->idle_channels, idle_link) {
      if (channel->first_unit == device->first_unit &&
          channel->num_units == device->limits.compute_units) {
         list_del(&channel->idle_link);
         found = channel;
         break;
      }
   }
   simple_mtx_unlock(&root->channel_lock);
   return found;
}

static struct pipe_context *
create_pipe_context(const struct device *device)
{
   struct pipe_screen *screen = device->screen;

   if (device->parent) {
      return device->caps.create_partial_context(screen, device->first_unit,
                                                 device->limits.compute_units);
   }

   /* Without the second flag some drivers end the process on a reset. */
   return screen->context_create(
      screen, NULL,
      PIPE_CONTEXT_COMPUTE_ONLY | PIPE_CONTEXT_LOSE_CONTEXT_ON_RESET | PIPE_CONTEXT_NO_LOD_BIAS);
}

PRINTFLIKE(4, 0)
static void
hear_driver(void *data, unsigned *id, enum util_debug_type type, const char *format, va_list args)
{
   struct channel *channel = data;

   if (channel->error)
      return;
   if (type == UTIL_DEBUG_TYPE_ERROR)
      channel->error = CL_OUT_OF_RESOURCES;
   else if (type == UTIL_DEBUG_TYPE_OUT_OF_MEMORY)
      channel->error = CL_OUT_OF_HOST_MEMORY;
   else if (type == UTIL_DEBUG_TYPE_SHADER_INFO)
      channel->clock.compiled = os_time_get_nano();
   vsnprintf(channel->message, sizeof(channel->message), format, args);
}

struct channel *
channel_acquire(struct device *device)
{
   struct channel *channel = take_idle_channel(device);
   if (channel) {
      channel_run_jobs(channel);
      return channel;
   }

   channel = calloc(1, sizeof(*channel));
   if (!channel)
      return NULL;

   struct float_state callers_state;
   float_state_enter(&callers_state);
   channel->pipe = create_pipe_context(device);
   float_state_leave(&callers_state);
   if (!channel->pipe) {
      free(channel);
      return NULL;
   }

   if (device->caps.reports_launches) {
      const struct util_debug_callback callback = {.debug_message = hear_driver, .data = channel};
      channel->pipe->set_debug_callback(channel->pipe, &callback);
   }

   channel->device = device->root;
   channel->first_unit = device->first_unit;
   channel->num_units = device->limits.compute_units;
   return channel;
}

void
channel_release(struct channel *channel)
{
   struct device *root = channel->device;

   channel_run_jobs(channel);

   /* Others may still point to a lost channel, so it stays, but matches no device again. */
   if (channel->lost)
      channel->num_units = 0;

   simple_mtx_lock(&root->channel_lock);
   list_add(&channel->idle_link, &root->idle_channels);
   simple_mtx_unlock(&root->channel_lock);
}

bool
channel_is_lost(struct channel *channel)
{
   struct pipe_context *pipe = channel->pipe;

   if (!channel->lost && pipe->get_device_reset_status)
      channel->lost = pipe->get_device_reset_status(pipe) != PIPE_NO_RESET;
   return channel->lost;
}

struct pipe_fence_handle *
channel_flush(struct channel *channel)
{
   struct pipe_fence_handle *fence = NULL;

   channel->pipe->flush(channel->pipe, &fence, 0);
   if (channel->device->screen->caps.accelerated > 0)
      p_atomic_set(&channel->poll_until, os_time_get_nano() + POLL_AFTER_FLUSH_NS);
   return fence;
}

void
channel_release_fence(struct channel *channel, struct pipe_fence_handle **fence)
{
   struct pipe_screen *screen = channel->device->screen;

   if (*fence)
      screen->fence_reference(screen, fence, NULL);
}

bool
channel_wait_fence(struct channel *channel, struct pipe_fence_handle *fence, uint64_t timeout_ns)
{
   struct pipe_screen *screen = channel->device->screen;
   const int64_t poll_until = p_atomic_read(&channel->poll_until);

   timeout_ns = MIN2(timeout_ns, RESET_CHECK_NS);
   if (poll_until) {
      const int64_t deadline = os_time_get_nano() + (int64_t)timeout_ns;

      for (int64_t now; (now = os_time_get_nano()) < MIN2(poll_until, deadline);) {
         if (screen->fence_finish(screen, NULL, fence, 0))
            return true;
         timeout_ns = deadline - now;
      }
   }
   return screen->fence_finish(screen, NULL, fence, timeout_ns);
}

cl_int
channel_finish_fence(struct channel *channel, struct pipe_fence_handle *fence)
{
   while (fence && !channel_wait_fence(channel, fence, OS_TIMEOUT_INFINITE) &&
          !channel_is_lost(channel))
      ;
   return channel_is_lost(channel) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int
channel_finish(struct channel *channel)
{
   if (channel->device->caps.completion == SCREEN_COMPLETES_IN_CALL)
      return CL_SUCCESS;

   struct pipe_fence_handle *fence = channel_flush(channel);
   const cl_int error = channel_finish_fence(channel, fence);

   channel_release_fence(channel, &fence);
   return error;
}

void
channel_let_go(struct channel *channel)
{
   if (channel->device->caps.completion == SCREEN_COMPLETES_AFTER_FLUSH)
      channel->pipe->flush(channel->pipe, NULL, 0);
}

void
channel_defer(struct channel *channel, struct channel_job *job)
{
   struct channel_job *newest;
   do {
      newest = p_atomic_read(&channel->jobs);
      job->next = newest;
   } while (p_atomic_cmpxchg_ptr(&channel->jobs, newest, job) != newest);
}

void
channel_run_jobs(struct channel *channel)
{
   if (likely(!p_atomic_read(&channel->jobs)))
      return;

   struct channel_job *job = p_atomic_xchg(&channel->jobs, NULL);
   while (job) {
      struct channel_job *next = job->next;
      job->run(channel, job);
      job = next;
   }
}
