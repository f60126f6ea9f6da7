/* SPDX-License-Identifier: MIT */

#include "api/transfer.h"

#include "util/bitscan.h"

#include "api/memory.h"
#include "core/fill.h"

cl_int
api_find_buffer_range(struct queue *queue, cl_mem handle, const char *name, size_t offset,
                      size_t size, struct place *place)
{
   struct memory *buffer;
   const cl_int error = api_find_memory(queue, handle, name, &buffer);
   if (error)
      return error;

   if (buffer->type != CL_MEM_OBJECT_BUFFER)
      return api_error(queue, CL_INVALID_MEM_OBJECT, "%s is not a buffer", name);
   if (size > buffer->size || offset > buffer->size - size) {
      return api_error(queue, CL_INVALID_VALUE, "%zu bytes at offset %zu pass the end of %s (%zu)",
                       size, offset, name, buffer->size);
   }

   *place = place_linear(buffer, offset);
   return CL_SUCCESS;
}

cl_int
api_submit_host_transfer(const struct enqueue *enqueue, cl_command_type type, bool is_read,
                         const struct place *object, const struct place *host, struct region region,
                         bool blocking)
{
   const cl_int error = api_check_host_access(object->memory, is_read, !is_read);
   if (error)
      return error;

   struct hard_event *command = transfer_create_copy(enqueue->queue, type, is_read ? host : object,
                                                     is_read ? object : host, region);
   if (command && blocking)
      transfer_set_blocking(command);
   return api_submit(enqueue, command, blocking);
}

static cl_int
transfer_range(const struct enqueue *enqueue, cl_command_type type, cl_mem buffer, bool blocking,
               size_t offset, size_t size, const void *ptr)
{
   struct place object;
   const cl_int error =
      api_find_buffer_range(enqueue->queue, buffer, "buffer", offset, size, &object);
   if (error)
      return error;
   if (!ptr)
      return api_error(enqueue->queue, CL_INVALID_VALUE, "ptr is NULL");

   const struct place host = place_on_host(ptr);
   return api_submit_host_transfer(enqueue, type, type == CL_COMMAND_READ_BUFFER, &object, &host,
                                   region_linear(size), blocking);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                    size_t offset, size_t size, void *ptr, cl_uint num_events,
                    const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;
   return transfer_range(&enqueue, CL_COMMAND_READ_BUFFER, buffer, blocking_read, offset, size,
                         ptr);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                     size_t offset, size_t size, const void *ptr, cl_uint num_events,
                     const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;
   return transfer_range(&enqueue, CL_COMMAND_WRITE_BUFFER, buffer, blocking_write, offset, size,
                         ptr);
}

/* One end of a rectangular transfer, as the application gave it. */
struct rect {
   const char *name;
   const size_t *origin;
   size_t row_pitch, slice_pitch;
};

/* Gives x + y * row_pitch + z * slice_pitch, or false if that overflows. */
static bool
offset_of(const struct layout *layout, size_t x, size_t y, size_t z, size_t *offset)
{
   size_t rows, slices;

   return !__builtin_mul_overflow(y, layout->row_pitch, &rows) &&
          !__builtin_mul_overflow(z, layout->slice_pitch, &slices) &&
          !__builtin_add_overflow(rows, slices, offset) &&
          !__builtin_add_overflow(*offset, x, offset);
}

static cl_int
rect_layout(struct queue *queue, const struct rect *rect, const size_t *region,
            struct layout *layout)
{
   const size_t *origin = rect->origin;
   size_t slice, span, end;

   if (!region || !region[0] || !region[1] || !region[2])
      return api_error(queue, CL_INVALID_VALUE, "region is NULL or has a 0");
   if (!origin)
      return api_error(queue, CL_INVALID_VALUE, "the origin in %s is NULL", rect->name);

   layout->row_pitch = rect->row_pitch ? rect->row_pitch : region[0];
   if (layout->row_pitch < region[0])
      return api_error(queue, CL_INVALID_VALUE, "the row pitch of %s is below region[0]",
                       rect->name);

   const bool overflows = __builtin_mul_overflow(layout->row_pitch, region[1], &slice);
   layout->slice_pitch = rect->slice_pitch ? rect->slice_pitch : slice;
   if (overflows || layout->slice_pitch < slice || layout->slice_pitch % layout->row_pitch) {
      return api_error(queue, CL_INVALID_VALUE,
                       "the slice pitch of %s is not a multiple of its row pitch, at least "
                       "region[1] times",
                       rect->name);
   }

