/* SPDX-License-Identifier: MIT */

#include "core/fill.h"

#include "util/u_inlines.h"

#include "core/host_work.h"

/* Small enough to stay in the first-level cache while it is copied over the rest. */
#define HOST_SEED_SIZE 8192

static void
fill_host_range(uint8_t *dst, size_t size, const uint8_t *pattern, size_t pattern_size)
{
   if (pattern_size == 1) {
      memset(dst, *pattern, size);
      return;
   }

   memcpy(dst, pattern, pattern_size);
   for (size_t done = pattern_size; done < size;) {
      const size_t part = MIN3(done, size - done, HOST_SEED_SIZE);
      memcpy(dst + done, dst, part);
      done += part;
   }
}

static void
run_host_fill(void *data)
{
   const struct fill *fill = data;
   const struct region region = fill->region;

   for (size_t row = 0; row < region.height * region.depth; row++) {
      fill_host_range(host_pointer(layout_row(fill->dst.layout, region, row)), region.width,
                      fill->pattern, fill->pattern_size);
   }
}

static void
fill_host(struct fill *fill, struct channel *channel)
{
   const struct host_move move = {
      .dst = fill->dst.layout,
      .region = fill->region,
      .pattern = fill->pattern,
      .pattern_size = fill->pattern_size,
   };

   if (!host_move_delegate(channel, move))
      host_work_run(channel, run_host_fill, fill);
}

/* Hardware clears with aligned words. Any other fill writes a seed and doubles it by copying. */
static void
fill_buffer_range(const struct fill *fill, struct pipe_context *pipe, size_t offset, size_t size)
{
   struct pipe_resource *buffer = fill->dst.resource;
   uint8_t seed[1024];

   fill_host_range(seed, sizeof(seed), fill->pattern, fill->pattern_size);

   if (fill->pattern_size <= 4 && size > sizeof(seed)) {
      const size_t head = -offset % 4, words = (size - head) & ~(size_t)3;
      const size_t tail = size - head - words;

      if (head)
         pipe_buffer_write(pipe, buffer, offset, head, seed);
      pipe->clear_buffer(pipe, buffer, offset + head, words, seed, 4);
      if (tail)
         pipe_buffer_write(pipe, buffer, offset + size - tail, tail, seed);
      return;
   }

   pipe_buffer_write(pipe, buffer, offset, MIN2(size, sizeof(seed)), seed);
   for (size_t done = sizeof(seed); done < size; done *= 2)
      copy_buffer_range(pipe, buffer, offset + done, buffer, offset, MIN2(done, size - done));
}

void
fill_issue(struct fill *fill, struct channel *channel)
{
   struct pipe_context *pipe = channel->pipe;
   struct pipe_resource *resource = fill->dst.resource;

   if (resource && resource->target != PIPE_BUFFER) {
      struct pipe_box box;
      texture_box(&fill->dst, fill->region, &box);
      pipe->clear_texture(pipe, resource, 0, &box, fill->pattern);
      return;
   }

   if (region_is_contiguous(fill->region, fill->dst.layout))
      fill->region = region_linear(region_bytes(fill->region));
   for (unsigned half = fill->pattern_size / 2;
        half && memcmp(fill->pattern, fill->pattern + half, half) == 0; half /= 2)
      fill->pattern_size = half;

   if (!resource) {
      fill_host(fill, channel);
      return;
   }

   const struct region region = fill->region;
   for (size_t row = 0; row < region.height * region.depth; row++)
      fill_buffer_range(fill, pipe, layout_row(fill->dst.layout, region, row), region.width);
}
