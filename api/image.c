/* SPDX-License-Identifier: MIT */

#include "core/image.h"

#include "api/memory.h"
#include "core/image_format.h"

static bool
is_image_type(cl_mem_object_type type)
{
   return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static cl_int
describe_extent(struct context *context, const cl_image_desc *desc, size_t extent[3])
{
   const cl_mem_object_type type = desc->image_type;

   if (!is_image_type(type))
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_type 0x%x is unknown",
                           type);
   if (desc->num_mip_levels || desc->num_samples) {
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                           "num_mip_levels or num_samples is not 0");
   }

   extent[0] = desc->image_width;
   extent[1] = extent[2] = 1;
   if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
      extent[1] = desc->image_array_size;
   else if (type != CL_MEM_OBJECT_IMAGE1D && type != CL_MEM_OBJECT_IMAGE1D_BUFFER)
      extent[1] = desc->image_height;
   if (type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
      extent[2] = desc->image_array_size;
   else if (type == CL_MEM_OBJECT_IMAGE3D)
      extent[2] = desc->image_depth;

   if (!extent[0] || !extent[1] || !extent[2])
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR, "one of the image's sizes is 0");

   for (unsigned i = 0; i < context->num_devices; i++) {
      if (image_fits_device(type, extent, context->devices[i]))
         return CL_SUCCESS;
   }
   return context_error(context, CL_INVALID_IMAGE_SIZE, "no device takes %zu x %zu x %zu pixels",
                        extent[0], extent[1], extent[2]);
}

/* Gives the layout the application's pitches, and the number of bytes that they cover. */
static cl_int
describe_pitches(struct context *context, const cl_image_desc *desc, bool has_data,
                 struct image_layout *layout, size_t *size)
{
   const bool is_1d_array = desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
   const size_t given_slice = image_type_has_slices(desc->image_type) ? desc->image_slice_pitch : 0;
   const size_t min_row = layout->extent[0] * layout->pixel_size;
   const size_t row = desc->image_row_pitch ? desc->image_row_pitch : min_row;
   const char *problem = NULL;
   size_t min_slice;

   bool overflows = __builtin_mul_overflow(row, is_1d_array ? 1 : layout->extent[1], &min_slice);
   const size_t slice = given_slice ? given_slice : min_slice;
   overflows |= __builtin_mul_overflow(slice, layout->extent[is_1d_array ? 1 : 2], size);

   if (!has_data && (desc->image_row_pitch || given_slice))
      problem = "a pitch is given without host_ptr";
   else if (row < min_row || row % layout->pixel_size)
      problem = "image_row_pitch is below a row's size, or not a whole number of pixels";
   else if (slice < min_slice || slice % row)
      problem = "image_slice_pitch is below a slice's size, or not a whole number of rows";
   else if (overflows)
      problem = "the pitches overflow";
   if (problem)
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR, "%s", problem);

   layout->api_row_pitch = row;
   layout->row_pitch = is_1d_array ? slice : row;
   layout->slice_pitch = is_1d_array ? *size : slice;
   return CL_SUCCESS;
}

static cl_int
describe_image(struct context *context, const cl_image_format *format, const cl_image_desc *desc,
               bool has_data, struct image_layout *layout, size_t *size)
{
   if (!format || !image_format_pixel_size(*format)) {
      return context_error(context, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                           "image_format is NULL, or its order and type do not go together");
   }

   layout->cl_format = *format;
   layout->format = image_format_to_pipe(*format);
   layout->pixel_size = image_format_pixel_size(*format);

   const cl_int error = describe_extent(context, desc, layout->extent);
   return error ? error : describe_pitches(context, desc, has_data, layout, size);
}

