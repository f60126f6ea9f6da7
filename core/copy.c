/* SPDX-License-Identifier: MIT */

#include "core/copy.h"

#include "util/u_inlines.h"

#include "core/host_work.h"
#include "core/stream.h"

static bool
is_texture(const struct location *location)
{
   return location->resource && location->resource->target != PIPE_BUFFER;
}

void
texture_box(const struct location *texture, struct region region, struct pipe_box *box)
{
   const struct layout *layout = &texture->layout;
   const size_t pixel_size = util_format_get_blocksize(texture->resource->format);
   const size_t in_slice = layout->offset % layout->slice_pitch;

   u_box_3d(in_slice % layout->row_pitch / pixel_size, in_slice / layout->row_pitch,
            layout->offset / layout->slice_pitch, region.width / pixel_size, region.height,
            region.depth, box);

   if (texture->resource->target == PIPE_TEXTURE_1D_ARRAY)
      u_box_3d(box->x, 0, box->y, box->width, 1, box->height, box);
}

/* Joins rows that follow each other at both ends of a copy. */
static struct region
join_rows(struct layout dst, struct layout src, struct region region)
{
   const struct region slice = {region.width, region.height, 1};

   if (region_is_contiguous(region, dst) && region_is_contiguous(region, src))
      return region_linear(region_bytes(region));
   if (region_is_contiguous(slice, dst) && region_is_contiguous(slice, src))
      return (struct region){region_bytes(slice), 1, region.depth};
   return region;
}

void
copy_on_host(struct layout dst, struct layout src, struct region region)
{
   region = join_rows(dst, src, region);

   for (size_t z = 0; z < region.depth; z++) {
      uint8_t *to = host_pointer(dst.offset + z * dst.slice_pitch);
      const uint8_t *from = host_pointer(src.offset + z * src.slice_pitch);

      for (size_t y = 0; y < region.height; y++)
         memmove(to + y * dst.row_pitch, from + y * src.row_pitch, region.width);
   }
}

void
copy_buffer_range(struct pipe_context *pipe, struct pipe_resource *dst, size_t dst_offset,
                  struct pipe_resource *src, size_t src_offset, size_t size)
{
   struct pipe_box box;

   u_box_1d(src_offset, size, &box);
   pipe->resource_copy_region(pipe, dst, 0, dst_offset, 0, 0, src, 0, &box);
}

static void
run_host_copy(void *data)
{
   const struct copy *copy = data;
   copy_on_host(copy->dst.layout, copy->src.layout, copy->region);
}

static void
issue_host_copy(struct copy *copy, struct channel *channel)
{
   const struct layout dst = copy->dst.layout, src = copy->src.layout;

   if (region_bytes(copy->region) < HOST_WORK_LARGE ||
       !host_move_delegate(channel,
                           (struct host_move){dst, src, join_rows(dst, src, copy->region)}))
      host_work_run(channel, run_host_copy, copy);
}

static void
copy_between_buffers(struct pipe_context *pipe, const struct location *dst,
                     const struct location *src, struct region region)
{
   region = join_rows(dst->layout, src->layout, region);

   for (size_t row = 0; row < region.height * region.depth; row++) {
      copy_buffer_range(pipe, dst->resource, layout_row(dst->layout, region, row), src->resource,
                        layout_row(src->layout, region, row), region.width);
   }
}

void
copy_texels(struct pipe_context *pipe, const struct location *dst, const struct location *src,
            struct region region)
{
   struct pipe_box to = {.x = (int)dst->layout.offset}, from;

   if (is_texture(dst))
      texture_box(dst, region, &to);
   if (is_texture(src))
      texture_box(src, region, &from);
   else
      u_box_3d(src->layout.offset, 0, 0, to.width, to.height, to.depth, &from);

   /* NVIDIA's Vulkan driver gets a copy of several layers between large arrays wrong. */
   const int depth = from.depth;
   if (is_texture(dst) && is_texture(src) && src->resource->target != PIPE_TEXTURE_3D)
      from.depth = 1;

