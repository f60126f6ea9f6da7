/* SPDX-License-Identifier: MIT */

#include "core/image.h"

#include "util/u_inlines.h"
#include "util/u_sampler.h"

#include "core/host_work.h"
#include "core/image_format.h"

enum pipe_texture_target
image_target(cl_mem_object_type type)
{
   switch (type) {
   case CL_MEM_OBJECT_IMAGE1D:
      return PIPE_TEXTURE_1D;
   case CL_MEM_OBJECT_IMAGE1D_ARRAY:
      return PIPE_TEXTURE_1D_ARRAY;
   case CL_MEM_OBJECT_IMAGE2D:
      return PIPE_TEXTURE_2D;
   case CL_MEM_OBJECT_IMAGE2D_ARRAY:
      return PIPE_TEXTURE_2D_ARRAY;
   case CL_MEM_OBJECT_IMAGE3D:
      return PIPE_TEXTURE_3D;
   default:
      return PIPE_BUFFER;
   }
}

bool
image_fits_device(cl_mem_object_type type, const size_t extent[3], const struct device *device)
{
   const struct device_limits *limits = &device->limits;

   if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
      return extent[0] <= limits->image_buffer_size;
   if (type == CL_MEM_OBJECT_IMAGE3D)
      return MAX3(extent[0], extent[1], extent[2]) <= limits->image_3d_size;
   if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
      return extent[0] <= limits->image_2d_size && extent[1] <= limits->image_array_size;
   return MAX2(extent[0], extent[1]) <= limits->image_2d_size &&
          extent[2] <= limits->image_array_size;
}

static bool
is_2d_from_buffer(const struct memory *image)
{
   return image->type == CL_MEM_OBJECT_IMAGE2D && !memory_is_image(image->root);
}

static bool
device_has_format(const struct device *device, const struct memory *image, unsigned bind)
{
   return image_format_is_supported(device, image->image.format, image->type, bind);
}

cl_int
image_check_device(const struct memory *image, const struct device *device, unsigned pipe_access)
{
   const unsigned bind =
      pipe_access & PIPE_IMAGE_ACCESS_WRITE ? PIPE_BIND_SHADER_IMAGE : PIPE_BIND_SAMPLER_VIEW;

   if (!device->features.images)
      return CL_INVALID_OPERATION;
   if (!image_fits_device(image->type, image->image.extent, device))
      return CL_INVALID_IMAGE_SIZE;
   if (!device_has_format(device, image, bind) ||
       (is_2d_from_buffer(image) && !device->features.image_2d_from_buffer))
      return CL_IMAGE_FORMAT_NOT_SUPPORTED;
   return CL_SUCCESS;
}

static unsigned
image_binds(const struct memory *image, const struct device *device)
{
   const bool writable = !(image->flags & CL_MEM_READ_ONLY) &&
                         device_has_format(device, image, PIPE_BIND_SHADER_IMAGE);

   return PIPE_BIND_SAMPLER_VIEW | (writable ? PIPE_BIND_SHADER_IMAGE : 0);
}

static struct pipe_resource
texture_template(const struct memory *image, const struct device *device)
{
   const size_t *extent = image->image.extent;
   const bool is_3d = image->type == CL_MEM_OBJECT_IMAGE3D;
   const bool is_1d_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;

   return (struct pipe_resource){
      .target = image_target(image->type),
      .format = image->image.format,
      .width0 = extent[0],
      .height0 = is_1d_array ? 1 : extent[1],
      .depth0 = is_3d ? extent[2] : 1,
      .array_size = is_3d ? 1 : extent[is_1d_array ? 1 : 2],
      .bind = image_binds(image, device),
   };
}

struct pipe_resource *
image_create_texture(const struct memory *image, struct device *device)
{
   if (image_check_device(image, device, 0))
      return NULL;

   const struct pipe_resource template = texture_template(image, device);
   return device->screen->resource_create(device->screen, &template);
}

/* Gallium can also view a buffer as a 1D or 2D image, with a pitch of our choice. */
static bool
can_view_as_buffer(const struct memory *image, const struct device *device)
{
   const size_t pitch = image->image.row_pitch / image->image.pixel_size;

   return image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER ||
          (image->type == CL_MEM_OBJECT_IMAGE2D && device->features.image_2d_from_buffer &&
           pitch <= UINT16_MAX && pitch % device->limits.image_pitch_alignment == 0 &&
           image->size <= UINT32_MAX);
}