   if (!offset_of(layout, origin[0], origin[1], origin[2], &layout->offset) ||
       !offset_of(layout, region[0], region[1] - 1, region[2] - 1, &span) ||
       __builtin_add_overflow(layout->offset, span, &end))
      return api_error(queue, CL_INVALID_VALUE, "the region in %s is out of range", rect->name);
   return CL_SUCCESS;
}

static struct region
rect_region(const size_t *region)
{
   return (struct region){region[0], region[1], region[2]};
}

static cl_int
find_buffer_rect(struct queue *queue, cl_mem buffer, const struct rect *rect, const size_t *region,
                 struct place *place)
{
   struct layout layout;

   /* A bad handle is the first thing to report. */
   cl_int error = api_find_buffer_range(queue, buffer, rect->name, 0, 0, place);
   if (!error)
      error = rect_layout(queue, rect, region, &layout);
   if (error)
      return error;

   error = api_find_buffer_range(queue, buffer, rect->name, layout.offset,
                                 region_span(rect_region(region), layout), place);
   place->layout = layout;
   return error;
}

static cl_int
transfer_rect(const struct enqueue *enqueue, cl_command_type type, cl_mem buffer, bool blocking,
              const struct rect *in_buffer, const struct rect *in_host, const size_t *region,
              const void *ptr)
{
   struct place object, host = {0};

   cl_int error = find_buffer_rect(enqueue->queue, buffer, in_buffer, region, &object);
   if (!error)
      error = rect_layout(enqueue->queue, in_host, region, &host.layout);
   if (error)
      return error;
   if (!ptr)
      return api_error(enqueue->queue, CL_INVALID_VALUE, "ptr is NULL");

   host.layout.offset += (size_t)ptr;
   return api_submit_host_transfer(enqueue, type, type == CL_COMMAND_READ_BUFFER_RECT, &object,
                                   &host, rect_region(region), blocking);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                        const size_t *buffer_origin, const size_t *host_origin,
                        const size_t *region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
                        size_t host_row_pitch, size_t host_slice_pitch, void *ptr,
                        cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;

   const struct rect src = {"buffer", buffer_origin, buffer_row_pitch, buffer_slice_pitch};
   const struct rect dst = {"ptr", host_origin, host_row_pitch, host_slice_pitch};
   return transfer_rect(&enqueue, CL_COMMAND_READ_BUFFER_RECT, buffer, blocking_read, &src, &dst,
                        region, ptr);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                         const size_t *buffer_origin, const size_t *host_origin,
                         const size_t *region, size_t buffer_row_pitch, size_t buffer_slice_pitch,
                         size_t host_row_pitch, size_t host_slice_pitch, const void *ptr,
                         cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   const cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (error)
      return error;

   const struct rect dst = {"buffer", buffer_origin, buffer_row_pitch, buffer_slice_pitch};
   const struct rect src = {"ptr", host_origin, host_row_pitch, host_slice_pitch};
   return transfer_rect(&enqueue, CL_COMMAND_WRITE_BUFFER_RECT, buffer, blocking_write, &dst, &src,
                        region, ptr);
}

/* Walks both ends' rows in the order of their addresses. */
static bool
rows_overlap(struct layout a, struct layout b, struct region region)
{
   const size_t rows = region.height * region.depth;

   if (a.offset + region_span(region, a) <= b.offset ||
       b.offset + region_span(region, b) <= a.offset)
      return false;

   for (size_t i = 0, j = 0; i < rows && j < rows;) {
      const size_t in_a = layout_row(a, region, i), in_b = layout_row(b, region, j);

      if (in_a + region.width <= in_b)
         i++;
      else if (in_b + region.width <= in_a)
         j++;
      else
         return true;
   }
   return false;
}

static const struct memory *
place_in_root(const struct place *place, struct layout *layout)
{
   *layout = place->layout;
   if (!place->memory)
      return NULL;

   layout->offset += place->memory->offset;
   return place->memory->root;
}