   for (int z = 0; z < depth; z += from.depth, from.z += from.depth) {
      pipe->resource_copy_region(pipe, dst->resource, 0, to.x, to.y, to.z + z, src->resource, 0,
                                 &from);
   }
}

static void
copy_on_device(struct pipe_context *pipe, const struct location *dst, const struct location *src,
               struct region region)
{
   if (is_texture(dst) || is_texture(src))
      copy_texels(pipe, dst, src, region);
   else
      copy_between_buffers(pipe, dst, src, region);
}

static bool
device_copies_directly(const struct copy *copy, const struct device *device)
{
   const struct location *dst = &copy->dst, *src = &copy->src;

   if (!dst->resource || !src->resource)
      return false;
   if (is_texture(dst) == is_texture(src))
      return dst->resource->target == src->resource->target;

   const struct layout buffer = is_texture(dst) ? src->layout : dst->layout;
   const enum pipe_format format = (is_texture(dst) ? dst : src)->resource->format;
   return !copy_maps_textures(device) && region_is_contiguous(copy->region, buffer) &&
          buffer.offset % util_format_get_blocksize(format) == 0;
}

/* Gives the location's layout in host memory. Returns false when out of memory. */
static bool
location_map(struct pipe_context *pipe, const struct location *location, struct region region,
             unsigned usage, struct layout *layout, struct pipe_transfer **transfer)
{
   *layout = location->layout;
   *transfer = NULL;

   if (is_texture(location)) {
      struct pipe_box box;
      texture_box(location, region, &box);

      void *map = pipe->texture_map(pipe, location->resource, 0, usage, &box, transfer);
      if (!map)
         return false;
      *layout = (struct layout){(size_t)map, (*transfer)->stride, (*transfer)->layer_stride};
      if (location->resource->target == PIPE_TEXTURE_1D_ARRAY)
         layout->row_pitch = layout->slice_pitch;
   } else if (location->resource) {
      /* What lies between the rows must survive. */
      if (!region_is_contiguous(region, *layout))
         usage |= PIPE_MAP_READ;
      layout->offset = (size_t)pipe_buffer_map_range(pipe, location->resource, layout->offset,
                                                     region_span(region, *layout), usage, transfer);
   }
   return layout->offset;
}

static void
location_unmap(struct pipe_context *pipe, const struct location *location,
               struct pipe_transfer *transfer)
{
   if (is_texture(location))
      pipe->texture_unmap(pipe, transfer);
   else if (location->resource)
      pipe->buffer_unmap(pipe, transfer);
}