static cl_int
check_buffer_for_2d(const struct memory *buffer, const struct image_layout *layout)
{
   const struct context *context = buffer->base.context;
   const size_t host_ptr =
      buffer->flags & CL_MEM_USE_HOST_PTR ? (size_t)buffer->root->host + buffer->offset : 0;
   size_t pitch_alignment = 0, base_alignment = 1;

   for (unsigned i = 0; i < context->num_devices; i++) {
      const struct device *device = context->devices[i];
      if (device->features.image_2d_from_buffer) {
         pitch_alignment = MAX2(pitch_alignment, device->limits.image_pitch_alignment);
         base_alignment = MAX2(base_alignment, device->limits.image_base_alignment);
      }
   }

   if (!pitch_alignment)
      return api_error(buffer, CL_INVALID_OPERATION, "no device makes 2D images from buffers");
   if (layout->row_pitch % (pitch_alignment * layout->pixel_size) ||
       host_ptr % (base_alignment * layout->pixel_size)) {
      return api_error(buffer, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_row_pitch or the buffer's host_ptr is not aligned for the device");
   }
   return CL_SUCCESS;
}

/* An image may reinterpret another's channels only between orders that give the same here. */
static cl_channel_order
storage_order(cl_channel_order order)
{
   switch (order) {
   case CL_sRGBA:
      return CL_RGBA;
   case CL_sBGRA:
      return CL_BGRA;
   case CL_DEPTH:
      return CL_R;
   default:
      return order;
   }
}

static cl_int
check_image_for_2d(const struct memory *parent, const cl_image_desc *desc,
                   struct image_layout *layout, size_t *size)
{
   const struct image_layout *from = &parent->image;

   if (memcmp(layout->extent, from->extent, sizeof(from->extent)) != 0 ||
       (desc->image_row_pitch && layout->row_pitch != from->row_pitch))
      return api_error(parent, CL_INVALID_IMAGE_DESCRIPTOR, "the sizes differ from mem_object's");
   if (layout->cl_format.image_channel_data_type != from->cl_format.image_channel_data_type ||
       storage_order(layout->cl_format.image_channel_order) !=
          storage_order(from->cl_format.image_channel_order)) {
      return api_error(parent, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
                       "image_format cannot share mem_object's pixels");
   }

   layout->api_row_pitch = layout->row_pitch = from->row_pitch;
   layout->slice_pitch = from->slice_pitch;
   *size = parent->size;
   return CL_SUCCESS;
}

static cl_int
check_parent(struct context *context, const struct memory *parent, const cl_image_desc *desc,
             struct image_layout *layout, size_t *size)
{
   const bool is_2d = desc->image_type == CL_MEM_OBJECT_IMAGE2D;

   if (!parent || parent->base.context != context)
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR, "mem_object is not valid here");
   if (is_2d && parent->type == CL_MEM_OBJECT_IMAGE2D)
      return check_image_for_2d(parent, desc, layout, size);

   if (parent->type != CL_MEM_OBJECT_BUFFER ||
       (!is_2d && desc->image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER)) {
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                           "this image_type cannot be made from mem_object");
   }
   if (*size > parent->size) {
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR,
                           "the image needs %zu bytes, and its buffer has %zu", *size,
                           parent->size);
   }
   return is_2d ? check_buffer_for_2d(parent, layout) : CL_SUCCESS;
}

/* An image that kernels may read or write is useful even if they can only read its format. */
static cl_int
check_format(struct context *context, cl_image_format format, cl_mem_object_type type,
             cl_mem_flags flags)
{
   if (image_format_is_offered(context, format, type,
                               flags & CL_MEM_WRITE_ONLY ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY))
      return CL_SUCCESS;
   return context_error(context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                        "no device has channel order 0x%x with type 0x%x for this image and access",
                        format.image_channel_order, format.image_channel_data_type);
}

static cl_int
create_view(struct context *context, cl_mem_flags flags, const cl_image_desc *desc,
            struct image_layout *layout, size_t size, const void *host_ptr, struct memory **image)
{
   struct memory *parent = memory_from_handle(desc->mem_object);

