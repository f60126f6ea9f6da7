/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_IMAGE_FORMAT_H
#define TREFOIL_CORE_IMAGE_FORMAT_H

#include "util/format/u_formats.h"

#include "core/context.h"

#define IMAGE_MAX_PIXEL_SIZE 16

/* Returns 0 if OpenCL has no such format. */
unsigned image_format_pixel_size(cl_image_format format);

/* Returns PIPE_FORMAT_NONE if no device can have the format. */
enum pipe_format image_format_to_pipe(cl_image_format format);

bool image_format_is_supported(const struct device *device, enum pipe_format format,
                               cl_mem_object_type type, unsigned bind);

/* Whether some device of the context has the format for the kernel access in `flags`. */
bool image_format_is_offered(const struct context *context, cl_image_format format,
                             cl_mem_object_type type, cl_mem_flags flags);

/* Stores up to `max` of the offered formats, and returns how many there are. */
unsigned image_formats_list(const struct context *context, cl_mem_object_type type,
                            cl_mem_flags flags, cl_image_format *formats, unsigned max);

/* Converts a fill colour, as a kernel's write would. */
void image_format_pack(cl_image_format format, const void *color,
                       uint8_t pixel[IMAGE_MAX_PIXEL_SIZE]);

#endif