static cl_int
copy_by_mapping(const struct copy *copy, struct pipe_context *pipe)
{
   struct pipe_transfer *reading, *writing;
   struct layout from, to;

   if (!location_map(pipe, &copy->src, copy->region, PIPE_MAP_READ, &from, &reading))
      return CL_OUT_OF_RESOURCES;

   const bool mapped = location_map(pipe, &copy->dst, copy->region, PIPE_MAP_WRITE, &to, &writing);
   if (mapped) {
      copy_on_host(to, from, copy->region);
      location_unmap(pipe, &copy->dst, writing);
   }
   location_unmap(pipe, &copy->src, reading);
   return mapped ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

static cl_int
copy_by_bouncing(struct copy *copy, struct channel *channel)
{
   const struct region region = copy->region;

   copy->bounce = staging_get(channel->device, region_bytes(region));
   if (!copy->bounce)
      return CL_OUT_OF_RESOURCES;

   channel->bounced_bytes += copy->bounce->resource->width0;
   channel->num_bounced_reads += !copy->dst.resource;

   const struct location bounce = {copy->bounce->resource, layout_packed(0, region)};
   if (copy->src.resource)
      copy_on_device(channel->pipe, &bounce, &copy->src, region);
   else
      copy_on_host(layout_packed((size_t)copy->bounce->map, region), copy->src.layout, region);

   if (copy->dst.resource)
      copy_on_device(channel->pipe, &copy->dst, &bounce, region);
   return CL_SUCCESS;
}

static bool
can_stream(const struct copy *copy, const struct channel *channel)
{
   const struct location *dst = &copy->dst, *src = &copy->src;

   /* A stream writes host memory at once, so it would overtake an earlier read. */
   if (src->resource && (dst->resource || channel->num_bounced_reads))
      return false;

   return region_bytes(copy->region) > STREAM_RING_SIZE && !is_texture(dst) && !is_texture(src) &&
          region_is_contiguous(copy->region, dst->layout) &&
          region_is_contiguous(copy->region, src->layout);
}

static cl_int
copy_by_streaming(struct copy *copy, struct channel *channel)
{
   const struct location *device = copy->dst.resource ? &copy->dst : &copy->src;
   const struct location *host = copy->dst.resource ? &copy->src : &copy->dst;

   copy->ring = staging_get(channel->device, STREAM_RING_SIZE);
   if (!copy->ring)
      return CL_OUT_OF_RESOURCES;

   const struct stream stream = {
      .ring = copy->ring,
      .buffer = device->resource,
      .offset = device->layout.offset,
      .size = region_bytes(copy->region),
      .host = host_pointer(host->layout.offset),
      .may_wait = copy->blocking,
   };
   const size_t done =
      host == &copy->dst ? stream_to_host(channel, &stream) : stream_to_device(channel, &stream);
   if (done == stream.size)
      return CL_SUCCESS;

   copy->region = region_linear(stream.size - done);
   copy->dst.layout.offset += done;
   copy->src.layout.offset += done;

   const cl_int error = channel->lost ? CL_OUT_OF_RESOURCES : copy_by_bouncing(copy, channel);
   if (error) {
      channel_finish(channel);
      staging_unref(copy->ring);
   }
   return error;
}

cl_int
copy_issue(struct copy *copy, struct channel *channel)
{
   struct pipe_context *pipe = channel->pipe;
   cl_int error = CL_SUCCESS;

   copy->bounce = copy->ring = NULL;
   if (!copy->dst.resource && !copy->src.resource) {
      /* Mapping host memory is a copy onto itself. */
      if (memcmp(&copy->dst.layout, &copy->src.layout, sizeof(struct layout)) != 0)
         issue_host_copy(copy, channel);
      return CL_SUCCESS;
   }

   if (device_copies_directly(copy, channel->device))
      copy_on_device(pipe, &copy->dst, &copy->src, copy->region);
   else if (copy_maps_textures(channel->device) &&
            (is_texture(&copy->dst) || is_texture(&copy->src)))
      error = copy_by_mapping(copy, pipe);
   else if (can_stream(copy, channel))
      error = copy_by_streaming(copy, channel);
   else
      error = copy_by_bouncing(copy, channel);
   return error;
}

void
copy_retire(struct copy *copy, struct channel *channel, bool succeeded)
{
   staging_unref(copy->ring);
   if (!copy->bounce)
      return;

   if (succeeded && !copy->dst.resource) {
      copy_on_host(copy->dst.layout, layout_packed((size_t)copy->bounce->map, copy->region),
                   copy->region);
   }
   channel->bounced_bytes -= copy->bounce->resource->width0;
   channel->num_bounced_reads -= !copy->dst.resource;
   staging_unref(copy->bounce);
}

cl_int
copy_now(struct device *device, struct location dst, struct location src, struct region region)
{
   struct channel *channel = channel_acquire(device);
   if (!channel)
      return CL_OUT_OF_HOST_MEMORY;

   struct copy copy = {.dst = dst, .src = src, .region = region, .blocking = true};
   cl_int error = copy_issue(&copy, channel);
   if (!error) {
      error = channel_finish(channel);
      copy_retire(&copy, channel, !error);
      channel_let_go(channel);
   }
   channel_release(channel);
   return error;
}
