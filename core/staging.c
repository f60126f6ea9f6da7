/* SPDX-License-Identifier: MIT */

#include "core/staging.h"

#include "util/u_inlines.h"

#include "core/channel.h"

/* Pooled sizes are the powers of two in this range. Larger buffers are made to measure. */
#define MIN_ORDER 12
#define MAX_ORDER 28

#define MAX_IDLE_BYTES ((size_t)1 << MAX_ORDER)

static struct pool {
   simple_mtx_t lock;

   /* A mapping belongs to a pipe context, and these outlive any queue. */
   struct channel *channel;

   struct staging *idle[MAX_ORDER + 1];
   size_t idle_bytes;
} pools[MAX_ROOT_DEVICES];

static struct staging *
staging_create(struct pool *pool, struct device *device, size_t size)
{
   if (!pool->channel)
      pool->channel = channel_acquire(device);
   if (!pool->channel || size > INT32_MAX)
      return NULL;

   struct staging *staging = calloc(1, sizeof(*staging));
   if (!staging)
      return NULL;

   const struct pipe_resource template = {
      .target = PIPE_BUFFER,
      .format = PIPE_FORMAT_R8_UNORM,
      .width0 = size,
      .height0 = 1,
      .depth0 = 1,
      .array_size = 1,
      .usage = PIPE_USAGE_STAGING,
      .flags = PIPE_RESOURCE_FLAG_MAP_PERSISTENT | PIPE_RESOURCE_FLAG_MAP_COHERENT,
   };
   staging->device = device;
   staging->resource = device->screen->resource_create(device->screen, &template);
   if (staging->resource) {
      staging->map = pipe_buffer_map(
         pool->channel->pipe, staging->resource,
         PIPE_MAP_READ_WRITE | PIPE_MAP_UNSYNCHRONIZED | PIPE_MAP_PERSISTENT | PIPE_MAP_COHERENT,
         &staging->transfer);
   }
   if (staging->map)
      return staging;

   pipe_resource_reference(&staging->resource, NULL);
   free(staging);
   return NULL;
}

static void
staging_destroy(struct pool *pool, struct staging *staging)
{
   pipe_buffer_unmap(pool->channel->pipe, staging->transfer);
   pipe_resource_reference(&staging->resource, NULL);
   free(staging);
}

static struct staging *
pool_pop(struct pool *pool, unsigned order)
{
   struct staging *staging = pool->idle[order];

   pool->idle[order] = staging->next_idle;
   pool->idle_bytes -= staging->resource->width0;
   return staging;
}

struct staging *
staging_get(struct device *device, size_t size)
{
   struct pool *pool = &pools[device->index];
   const unsigned order = MAX2(util_logbase2_ceil64(size), MIN_ORDER);
   struct staging *staging;

   simple_mtx_lock(&pool->lock);
   if (order > MAX_ORDER)
      staging = staging_create(pool, device->root, size);
   else if (!pool->idle[order])
      staging = staging_create(pool, device->root, (size_t)1 << order);
   else
      staging = pool_pop(pool, order);
   simple_mtx_unlock(&pool->lock);

   if (staging)
      staging->refs = 1;
   return staging;
}

static void
pool_push(struct pool *pool, struct staging *staging)
{
   const size_t size = staging->resource->width0;

   for (unsigned order = MAX_ORDER; pool->idle_bytes + size > MAX_IDLE_BYTES;) {
      if (pool->idle[order])
         staging_destroy(pool, pool_pop(pool, order));
      else
         order--;
   }

   struct staging **list = &pool->idle[util_logbase2(size)];
   staging->next_idle = *list;
   *list = staging;
   pool->idle_bytes += size;
}

void
staging_unref(struct staging *staging)
{
   if (!staging || !p_atomic_dec_zero(&staging->refs))
      return;

   struct pool *pool = &pools[staging->device->index];
   simple_mtx_lock(&pool->lock);
   if (staging->resource->width0 <= MAX_IDLE_BYTES)
      pool_push(pool, staging);
   else
      staging_destroy(pool, staging);
   simple_mtx_unlock(&pool->lock);
}