cl_int
api_make_copy(struct queue *queue, cl_command_type type, const struct place *dst,
              const struct place *src, struct region region, struct hard_event **command)
{
   struct layout to, from;

   if (place_in_root(dst, &to) == place_in_root(src, &from) && rows_overlap(to, from, region))
      return api_error(queue, CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
   return api_made(queue, transfer_create_copy(queue, type, dst, src, region), command);
}

cl_int
api_make_copy_buffer(struct queue *queue, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                     size_t dst_offset, size_t size, struct hard_event **command)
{
   struct place src, dst;

   cl_int error = api_find_buffer_range(queue, src_buffer, "src_buffer", src_offset, size, &src);
   if (!error)
      error = api_find_buffer_range(queue, dst_buffer, "dst_buffer", dst_offset, size, &dst);
   if (error)
      return error;
   return api_make_copy(queue, CL_COMMAND_COPY_BUFFER, &dst, &src, region_linear(size), command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                    size_t src_offset, size_t dst_offset, size_t size, cl_uint num_events,
                    const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error) {
      error = api_make_copy_buffer(enqueue.queue, src_buffer, dst_buffer, src_offset, dst_offset,
                                   size, &command);
   }
   return error ? error : api_submit(&enqueue, command, false);
}

cl_int
api_make_copy_buffer_rect(struct queue *queue, cl_mem src_buffer, cl_mem dst_buffer,
                          const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                          size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                          size_t dst_slice_pitch, struct hard_event **command)
{
   const struct rect from = {"src_buffer", src_origin, src_row_pitch, src_slice_pitch};
   const struct rect to = {"dst_buffer", dst_origin, dst_row_pitch, dst_slice_pitch};
   struct place src, dst;

   cl_int error = find_buffer_rect(queue, src_buffer, &from, region, &src);
   if (!error)
      error = find_buffer_rect(queue, dst_buffer, &to, region, &dst);
   if (error)
      return error;

   if (src.memory == dst.memory && src.layout.row_pitch != dst.layout.row_pitch &&
       src.layout.slice_pitch != dst.layout.slice_pitch)
      return api_error(queue, CL_INVALID_VALUE, "both pitches differ within one buffer");
   return api_make_copy(queue, CL_COMMAND_COPY_BUFFER_RECT, &dst, &src, rect_region(region),
                        command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                        const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                        size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                        size_t dst_slice_pitch, cl_uint num_events, const cl_event *events,
                        cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error) {
      error = api_make_copy_buffer_rect(enqueue.queue, src_buffer, dst_buffer, src_origin,
                                        dst_origin, region, src_row_pitch, src_slice_pitch,
                                        dst_row_pitch, dst_slice_pitch, &command);
   }
   return error ? error : api_submit(&enqueue, command, false);
}

cl_int
api_check_pattern(struct queue *queue, const void *pattern, size_t pattern_size, size_t offset,
                  size_t size)
{
   if (!pattern)
      return api_error(queue, CL_INVALID_VALUE, "pattern is NULL");
   if (pattern_size > FILL_MAX_PATTERN_SIZE || !util_is_power_of_two_nonzero(pattern_size)) {
      return api_error(queue, CL_INVALID_VALUE, "pattern_size %zu is not a power of two up to %u",
                       pattern_size, FILL_MAX_PATTERN_SIZE);
   }
   if (offset % pattern_size || size % pattern_size)
      return api_error(queue, CL_INVALID_VALUE, "the range is not aligned to pattern_size");
   return CL_SUCCESS;
}

cl_int
api_make_fill_buffer(struct queue *queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                     size_t offset, size_t size, struct hard_event **command)
{
   struct place dst;

   cl_int error = api_find_buffer_range(queue, buffer, "buffer", offset, size, &dst);
   if (!error)
      error = api_check_pattern(queue, pattern, pattern_size, offset, size);
   if (error)
      return error;

   return api_made(queue,
                   transfer_create_fill(queue, CL_COMMAND_FILL_BUFFER, &dst, region_linear(size),
                                        pattern, pattern_size),
                   command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern,
                    size_t pattern_size, size_t offset, size_t size, cl_uint num_events,
                    const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct hard_event *command;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error =
         api_make_fill_buffer(enqueue.queue, buffer, pattern, pattern_size, offset, size, &command);
   return error ? error : api_submit(&enqueue, command, false);
}
