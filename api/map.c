/* SPDX-License-Identifier: MIT */

#include "core/map.h"

#include "api/memory.h"
#include "core/image.h"

cl_int
api_check_map_flags(struct queue *queue, cl_map_flags flags)
{
   if ((flags & ~(CL_MAP_READ | CL_MAP_WRITE)) && flags != CL_MAP_WRITE_INVALIDATE_REGION) {
      return api_error(queue, CL_INVALID_VALUE,
                       "map flags 0x%llx are unknown or do not go together",
                       (unsigned long long)flags);
   }
   return CL_SUCCESS;
}

/* Gives the layout at which the application finds the region. */
static cl_int
map_region(const struct enqueue *enqueue, cl_command_type type, const struct place *object,
           struct region region, cl_map_flags flags, bool blocking, struct layout *layout)
{
   struct queue *queue = enqueue->queue;

   cl_int error = api_check_map_flags(queue, flags);
   if (!error)
      error = api_check_host_access(object->memory, flags & CL_MAP_READ, flags & ~CL_MAP_READ);
   if (error)
      return error;

   struct mapping *mapping = mapping_create(queue->device, object, region, flags);
   if (!mapping)
      return api_error(queue, CL_MAP_FAILURE, "no memory to map %zu bytes", region_bytes(region));

   *layout = mapping->host.layout;
   error = api_submit(enqueue, mapping_create_map_command(mapping, queue, type), blocking);
   if (error)
      mapping_destroy(mapping);
   else
      mapping_publish(mapping);
   return error;
}

CL_API_ENTRY void *CL_API_CALL
clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                   cl_map_flags map_flags, size_t offset, size_t size, cl_uint num_events,
                   const cl_event *events, cl_event *event, cl_int *errcode_ret)
{
   API_ENTER();
   struct enqueue enqueue;
   struct place object;
   struct layout layout = {0};

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_find_buffer_range(enqueue.queue, buffer, "buffer", offset, size, &object);
   if (!error && !size)
      error = api_error(enqueue.queue, CL_INVALID_VALUE, "size is 0");
   if (!error) {
      error = map_region(&enqueue, CL_COMMAND_MAP_BUFFER, &object, region_linear(size), map_flags,
                         blocking_map, &layout);
   }
   return api_result(host_pointer(layout.offset), error, errcode_ret);
}

CL_API_ENTRY void *CL_API_CALL
clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                  cl_map_flags map_flags, const size_t *origin, const size_t *region,
                  size_t *image_row_pitch, size_t *image_slice_pitch, cl_uint num_events,
                  const cl_event *events, cl_event *event, cl_int *errcode_ret)
{
   API_ENTER();
   struct enqueue enqueue;
   struct place object;
   struct region bytes;
   struct layout layout;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_find_image_region(enqueue.queue, image, "image", origin, region, &object, &bytes);
   if (error)
      return api_result(NULL, error, errcode_ret);

   const struct memory *memory = object.memory;
   if (!image_row_pitch || (!image_slice_pitch && image_type_has_slices(memory->type)))
      error = api_error(memory, CL_INVALID_VALUE, "image_row_pitch or image_slice_pitch is NULL");
   else
      error = map_region(&enqueue, CL_COMMAND_MAP_IMAGE, &object, bytes, map_flags, blocking_map,
                         &layout);
   if (error)
      return api_result(NULL, error, errcode_ret);

   *image_row_pitch =
      memory->flags & CL_MEM_USE_HOST_PTR ? memory->image.api_row_pitch : layout.row_pitch;
   if (image_slice_pitch)
      *image_slice_pitch = api_slice_pitch(memory, layout);
   return api_result(host_pointer(layout.offset), CL_SUCCESS, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                        cl_uint num_events, const cl_event *events, cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   struct memory *memory;

   cl_int error = api_enqueue_init(&enqueue, command_queue, num_events, events, event);
   if (!error)
      error = api_find_memory(enqueue.queue, memobj, "memobj", &memory);
   if (error)
      return error;

   struct mapping *mapping = mapping_take(memory, mapped_ptr);
   if (!mapping)
      return api_error(memory, CL_INVALID_VALUE, "mapped_ptr is not a mapping of memobj");

   error = api_submit(&enqueue, mapping_create_unmap_command(mapping, enqueue.queue), false);
   if (error)
      mapping_publish(mapping);
   else
      mapping_destroy(mapping);
   return error;
}