bool
image_open_window(struct memory *image, struct device *device)
{
   struct pipe_resource **window = &image->resources[device->index];
   uint8_t *data = image->root->host + image->offset;

   if (image_check_device(image, device, 0))
      return false;

   if (!*window && image->type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      const struct pipe_resource template = texture_template(image, device);
      *window =
         host_texture_create(device->screen, &template, image_layout_at(image, (size_t)data));
   }
   if (!*window && can_view_as_buffer(image, device)) {
      *window =
         host_window_create(device->screen, (size_t)data, image->size, image_binds(image, device));
   }
   return *window;
}

cl_int
image_init_view(struct memory *image)
{
   const struct context *context = image->base.context;

   /* A view of an image shares its texture. */
   if (memory_is_image(image->root))
      return CL_SUCCESS;

   for (unsigned i = 0; i < context->num_devices; i++) {
      struct device *device = context->devices[i]->root;

      if (memory_replica(image, device) == REPLICA_HOST && !image_check_device(image, device, 0) &&
          !image_open_window(image, device))
         return CL_MEM_OBJECT_ALLOCATION_FAILURE;
   }
   return CL_SUCCESS;
}

/* Fills in the part of a view that says where the texels are. */
static cl_int
image_acquire_view(struct memory *image, struct channel *channel, enum memory_access access,
                   struct pipe_image_view *view)
{
   const struct image_layout *layout = &image->image;
   const unsigned index = channel->device->index;

   const cl_int error = memory_acquire(image, channel, 0, image->size, access);
   if (error)
      return error;

   const struct memory *owner = image->resources[index] ? image : image->root;
   const size_t offset = image->offset - owner->offset;

   memset(view, 0, sizeof(*view));
   view->resource = owner->resources[index];
   view->format = layout->format;

   if (view->resource->target != PIPE_BUFFER) {
      view->u.tex.last_layer = util_max_layer(view->resource, 0);
   } else if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      view->u.buf.offset = offset;
      view->u.buf.size = layout->extent[0] * layout->pixel_size;
   } else {
      view->access = PIPE_IMAGE_ACCESS_TEX2D_FROM_BUFFER;
      view->u.tex2d_from_buf.offset = offset / layout->pixel_size;
      view->u.tex2d_from_buf.row_stride = layout->row_pitch / layout->pixel_size;
      view->u.tex2d_from_buf.width = layout->extent[0];
      view->u.tex2d_from_buf.height = layout->extent[1];
   }
   return CL_SUCCESS;
}

cl_int
image_bind_storage(struct memory *image, struct channel *channel, unsigned pipe_access,
                   struct pipe_image_view *view)
{
   const bool writes = pipe_access & PIPE_IMAGE_ACCESS_WRITE;

   const cl_int error =
      image_acquire_view(image, channel, writes ? MEMORY_READ_WRITE : MEMORY_READ, view);
   if (error)
      return error;

   view->access |= pipe_access;
   view->shader_access = pipe_access;
   return CL_SUCCESS;
}

cl_int
image_bind_texture(struct memory *image, struct channel *channel, struct pipe_sampler_view **view)
{
   struct pipe_image_view texels;
   struct pipe_sampler_view template;

   const cl_int error = image_acquire_view(image, channel, MEMORY_READ, &texels);
   if (error)
      return error;

   u_sampler_view_default_template(&template, texels.resource, texels.format);
   if (texels.access & PIPE_IMAGE_ACCESS_TEX2D_FROM_BUFFER) {
      template.target = PIPE_TEXTURE_2D;
      template.is_tex2d_from_buf = true;
      template.u.tex2d_from_buf.offset = texels.u.tex2d_from_buf.offset;
      template.u.tex2d_from_buf.row_stride = texels.u.tex2d_from_buf.row_stride;
      template.u.tex2d_from_buf.width = texels.u.tex2d_from_buf.width;
      template.u.tex2d_from_buf.height = texels.u.tex2d_from_buf.height;
   } else if (template.target == PIPE_BUFFER) {
      template.u.buf.offset = texels.u.buf.offset;
      template.u.buf.size = texels.u.buf.size;
   }

   *view = channel->pipe->create_sampler_view(channel->pipe, texels.resource, &template);
   return *view ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}
