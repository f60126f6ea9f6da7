/* SPDX-License-Identifier: MIT */

/* The calls of cl_khr_command_buffer that record a command. */

#include "api/program.h"
#include "api/transfer.h"
#include "core/command_buffer.h"
#include "core/launch.h"

/* The arguments that come before and after each call's own. */
#define LEADING_ARGUMENTS \
   cl_command_buffer_khr handle, cl_command_queue queue, const cl_command_properties_khr *properties
#define TRAILING_ARGUMENTS                                                           \
   cl_uint num_waits, const cl_sync_point_khr *waits, cl_sync_point_khr *sync_point, \
      cl_mutable_command_khr *mutable_handle
#define RECORDING_FROM_ARGUMENTS                                              \
   {                                                                          \
      handle, queue, properties, num_waits, waits, sync_point, mutable_handle \
   }

struct recording {
   cl_command_buffer_khr handle;
   cl_command_queue given_queue;
   const cl_command_properties_khr *properties;
   cl_uint num_waits;
   const cl_sync_point_khr *waits;
   cl_sync_point_khr *sync_point;
   cl_mutable_command_khr *mutable_handle;

   /* Set by recording_begin(), and by the call itself. */
   struct command_buffer *buffer;
   struct queue *queue;
   struct hard_event *command;
};

/* Commands are replayed in the order of recording, which satisfies every valid list. */
static cl_int
check_sync_points(const struct recording *r)
{
   if (!r->waits != !r->num_waits) {
      return api_error(r->buffer, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                       "sync_point_wait_list and its length disagree");
   }

   for (unsigned i = 0; i < r->num_waits; i++) {
      if (r->waits[i] == 0 || r->waits[i] > p_atomic_read(&r->buffer->last_sync_point)) {
         return api_error(r->buffer, CL_INVALID_SYNC_POINT_WAIT_LIST_KHR,
                          "sync_point_wait_list[%u] is not one of the command buffer's", i);
      }
   }
   return CL_SUCCESS;
}

static cl_int
recording_begin(struct recording *r)
{
   struct command_buffer *buffer = command_buffer_from_handle(r->handle);
   if (!buffer)
      return api_invalid(CL_INVALID_COMMAND_BUFFER_KHR, "command_buffer");
   if (r->given_queue)
      return api_error(buffer, CL_INVALID_COMMAND_QUEUE, "command_queue is not NULL");
   if (r->properties && r->properties[0])
      return api_error(buffer, CL_INVALID_VALUE, "properties is not empty");
   if (r->mutable_handle)
      return api_error(buffer, CL_INVALID_VALUE, "mutable_handle is not NULL");
   if (p_atomic_read(&buffer->finalized))
      return api_error(buffer, CL_INVALID_OPERATION, "command_buffer is finalized");

   r->buffer = buffer;
   r->queue = buffer->queue;
   return check_sync_points(r);
}

static cl_int
recording_end(const struct recording *r)
{
   cl_sync_point_khr sync_point;
   const cl_int error = command_buffer_record(r->buffer, r->command, &sync_point);
   if (error)
      return api_error(r->buffer, error, "the command could not be recorded");

   if (r->sync_point)
      *r->sync_point = sync_point;
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandBarrierWithWaitListKHR(LEADING_ARGUMENTS, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   const cl_int error = recording_begin(&r);
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandCopyBufferKHR(LEADING_ARGUMENTS, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                       size_t dst_offset, size_t size, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_copy_buffer(r.queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
                                   &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandCopyBufferRectKHR(LEADING_ARGUMENTS, cl_mem src_buffer, cl_mem dst_buffer,
                           const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                           size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                           size_t dst_slice_pitch, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_copy_buffer_rect(r.queue, src_buffer, dst_buffer, src_origin, dst_origin,
                                        region, src_row_pitch, src_slice_pitch, dst_row_pitch,
                                        dst_slice_pitch, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandCopyBufferToImageKHR(LEADING_ARGUMENTS, cl_mem src_buffer, cl_mem dst_image,
                              size_t src_offset, const size_t *dst_origin, const size_t *region,
                              TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_copy_buffer_to_image(r.queue, src_buffer, dst_image, src_offset, dst_origin,
                                            region, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandCopyImageKHR(LEADING_ARGUMENTS, cl_mem src_image, cl_mem dst_image,
                      const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                      TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_copy_image(r.queue, src_image, dst_image, src_origin, dst_origin, region,
                                  &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandCopyImageToBufferKHR(LEADING_ARGUMENTS, cl_mem src_image, cl_mem dst_buffer,
                              const size_t *src_origin, const size_t *region, size_t dst_offset,
                              TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_copy_image_to_buffer(r.queue, src_image, dst_buffer, src_origin, region,
                                            dst_offset, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandFillBufferKHR(LEADING_ARGUMENTS, cl_mem buffer, const void *pattern, size_t pattern_size,
                       size_t offset, size_t size, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error =
         api_make_fill_buffer(r.queue, buffer, pattern, pattern_size, offset, size, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandFillImageKHR(LEADING_ARGUMENTS, cl_mem image, const void *fill_color, const size_t *origin,
                      const size_t *region, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_fill_image(r.queue, image, fill_color, origin, region, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandSVMMemcpyKHR(LEADING_ARGUMENTS, void *dst_ptr, const void *src_ptr, size_t size,
                      TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_svm_copy(r.queue, dst_ptr, src_ptr, size, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandSVMMemFillKHR(LEADING_ARGUMENTS, void *svm_ptr, const void *pattern, size_t pattern_size,
                       size_t size, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_svm_fill(r.queue, svm_ptr, pattern, pattern_size, size, &r.command);
   }
   return error ? error : recording_end(&r);
}

CL_API_ENTRY cl_int CL_API_CALL
clCommandNDRangeKernelKHR(LEADING_ARGUMENTS, cl_kernel kernel, cl_uint work_dim,
                          const size_t *global_offset, const size_t *global_size,
                          const size_t *local_size, TRAILING_ARGUMENTS)
{
   API_ENTER();
   struct recording r = RECORDING_FROM_ARGUMENTS;
   cl_int error = recording_begin(&r);
   if (!error) {
      error = api_make_nd_range(r.queue, kernel, work_dim, global_offset, global_size, local_size,
                                &r.command);
   }
   if (!error && launch_enqueues_kernels(r.command)) {
      hard_event_discard(r.command);
      return api_error(r.buffer, CL_INVALID_OPERATION, "a kernel that enqueues cannot be recorded");
   }
   return error ? error : recording_end(&r);
}
