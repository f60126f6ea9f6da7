/* SPDX-License-Identifier: MIT */

#include "api/transfer.h"

#include "api/memory.h"
#include "core/image.h"
#include "core/image_format.h"

static cl_int
find_image(struct queue *queue, cl_mem handle, const char *name, struct memory **image)
{
   if (!queue->device->features.images)
      return api_error(queue, CL_INVALID_OPERATION, "the queue's device has no images");

   cl_int error = api_find_memory(queue, handle, name, image);
   if (error)
      return error;
   if (!memory_is_image(*image))
      return api_error(queue, CL_INVALID_MEM_OBJECT, "%s is not an image", name);

   /* With one device, creating the image has checked this. */
   if (queue->base.context->num_devices > 1)
      error = image_check_device(*image, queue->device, 0);
   if (error)
      return api_error(queue, error, "the queue's device lacks the size or format of %s", name);
   return CL_SUCCESS;
}

cl_int
api_find_image_region(struct queue *queue, cl_mem handle, const char *name, const size_t *origin,
                      const size_t *pixels, struct place *place, struct region *region)
{
   struct memory *image;
   const cl_int error = find_image(queue, handle, name, &image);
   if (error)
      return error;
   if (!origin || !pixels)
      return api_error(queue, CL_INVALID_VALUE, "the origin or the region in %s is NULL", name);

   const struct image_layout *layout = &image->image;
   for (unsigned i = 0; i < 3; i++) {
      if (!pixels[i] || pixels[i] > layout->extent[i] ||
          origin[i] > layout->extent[i] - pixels[i]) {
         return api_error(queue, CL_INVALID_VALUE,
                          "region (%zu, %zu, %zu) at (%zu, %zu, %zu) is empty or outside %s",
                          pixels[0], pixels[1], pixels[2], origin[0], origin[1], origin[2], name);
      }
   }

   const size_t offset = origin[0] * layout->pixel_size + origin[1] * layout->row_pitch +
                         origin[2] * layout->slice_pitch;
   *place = (struct place){.memory = image, .layout = image_layout_at(image, offset)};
   *region = (struct region){pixels[0] * layout->pixel_size, pixels[1], pixels[2]};
   return CL_SUCCESS;
}

static cl_int
transfer_pixels(const struct enqueue *enqueue, cl_command_type type, cl_mem image, bool blocking,
                const size_t *origin, const size_t *pixels, struct layout in_host)
{
   struct queue *queue = enqueue->queue;
   struct place object, host = {.layout = in_host};
   struct layout *layout = &host.layout;
   struct region region;
   size_t slice;

   const cl_int error =
      api_find_image_region(queue, image, "image", origin, pixels, &object, &region);
   if (error)
      return error;
   if (!layout->offset)
      return api_error(queue, CL_INVALID_VALUE, "ptr is NULL");

   const cl_mem_object_type image_type = object.memory->type;
   if (layout->slice_pitch && !image_type_has_slices(image_type))
      return api_error(queue, CL_INVALID_VALUE,
                       "the slice pitch is not 0, but image has no slices");
   if (image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY && layout->slice_pitch)
      *layout = (struct layout){.offset = layout->offset, .row_pitch = layout->slice_pitch};

   if (!layout->row_pitch)
      layout->row_pitch = region.width;
   if (layout->row_pitch < region.width ||
       __builtin_mul_overflow(layout->row_pitch, region.height, &slice))
      return api_error(queue, CL_INVALID_VALUE, "the row pitch does not fit the region");

   if (!layout->slice_pitch)
      layout->slice_pitch = slice;
   if (layout->slice_pitch < slice)
      return api_error(queue, CL_INVALID_VALUE, "the slice pitch does not fit the region");

   return api_submit_host_transfer(enqueue, type, type == CL_COMMAND_READ_IMAGE, &object, &host,
                                   region, blocking);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                   const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
                   void *ptr, cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;
   return transfer_pixels(&enqueue, CL_COMMAND_READ_IMAGE, image, blocking_read, origin, region,
                          (struct layout){(size_t)ptr, row_pitch, slice_pitch});
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                    const size_t *origin, const size_t *region, size_t input_row_pitch,
                    size_t input_slice_pitch, const void *ptr, cl_uint num_events,
                    const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;
   return transfer_pixels(&enqueue, CL_COMMAND_WRITE_IMAGE, image, blocking_write, origin, region,
                          (struct layout){(size_t)ptr, input_row_pitch, input_slice_pitch});
}

