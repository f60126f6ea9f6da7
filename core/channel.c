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

cl_int
channel_finish(struct channel *channel)
{
   struct pipe_screen *screen = channel->device->screen;
   struct pipe_fence_handle *fence = NULL;

   if (channel->device->caps.completion == SCREEN_COMPLETES_IN_CALL)
      return CL_SUCCESS;

   channel->pipe->flush(channel->pipe, &fence, 0);
   if (fence) {
      while (!screen->fence_finish(screen, NULL, fence, CHANNEL_RESET_CHECK_NS) &&
             !channel_is_lost(channel))
         ;
      screen->fence_reference(screen, &fence, NULL);
   }
   return channel_is_lost(channel) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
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
