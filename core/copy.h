/* SPDX-License-Identifier: MIT */

/* Moves bytes between host memory and pipe resources. Knows nothing of memory objects. */

#ifndef TREFOIL_CORE_COPY_H
#define TREFOIL_CORE_COPY_H

#include "core/channel.h"
#include "core/device.h"

struct pipe_box;

/* In bytes, rows and slices. */
struct region {
   size_t width, height, depth;
};

/* Where a region starts and how its rows lie. A texture counts as a linear image with these
 * pitches, and the layers of a 1D array as its rows.
 */
struct layout {
   size_t offset;
   size_t row_pitch, slice_pitch;
};

/* Without a resource, the layout's offset is a host address. */
struct location {
   struct pipe_resource *resource;
   struct layout layout;
};

static inline struct region
region_linear(size_t size)
{
   return (struct region){size, 1, 1};
}

static inline size_t
region_bytes(struct region region)
{
   return region.width * region.height * region.depth;
}

/* The distance from the region's first byte to just past its last. */
static inline size_t
region_span(struct region region, struct layout layout)
{
   return (region.depth - 1) * layout.slice_pitch + (region.height - 1) * layout.row_pitch +
          region.width;
}

static inline bool
region_is_contiguous(struct region region, struct layout layout)
{
   return region_span(region, layout) == region_bytes(region);
}

static inline struct layout
layout_packed(size_t offset, struct region region)
{
   return (struct layout){offset, region.width, region.width * region.height};
}

/* Counts rows through all the region's slices. */
static inline size_t
layout_row(struct layout layout, struct region region, size_t row)
{
   return layout.offset + row / region.height * layout.slice_pitch +
          row % region.height * layout.row_pitch;
}

static inline void *
host_pointer(size_t address)
{
   return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

void texture_box(const struct location *texture, struct region region, struct pipe_box *box);

void copy_buffer_range(struct pipe_context *pipe, struct pipe_resource *dst, size_t dst_offset,
                       struct pipe_resource *src, size_t src_offset, size_t size);

/* At least one end is a texture. A buffer at the other holds the texels packed. */
void copy_texels(struct pipe_context *pipe, const struct location *dst, const struct location *src,
                 struct region region);

/* Must stay where it is from copy_issue() to copy_retire(). */
struct copy {
   struct location dst, src;
   struct region region;

   /* Someone waits for the copy anyway, so copy_issue() may. */
   bool blocking;

   struct staging *bounce, *ring;
};

/* Whether a copy with a texture at one or both ends maps it, and so waits for the device. */
static inline bool
copy_maps_textures(const struct device *device)
{
   return !device->caps.copies_between_buffers_and_textures;
}

cl_int copy_issue(struct copy *copy, struct channel *channel);

/* Follows a successful issue, once the device is done. */
void copy_retire(struct copy *copy, struct channel *channel, bool succeeded);

/* Does a whole copy, outside any queue. */
cl_int copy_now(struct device *device, struct location dst, struct location src,
                struct region region);

void copy_on_host(struct layout dst, struct layout src, struct region region);

#endif
