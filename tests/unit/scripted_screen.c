/* SPDX-License-Identifier: MIT */

#include "scripted_screen.h"

#include <stdlib.h>
#include <string.h>

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "util/os_time.h"
#include "util/u_inlines.h"
#include "util/u_transfer.h"

#include "core/screen.h"
#include "cpu/cpu_public.h"
#include "util/compat.h"

#define MAX_FENCES (1 << 16)

struct script script;

struct pipe_fence_handle {
   uint32_t refs;
   unsigned number;
};

struct pipe_query {
   uint64_t time;
};

struct buffer {
   struct pipe_resource base;
   uint8_t data[];
};

void
script_signal_all(void)
{
   p_atomic_set(&script.signalled, p_atomic_read(&script.flushes));
}

static void
fence_reference(struct pipe_screen *screen, struct pipe_fence_handle **place,
                struct pipe_fence_handle *fence)
{
   if (fence)
      p_atomic_inc(&fence->refs);
   if (*place && p_atomic_dec_zero(&(*place)->refs))
      p_atomic_dec(&script.live_fences);
   *place = fence;
}

static bool
fence_finish(struct pipe_screen *screen, struct pipe_context *pipe, struct pipe_fence_handle *fence,
             uint64_t timeout)
{
   const int64_t deadline = os_time_get_absolute_timeout(timeout);

   if (timeout)
      p_atomic_inc(&script.blocking_waits);
   if (script.signal_at_once)
      return true;
   if (timeout && script.signal_on_wait && script.signalled < fence->number)
      script.signalled = fence->number;

   while (p_atomic_read(&script.signalled) < fence->number) {
      if (timeout != OS_TIMEOUT_INFINITE && os_time_get_nano() >= deadline)
         return false;
      os_time_sleep(100);
   }
   return true;
}

/* Gallium's flush cannot report a failure, so fences do not come from the heap. */
static void
flush(struct pipe_context *pipe, struct pipe_fence_handle **place, unsigned flags)
{
   static struct pipe_fence_handle fences[MAX_FENCES];

   if (place) {
      const unsigned number = p_atomic_inc_return(&script.flushes);
      struct pipe_fence_handle *fence = &fences[number % MAX_FENCES];

      fence->number = number;
      p_atomic_inc(&script.live_fences);
      fence_reference(pipe->screen, place, fence);
   }
}

static uint64_t
get_timestamp(struct pipe_screen *screen)
{
   const uint64_t time = os_time_get_nano() + script.clock_offset;
   return script.timestamp_bits ? time & BITFIELD64_MASK(script.timestamp_bits) : time;
}

static struct pipe_query *
create_query(struct pipe_context *pipe, unsigned type, unsigned index)
{
   return calloc(1, sizeof(struct pipe_query));
}

static void
destroy_query(struct pipe_context *pipe, struct pipe_query *query)
{
   free(query);
}

static bool
end_query(struct pipe_context *pipe, struct pipe_query *query)
{
   script.queries_written++;
   query->time = get_timestamp(pipe->screen);
   return true;
}

static bool
get_query_result(struct pipe_context *pipe, struct pipe_query *query, bool wait,
                 union pipe_query_result *result)
{
   script.queries_read++;
   result->u64 = query->time;
   return true;
}

static enum pipe_reset_status
get_device_reset_status(struct pipe_context *pipe)
{
   return p_atomic_read(&script.reset) ? PIPE_GUILTY_CONTEXT_RESET : PIPE_NO_RESET;
}

static uint8_t *
buffer_data(struct pipe_resource *resource)
{
   return ((struct buffer *)resource)->data;
}

static struct pipe_resource *
resource_create(struct pipe_screen *screen, const struct pipe_resource *template)
{
   struct buffer *buffer = calloc(1, sizeof(*buffer) + template->width0);
   if (!buffer)
      return NULL;

   buffer->base = *template;
   buffer->base.screen = screen;
   pipe_reference_init(&buffer->base.reference, 1);
   return &buffer->base;
}

