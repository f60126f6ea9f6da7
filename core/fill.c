/* SPDX-License-Identifier: MIT */

#include "core/fill.h"

#include "util/u_inlines.h"

#include "core/host_work.h"

/* Small enough to stay in the first-level cache while it is copied over the rest. */
#define HOST_SEED_SIZE 8192

/* Of the texels that are copied over a texture, piece by piece. It holds the longest row. */
#define MAX_TEXTURE_SEED_SIZE ((size_t)16 << 20)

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
fill_buffer_range(const struct fill *fill, struct pipe_context *pipe, struct pipe_resource *buffer,
                  size_t offset, size_t size)
{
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

/* A driver may clear by rendering, which some formats lack and which converts the texel's bits. */
static cl_int
fill_texture_by_copying(const struct fill *fill, struct channel *channel)
{
   const struct region region = fill->region;
   struct region piece = {region.width};

   piece.height = MIN2(region.height, MAX_TEXTURE_SEED_SIZE / piece.width);
   piece.depth = CLAMP(MAX_TEXTURE_SEED_SIZE / (region.width * region.height), 1, region.depth);

   struct pipe_resource *seed =
      pipe_buffer_create(channel->device->screen, 0, PIPE_USAGE_DEFAULT, region_bytes(piece));
   if (!seed)
      return CL_MEM_OBJECT_ALLOCATION_FAILURE;
   fill_buffer_range(fill, channel->pipe, seed, 0, region_bytes(piece));

   for (size_t z = 0; z < region.depth; z += piece.depth) {
      for (size_t y = 0; y < region.height; y += piece.height) {
         const struct region part = {region.width, MIN2(piece.height, region.height - y),
                                     MIN2(piece.depth, region.depth - z)};
         struct location dst = fill->dst;

         dst.layout.offset = layout_row(dst.layout, region, z * region.height + y);
         copy_texels(channel->pipe, &dst, &(struct location){seed}, part);
      }
   }
   pipe_resource_reference(&seed, NULL);
   return CL_SUCCESS;
}

cl_int
fill_issue(struct fill *fill, struct channel *channel)
{
   struct pipe_context *pipe = channel->pipe;
   struct pipe_resource *resource = fill->dst.resource;

   if (resource && resource->target != PIPE_BUFFER) {
      if (!copy_maps_textures(channel->device))
         return fill_texture_by_copying(fill, channel);

      struct pipe_box box;
      texture_box(&fill->dst, fill->region, &box);
      pipe->clear_texture(pipe, resource, 0, &box, fill->pattern);
      return CL_SUCCESS;
   }

   if (region_is_contiguous(fill->region, fill->dst.layout))
      fill->region = region_linear(region_bytes(fill->region));
   for (unsigned half = fill->pattern_size / 2;
        half && memcmp(fill->pattern, fill->pattern + half, half) == 0; half /= 2)
      fill->pattern_size = half;

   if (!resource) {
      fill_host(fill, channel);
      return CL_SUCCESS;
   }

   const struct region region = fill->region;
   for (size_t row = 0; row < region.height * region.depth; row++)
      fill_buffer_range(fill, pipe, resource, layout_row(fill->dst.layout, region, row),
                        region.width);
   return CL_SUCCESS;
}
