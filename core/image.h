/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_IMAGE_H
#define TREFOIL_CORE_IMAGE_H

#include "pipe/p_defines.h"

#include "core/copy.h"
#include "core/memory.h"

static inline struct region
image_region(const struct memory *image)
{
   const size_t *extent = image->image.extent;
   return (struct region){extent[0] * image->image.pixel_size, extent[1], extent[2]};
}

static inline struct layout
image_layout_at(const struct memory *image, size_t offset)
{
   return (struct layout){offset, image->image.row_pitch, image->image.slice_pitch};
}

static inline bool
image_type_has_slices(cl_mem_object_type type)
{
   return type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
          type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
}

enum pipe_texture_target image_target(cl_mem_object_type type);

/* Whether an image of this type and extent is within the device's limits. */
bool image_fits_device(cl_mem_object_type type, const size_t extent[3],
                       const struct device *device);

/* Returns NULL on failure. */
struct pipe_resource *image_create_texture(const struct memory *image, struct device *device);

/* Lets a device with host_addresses use the image's bytes in the host replica as they lie. Returns
 * false if it needs them laid out otherwise.
 */
bool image_open_window(struct memory *image, struct device *device);

/* Follows memory_create_view() for an image. */
cl_int image_init_view(struct memory *image);

#endif
