/* SPDX-License-Identifier: MIT */

#include "core/image_format.h"

#include "pipe/p_screen.h"
#include "util/format/u_format.h"

#include "core/image.h"

struct format_entry {
   cl_image_format cl;
   enum pipe_format pipe;
};

#define FORMAT(order, type, pipe)                 \
   {                                              \
      {CL_##order, CL_##type}, PIPE_FORMAT_##pipe \
   }

/* These take the pipe format's channels at 8, 16 and 32 bits. */
#define REAL_FORMATS(order, c8, c16, c32)                                             \
   FORMAT(order, UNORM_INT8, c8##_UNORM), FORMAT(order, UNORM_INT16, c16##_UNORM),    \
      FORMAT(order, SNORM_INT8, c8##_SNORM), FORMAT(order, SNORM_INT16, c16##_SNORM), \
      FORMAT(order, HALF_FLOAT, c16##_FLOAT), FORMAT(order, FLOAT, c32##_FLOAT)

#define ALL_FORMATS(order, c8, c16, c32)                                                    \
   REAL_FORMATS(order, c8, c16, c32), FORMAT(order, UNSIGNED_INT8, c8##_UINT),              \
      FORMAT(order, UNSIGNED_INT16, c16##_UINT), FORMAT(order, UNSIGNED_INT32, c32##_UINT), \
      FORMAT(order, SIGNED_INT8, c8##_SINT), FORMAT(order, SIGNED_INT16, c16##_SINT),       \
      FORMAT(order, SIGNED_INT32, c32##_SINT)

#define BYTE_FORMATS(order, c8)                                                  \
   FORMAT(order, UNORM_INT8, c8##_UNORM), FORMAT(order, SNORM_INT8, c8##_SNORM), \
      FORMAT(order, UNSIGNED_INT8, c8##_UINT), FORMAT(order, SIGNED_INT8, c8##_SINT)

static const struct format_entry known_formats[] = {
   ALL_FORMATS(RGBA, R8G8B8A8, R16G16B16A16, R32G32B32A32),
   ALL_FORMATS(R, R8, R16, R32),
   ALL_FORMATS(RG, R8G8, R16G16, R32G32),
   ALL_FORMATS(A, A8, A16, A32),
   REAL_FORMATS(LUMINANCE, L8, L16, L32),
   REAL_FORMATS(INTENSITY, I8, I16, I32),
   BYTE_FORMATS(BGRA, B8G8R8A8),
   FORMAT(ARGB, UNORM_INT8, A8R8G8B8_UNORM),
   FORMAT(ABGR, UNORM_INT8, A8B8G8R8_UNORM),
   FORMAT(sRGBA, UNORM_INT8, R8G8B8A8_SRGB),
   FORMAT(sBGRA, UNORM_INT8, B8G8R8A8_SRGB),
   FORMAT(DEPTH, UNORM_INT16, R16_UNORM),
   FORMAT(DEPTH, FLOAT, R32_FLOAT),
   FORMAT(RGB, UNORM_SHORT_565, B5G6R5_UNORM),
   FORMAT(RGB, UNORM_SHORT_555, B5G5R5X1_UNORM),
   FORMAT(RGB, UNORM_INT_101010, B10G10R10X2_UNORM),
};

static unsigned
channel_size(cl_channel_type type)
{
   switch (type) {
   case CL_UNORM_INT8:
   case CL_SNORM_INT8:
   case CL_UNSIGNED_INT8:
   case CL_SIGNED_INT8:
      return 1;
   case CL_UNORM_INT16:
   case CL_SNORM_INT16:
   case CL_UNSIGNED_INT16:
   case CL_SIGNED_INT16:
   case CL_HALF_FLOAT:
      return 2;
   case CL_UNSIGNED_INT32:
   case CL_SIGNED_INT32:
   case CL_FLOAT:
      return 4;
   default:
      return 0;
   }
}

unsigned
image_format_pixel_size(cl_image_format format)
{
   const cl_channel_type type = format.image_channel_data_type;
   const unsigned size = channel_size(type);
   const bool is_integer = type >= CL_SIGNED_INT8 && type <= CL_UNSIGNED_INT32;

   switch (format.image_channel_order) {
   case CL_R:
   case CL_A:
      return size;
   case CL_LUMINANCE:
   case CL_INTENSITY:
      return is_integer ? 0 : size;
   case CL_DEPTH:
      return type == CL_UNORM_INT16 || type == CL_FLOAT ? size : 0;
   case CL_RG:
   case CL_RA:
   case CL_Rx:
      return 2 * size;
   case CL_RGx:
      return 3 * size;
   case CL_RGB:
   case CL_RGBx:
      if (type == CL_UNORM_SHORT_565 || type == CL_UNORM_SHORT_555)
         return 2;
      return type == CL_UNORM_INT_101010 ? 4 : 0;
   case CL_RGBA:
      return type == CL_UNORM_INT_101010_2 ? 4 : 4 * size;
   case CL_BGRA:
   case CL_ARGB:
   case CL_ABGR:
      return size == 1 ? 4 : 0;
   case CL_sRGB:
      return type == CL_UNORM_INT8 ? 3 : 0;
   case CL_sRGBx:
   case CL_sRGBA:
   case CL_sBGRA:
      return type == CL_UNORM_INT8 ? 4 : 0;
   default:
      return 0;
   }
}

enum pipe_format
image_format_to_pipe(cl_image_format format)
{
   for (unsigned i = 0; i < ARRAY_SIZE(known_formats); i++) {
      if (known_formats[i].cl.image_channel_order == format.image_channel_order &&
          known_formats[i].cl.image_channel_data_type == format.image_channel_data_type)
         return known_formats[i].pipe;
   }
   return PIPE_FORMAT_NONE;
}

bool
image_format_is_supported(const struct device *device, enum pipe_format format,
                          cl_mem_object_type type, unsigned bind)
{
   struct pipe_screen *screen = device->screen;

   return screen->is_format_supported(screen, format, image_target(type), 0, 0, bind);
}

static bool
device_offers_format(const struct device *device, cl_image_format format, cl_mem_object_type type,
                     cl_mem_flags flags)
{
   const struct device_features *features = &device->features;
   const enum pipe_format pipe_format = image_format_to_pipe(format);
   const bool writes = flags != CL_MEM_READ_ONLY;

   if (!features->images || pipe_format == PIPE_FORMAT_NONE)
      return false;
   if (format.image_channel_order == CL_DEPTH &&
       (!features->depth_images ||
        (type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE2D_ARRAY)))
      return false;
   if (format.image_channel_order == CL_RGB && type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
       !device->caps.packed_formats_in_buffers)
      return false;
   if ((flags & CL_MEM_KERNEL_READ_AND_WRITE) && !features->read_write_images)
      return false;
   if (writes && (util_format_is_srgb(pipe_format) ||
                  (type == CL_MEM_OBJECT_IMAGE3D && !features->image_3d_writes)))
      return false;

   return image_format_is_supported(device, pipe_format, type,
                                    PIPE_BIND_SAMPLER_VIEW | (writes ? PIPE_BIND_SHADER_IMAGE : 0));
}

bool
image_format_is_offered(const struct context *context, cl_image_format format,
                        cl_mem_object_type type, cl_mem_flags flags)
{
   flags &= CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_READ_WRITE | CL_MEM_KERNEL_READ_AND_WRITE;

   for (unsigned i = 0; i < context->num_devices; i++) {
      if (device_offers_format(context->devices[i], format, type, flags))
         return true;
   }
   return false;
}

unsigned
image_formats_list(const struct context *context, cl_mem_object_type type, cl_mem_flags flags,
                   cl_image_format *formats, unsigned max)
{
   unsigned count = 0;

   for (unsigned i = 0; i < ARRAY_SIZE(known_formats); i++) {
      if (!image_format_is_offered(context, known_formats[i].cl, type, flags))
         continue;
      if (count < max)
         formats[count] = known_formats[i].cl;
      count++;
   }
   return count;
}

void
image_format_pack(cl_image_format format, const void *color, uint8_t pixel[IMAGE_MAX_PIXEL_SIZE])
{
   union pipe_color_union rgba = {0};

   memcpy(&rgba, color, format.image_channel_order == CL_DEPTH ? sizeof(float) : sizeof(rgba));
   util_format_pack_rgba(image_format_to_pipe(format), pixel, &rgba, 1);
}