cl_int
api_make_copy_image(struct queue *queue, cl_mem src_image, cl_mem dst_image,
                    const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                    struct hard_event **command)
{
   struct place src, dst;
   struct region bytes;

   cl_int error = find_image(queue, src_image, "src_image", &src.memory);
   if (!error)
      error = find_image(queue, dst_image, "dst_image", &dst.memory);
   if (error)
      return error;

   if (memcmp(&src.memory->image.cl_format, &dst.memory->image.cl_format,
              sizeof(cl_image_format)) != 0)
      return api_error(queue, CL_IMAGE_FORMAT_MISMATCH, "src_image and dst_image differ in format");

   error = api_find_image_region(queue, src_image, "src_image", src_origin, region, &src, &bytes);
   if (!error)
      error =
         api_find_image_region(queue, dst_image, "dst_image", dst_origin, region, &dst, &bytes);
   if (error)
      return error;

   return api_make_copy(queue, CL_COMMAND_COPY_IMAGE, &dst, &src, bytes, command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                   const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                   cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error) {
      error = api_make_copy_image(enqueue.queue, src_image, dst_image, src_origin, dst_origin,
                                  region, &command);
   }
   return error ? error : api_submit(&enqueue, command, false);
}

/* Finds the buffer's end of a copy between it and an image. */
static cl_int
find_packed_pixels(struct queue *queue, cl_mem buffer, const char *name, size_t offset,
                   const struct memory *image, struct region region, struct place *place)
{
   const cl_int error =
      api_find_buffer_range(queue, buffer, name, offset, region_bytes(region), place);
   if (error)
      return error;
   if (image->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && image->parent == place->memory)
      return api_error(queue, CL_INVALID_MEM_OBJECT, "the image was made from %s", name);

   place->layout = layout_packed(offset, region);
   return CL_SUCCESS;
}

cl_int
api_make_copy_image_to_buffer(struct queue *queue, cl_mem src_image, cl_mem dst_buffer,
                              const size_t *src_origin, const size_t *region, size_t dst_offset,
                              struct hard_event **command)
{
   struct place src, dst;
   struct region bytes;

   cl_int error =
      api_find_image_region(queue, src_image, "src_image", src_origin, region, &src, &bytes);
   if (!error)
      error =
         find_packed_pixels(queue, dst_buffer, "dst_buffer", dst_offset, src.memory, bytes, &dst);
   if (error)
      return error;
   return api_make_copy(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, &dst, &src, bytes, command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
                           const size_t *src_origin, const size_t *region, size_t dst_offset,
                           cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error) {
      error = api_make_copy_image_to_buffer(enqueue.queue, src_image, dst_buffer, src_origin,
                                            region, dst_offset, &command);
   }
   return error ? error : api_submit(&enqueue, command, false);
}

cl_int
api_make_copy_buffer_to_image(struct queue *queue, cl_mem src_buffer, cl_mem dst_image,
                              size_t src_offset, const size_t *dst_origin, const size_t *region,
                              struct hard_event **command)
{
   struct place src, dst;
   struct region bytes;

   cl_int error =
      api_find_image_region(queue, dst_image, "dst_image", dst_origin, region, &dst, &bytes);
   if (!error)
      error =
         find_packed_pixels(queue, src_buffer, "src_buffer", src_offset, dst.memory, bytes, &src);
   if (error)
      return error;
   return api_make_copy(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, &dst, &src, bytes, command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
                           size_t src_offset, const size_t *dst_origin, const size_t *region,
                           cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error) {
      error = api_make_copy_buffer_to_image(enqueue.queue, src_buffer, dst_image, src_offset,
                                            dst_origin, region, &command);
   }
   return error ? error : api_submit(&enqueue, command, false);
}

cl_int
api_make_fill_image(struct queue *queue, cl_mem image, const void *fill_color, const size_t *origin,
                    const size_t *region, struct hard_event **command)
{
   struct place dst;
   struct region bytes;

   const cl_int error = api_find_image_region(queue, image, "image", origin, region, &dst, &bytes);
   if (error)
      return error;
   if (!fill_color)
      return api_error(queue, CL_INVALID_VALUE, "fill_color is NULL");

   const struct image_layout *layout = &dst.memory->image;
   alignas(16) uint8_t pixel[IMAGE_MAX_PIXEL_SIZE];
   image_format_pack(layout->cl_format, fill_color, pixel);

   return api_made(
      queue,
      transfer_create_fill(queue, CL_COMMAND_FILL_IMAGE, &dst, bytes, pixel, layout->pixel_size),
      command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color,
                   const size_t *origin, const size_t *region, cl_uint num_events,
                   const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_make_fill_image(enqueue.queue, image, fill_color, origin, region, &command);
   return error ? error : api_submit(&enqueue, command, false);
}