   cl_int error = check_parent(context, parent, desc, layout, &size);
   if (!error)
      error = api_view_flags(parent, &flags);
   if (!error)
      error = check_format(context, layout->cl_format, desc->image_type, flags);
   if (error)
      return error;
   if (host_ptr)
      return context_error(context, CL_INVALID_HOST_PTR, "host_ptr is given with mem_object");

   *image = memory_create_view(parent, desc->image_type, flags, 0, size);
   if (!*image)
      return api_out_of_memory(context);

   (*image)->image = *layout;
   return image_init_view(*image);
}

static cl_int
create_root(struct context *context, cl_mem_flags flags, cl_mem_object_type type,
            const struct image_layout *given, size_t size, void *host_ptr, struct memory **image)
{
   cl_int error = api_root_flags(context, &flags, host_ptr);
   if (!error)
      error = check_format(context, given->cl_format, type, flags);
   if (error)
      return error;

   struct image_layout layout = *given;
   if (!(flags & CL_MEM_USE_HOST_PTR)) {
      layout.api_row_pitch = layout.row_pitch = layout.extent[0] * layout.pixel_size;
      layout.slice_pitch = layout.row_pitch * layout.extent[1];
      size = layout.slice_pitch * layout.extent[2];
   }
   if (layout.extent[0] * layout.extent[1] * layout.extent[2] * layout.pixel_size >
       api_max_alloc_size(context)) {
      return context_error(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                           "%zu bytes are above CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
   }

   *image = memory_create(context, type, flags, size);
   if (!*image)
      return api_out_of_memory(context);

   (*image)->image = layout;
   return memory_init_storage(*image, host_ptr, given->row_pitch, given->slice_pitch);
}

static cl_int
create_image(cl_context handle, const cl_mem_properties *properties, cl_mem_flags flags,
             const cl_image_format *format, const cl_image_desc *desc, void *host_ptr,
             struct memory **image)
{
   struct context *context = context_from_handle(handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!context_has_feature(context, images))
      return context_error(context, CL_INVALID_OPERATION, "no device of the context has images");
   if (properties && properties[0])
      return context_error(context, CL_INVALID_PROPERTY, "images have no properties");
   if (!desc)
      return context_error(context, CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL");

   struct image_layout layout;
   size_t size;
   cl_int error = api_check_memory_flags(context, flags);
   if (!error) {
      const bool has_data =
         host_ptr || (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) || desc->mem_object;
      error = describe_image(context, format, desc, has_data, &layout, &size);
   }
   if (error)
      return error;

   if (desc->mem_object || desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
      error = create_view(context, flags, desc, &layout, size, host_ptr, image);
   else
      error = create_root(context, flags, desc->image_type, &layout, size, host_ptr, image);

   if (!error)
      (*image)->num_properties = properties ? 1 : 0;
   return error;
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                            cl_mem_flags flags, const cl_image_format *image_format,
                            const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
   API_ENTER();
   struct memory *image = NULL;
   const cl_int error =
      create_image(context, properties, flags, image_format, image_desc, host_ptr, &image);
   return api_memory_result(image, error, errcode_ret);
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
              const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret)
{
   API_ENTER();
   struct memory *image = NULL;
   const cl_int error =
      create_image(context, NULL, flags, image_format, image_desc, host_ptr, &image);
   return api_memory_result(image, error, errcode_ret);
}

/* OpenCL 1.1 has no descriptor to blame. */
static cl_mem
create_image_1_1(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                 const cl_image_desc *desc, void *host_ptr, cl_int *errcode_ret)
{
   struct memory *image = NULL;
   const cl_int error = create_image(context, NULL, flags, format, desc, host_ptr, &image);

   return api_memory_result(
      image, error == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error, errcode_ret);
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                size_t image_width, size_t image_height, size_t image_row_pitch, void *host_ptr,
                cl_int *errcode_ret)
{
   API_ENTER();
   const cl_image_desc desc = {
      .image_type = CL_MEM_OBJECT_IMAGE2D,
      .image_width = image_width,
      .image_height = image_height,
      .image_row_pitch = image_row_pitch,
   };
   return create_image_1_1(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch,
                size_t image_slice_pitch, void *host_ptr, cl_int *errcode_ret)
{
   API_ENTER();
   const cl_image_desc desc = {
      .image_type = CL_MEM_OBJECT_IMAGE3D,
      .image_width = image_width,
      .image_height = image_height,
      .image_depth = image_depth,
      .image_row_pitch = image_row_pitch,
      .image_slice_pitch = image_slice_pitch,
   };
   return create_image_1_1(context, flags, image_format, &desc, host_ptr, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetSupportedImageFormats(cl_context context_handle, cl_mem_flags flags,
                           cl_mem_object_type image_type, cl_uint num_entries,
                           cl_image_format *image_formats, cl_uint *num_image_formats)
{
   API_ENTER();
   struct context *context = context_from_handle(context_handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");

   const cl_int error = api_check_memory_flags(context, flags);
   if (error)
      return error;
   if (!is_image_type(image_type))
      return context_error(context, CL_INVALID_VALUE, "image_type 0x%x is unknown", image_type);
   if (image_formats && !num_entries)
      return context_error(context, CL_INVALID_VALUE, "num_entries is 0");

   const unsigned count = image_formats_list(context, image_type, flags, image_formats,
                                             image_formats ? num_entries : 0);
   if (num_image_formats)
      *num_image_formats = count;
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetImageInfo(cl_mem image_handle, cl_image_info param_name, size_t param_value_size,
               void *param_value, size_t *param_value_size_ret)
{
   API_ENTER();
   const struct memory *image = memory_from_handle(image_handle);
   if (!image || !memory_is_image(image))
      return api_invalid(CL_INVALID_MEM_OBJECT, "image");

   const struct info info = {image->base.context, param_value_size, param_value,
                             param_value_size_ret};
   const struct image_layout *layout = &image->image;
   const bool is_1d_array = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
   const bool is_2d_array = image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
   const bool is_3d = image->type == CL_MEM_OBJECT_IMAGE3D;
   const bool has_height = image->type == CL_MEM_OBJECT_IMAGE2D || is_2d_array || is_3d;

   switch (param_name) {
   case CL_IMAGE_FORMAT:
      return info_bytes(&info, &layout->cl_format, sizeof(layout->cl_format));
   case CL_IMAGE_ELEMENT_SIZE:
      return info_value(&info, size_t, layout->pixel_size);
   case CL_IMAGE_ROW_PITCH:
      return info_value(&info, size_t, layout->api_row_pitch);
   case CL_IMAGE_SLICE_PITCH:
      return info_value(&info, size_t, api_slice_pitch(image, image_layout_at(image, 0)));
   case CL_IMAGE_WIDTH:
      return info_value(&info, size_t, layout->extent[0]);
   case CL_IMAGE_HEIGHT:
      return info_value(&info, size_t, has_height ? layout->extent[1] : 0);
   case CL_IMAGE_DEPTH:
      return info_value(&info, size_t, is_3d ? layout->extent[2] : 0);
   case CL_IMAGE_ARRAY_SIZE:
      return info_value(&info, size_t,
                        is_1d_array || is_2d_array ? layout->extent[is_1d_array ? 1 : 2] : 0);
   case CL_IMAGE_BUFFER:
      return info_value(&info, cl_mem, memory_to_handle(image->parent));
   case CL_IMAGE_NUM_MIP_LEVELS:
   case CL_IMAGE_NUM_SAMPLES:
      return info_value(&info, cl_uint, 0);
   default:
      return info_unknown(&info, param_name);
   }
}

size_t
api_slice_pitch(const struct memory *image, struct layout layout)
{
   if (image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
      return layout.row_pitch;
   return image_type_has_slices(image->type) ? layout.slice_pitch : 0;
}