static void
resource_destroy(struct pipe_screen *screen, struct pipe_resource *resource)
{
   free(resource);
}

static void *
buffer_map(struct pipe_context *pipe, struct pipe_resource *resource, unsigned level,
           unsigned usage, const struct pipe_box *box, struct pipe_transfer **transfer)
{
   *transfer = calloc(1, sizeof(**transfer));
   return *transfer ? buffer_data(resource) + box->x : NULL;
}

static void
buffer_unmap(struct pipe_context *pipe, struct pipe_transfer *transfer)
{
   free(transfer);
}

static void
buffer_subdata(struct pipe_context *pipe, struct pipe_resource *resource, unsigned usage,
               unsigned offset, unsigned size, const void *data)
{
   memcpy(buffer_data(resource) + offset, data, size);
}

static void
resource_copy_region(struct pipe_context *pipe, struct pipe_resource *dst, unsigned dst_level,
                     unsigned x, unsigned y, unsigned z, struct pipe_resource *src,
                     unsigned src_level, const struct pipe_box *box)
{
   memmove(buffer_data(dst) + x, buffer_data(src) + box->x, box->width);
}

static void
clear_buffer(struct pipe_context *pipe, struct pipe_resource *resource, unsigned offset,
             unsigned size, const void *value, int value_size)
{
   for (unsigned i = 0; i < size; i += value_size)
      memcpy(buffer_data(resource) + offset + i, value, value_size);
}

static void
memory_barrier(struct pipe_context *pipe, unsigned flags)
{
}

static struct pipe_context *
context_create(struct pipe_screen *screen, void *priv, unsigned flags)
{
   struct pipe_context *pipe = calloc(1, sizeof(*pipe));
   if (!pipe)
      return NULL;

   script.contexts++;
   pipe->screen = screen;
   pipe->flush = flush;
   pipe->get_device_reset_status = get_device_reset_status;
   pipe->buffer_map = buffer_map;
   pipe->buffer_unmap = buffer_unmap;
   pipe->buffer_subdata = buffer_subdata;
   pipe->resource_copy_region = resource_copy_region;
   pipe->clear_buffer = clear_buffer;
   pipe->memory_barrier = memory_barrier;
   if (!script.no_timestamp_queries) {
      pipe->create_query = create_query;
      pipe->destroy_query = destroy_query;
      pipe->end_query = end_query;
      pipe->get_query_result = get_query_result;
   }
   return pipe;
}

static const char *
get_name(struct pipe_screen *screen)
{
   return "scripted";
}

unsigned
screens_open(struct screen screens[MAX_SCREENS])
{
   static struct compat_screen scripted = {
      .base =
         {
            .get_name = get_name,
            .get_device_vendor = get_name,
            .context_create = context_create,
            .resource_create = resource_create,
            .resource_destroy = resource_destroy,
            .fence_reference = fence_reference,
            .fence_finish = fence_finish,
         },
      .caps.compute = {.address_bits = 64,
                       .max_global_size = 1 << 30,
                       .max_mem_alloc_size = 1 << 30},
   };
   struct pipe_screen *screen = &scripted.base;
   compat_screen_publish(&scripted);

   struct pipe_caps *caps = (struct pipe_caps *)&screen->caps;
   caps->compute = true;
   caps->int64 = true;
   caps->buffer_map_persistent_coherent = true;
   caps->query_timestamp = !script.no_timestamp_queries;
   caps->query_timestamp_bits = script.timestamp_bits;
   caps->timer_resolution = 1;
   screen->get_timestamp = script.no_timestamp_queries ? NULL : get_timestamp;

   screens[0] = (struct screen){screen, SCREEN_COMPLETES_AFTER_FLUSH};
   screens[1] = (struct screen){cpu_screen_create(), SCREEN_COMPLETES_EAGERLY,
                                .host_addresses = true, .reports_launches = true};
   return 2;
}
