/* SPDX-License-Identifier: MIT */

#include "api/api.h"
#include "core/device_queue.h"
#include "core/wait.h"

struct queue_request {
   cl_command_queue_properties flags;
   cl_queue_properties size;
   const cl_queue_properties *list;
   unsigned list_length;
};

static cl_int
parse_properties(struct context *context, struct queue_request *request)
{
   const cl_queue_properties *list = request->list;
   bool has_flags = false, has_size = false;
   unsigned i = 0;

   for (; list && list[i]; i += 2) {
      if (list[i] == CL_QUEUE_PROPERTIES && !has_flags) {
         has_flags = true;
         request->flags = list[i + 1];
      } else if (list[i] == CL_QUEUE_SIZE && !has_size) {
         has_size = true;
         request->size = list[i + 1];
      } else {
         return api_error(context, CL_INVALID_VALUE, "property 0x%lx is unknown or given twice",
                          (long)list[i]);
      }
   }

   if (has_size && !(request->flags & CL_QUEUE_ON_DEVICE))
      return api_error(context, CL_INVALID_VALUE, "CL_QUEUE_SIZE is for device queues alone");
   request->list_length = list ? i + 1 : 0;
   return CL_SUCCESS;
}

static cl_int
check_flags(struct context *context, const struct device *device,
            const struct queue_request *request)
{
   const cl_command_queue_properties flags = request->flags;

   if (flags & ~(QUEUE_HOST_PROPERTIES | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT))
      return api_error(context, CL_INVALID_VALUE, "properties has an unknown bit");
   if ((flags & CL_QUEUE_ON_DEVICE_DEFAULT) && !(flags & CL_QUEUE_ON_DEVICE))
      return api_error(context, CL_INVALID_VALUE, "a default queue must be a device queue");
   if (!(flags & CL_QUEUE_ON_DEVICE))
      return CL_SUCCESS;

   if (!(flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
      return api_error(context, CL_INVALID_VALUE, "a device queue must be out of order");
   if (!device->features.device_enqueue)
      return api_error(context, CL_INVALID_QUEUE_PROPERTIES, "the device has no device queues");
   if (request->size > DEVICE_QUEUE_MAX_SIZE)
      return api_error(context, CL_INVALID_VALUE, "CL_QUEUE_SIZE is past the device's limit");
   return CL_SUCCESS;
}

static struct queue *
keep_properties(struct queue *queue, const struct queue_request *request)
{
   for (unsigned i = 0; queue && i < request->list_length; i++)
      queue->property_list[queue->property_list_length++] = request->list[i];
   return queue;
}

static struct queue *
create_device_queue(struct context *context, struct device *device,
                    const struct queue_request *request)
{
   struct queue description = {
      .device = device,
      .properties = request->flags,
      .size = request->size ? request->size : DEVICE_QUEUE_PREFERRED_SIZE,
   };
   return device_queue_create(keep_properties(&description, request), context);
}

static cl_int
create_queue(cl_context context_handle, cl_device_id device_handle, struct queue_request *request,
             struct queue **out)
{
   struct context *context = context_from_handle(context_handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");

   struct device *device = device_from_handle(device_handle);
   if (!device || !context_has_device(context, device))
      return api_error(context, CL_INVALID_DEVICE, "device is not one of the context's");

   cl_int error = parse_properties(context, request);
   if (!error)
      error = check_flags(context, device, request);
   if (error)
      return error;

   *out = request->flags & CL_QUEUE_ON_DEVICE
             ? create_device_queue(context, device, request)
             : keep_properties(queue_create(context, device, request->flags), request);
   return *out ? CL_SUCCESS : api_out_of_memory(context);
}

CL_API_ENTRY cl_command_queue CL_API_CALL
clCreateCommandQueue(cl_context context, cl_device_id device,
                     cl_command_queue_properties properties, cl_int *errcode_ret)
{
   API_ENTER();
   struct queue *queue = NULL;
   const cl_int error =
      create_queue(context, device, &(struct queue_request){.flags = properties}, &queue);
   return api_result(queue, error, errcode_ret);
}

CL_API_ENTRY cl_command_queue CL_API_CALL
clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                   const cl_queue_properties *properties, cl_int *errcode_ret)
{
   API_ENTER();
   struct queue *queue = NULL;
   const cl_int error =
      create_queue(context, device, &(struct queue_request){.list = properties}, &queue);
   return api_result(queue, error, errcode_ret);
}

static enum object_type
queue_type(cl_command_queue handle)
{
   return device_queue_from_handle(handle) ? OBJECT_DEVICE_QUEUE : OBJECT_QUEUE;
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainCommandQueue(cl_command_queue queue)
{
   API_ENTER();
   return api_retain(queue, queue_type(queue));
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseCommandQueue(cl_command_queue handle)
{
   API_ENTER();
   struct queue *queue = p_atomic_read(&objects_frozen) ? NULL : queue_from_handle(handle);

   if (queue && p_atomic_read(&queue->base.api_refs) == 1) {
      queue_abandon(queue);
      if (!p_atomic_read(&queue->base.context->base.api_refs))
         wait_drain_watched(queue->base.context);
   } else if (queue) {
      queue_poll(queue, true);
   }
   return api_release(handle, queue_type(handle));
}

CL_API_ENTRY cl_int CL_API_CALL
clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t size, void *value,
                      size_t *size_ret)
{
   API_ENTER();
   const struct queue *queue = (const struct queue *)handle;
   if (!object_is(handle, queue_type(handle)))
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "command_queue");

   const struct info info = {queue->base.context, size, value, size_ret};
   switch (name) {
   case CL_QUEUE_CONTEXT:
      return info_value(&info, cl_context, context_to_handle(queue->base.context));
   case CL_QUEUE_DEVICE:
      return info_value(&info, cl_device_id, device_to_handle(queue->device));
   case CL_QUEUE_REFERENCE_COUNT:
      return info_ref_count(&info, &queue->base);
   case CL_QUEUE_PROPERTIES:
      return info_value(&info, cl_command_queue_properties, queue->properties);
   case CL_QUEUE_PROPERTIES_ARRAY:
      return info_array(&info, queue->property_list, queue->property_list_length);
   case CL_QUEUE_DEVICE_DEFAULT:
      return info_value(
         &info, cl_command_queue,
         queue_to_handle(device_queue_get_default(queue->base.context, queue->device)));
   case CL_QUEUE_SIZE:
      if (device_queue_from_handle(handle))
         return info_value(&info, cl_uint, queue->size);
      return api_error(queue, CL_INVALID_COMMAND_QUEUE, "command_queue is not a device queue");
   default:
      return info_unknown(&info, name);
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clSetCommandQueueProperty(cl_command_queue handle, cl_command_queue_properties properties,
                          cl_bool enable, cl_command_queue_properties *old_properties)
{
   API_ENTER();
   const struct queue *queue = queue_from_handle(handle);
   if (!queue)
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "command_queue");
   return api_error(queue, CL_INVALID_OPERATION, "this call was removed in OpenCL 1.1");
}

CL_API_ENTRY cl_int CL_API_CALL
clSetDefaultDeviceCommandQueue(cl_context handle, cl_device_id device, cl_command_queue queue)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!context_has_device(context, device_from_handle(device)))
      return api_error(context, CL_INVALID_DEVICE, "device is not one of the context's");
   if (!device_from_handle(device)->features.device_enqueue)
      return api_error(context, CL_INVALID_OPERATION, "the device has no device queues");

   struct queue *chosen = device_queue_from_handle(queue);
   if (!chosen || chosen->base.context != context || chosen->device != device_from_handle(device))
      return api_error(context, CL_INVALID_COMMAND_QUEUE, "command_queue is not on that device");
   device_queue_make_default(chosen);
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clFlush(cl_command_queue handle)
{
   API_ENTER();
   struct queue *queue = queue_from_handle(handle);
   if (!queue)
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "command_queue");

   wait_poll_watched(queue->base.context);
   queue_poll(queue, true);
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clFinish(cl_command_queue handle)
{
   API_ENTER();
   struct queue *queue = queue_from_handle(handle);
   if (!queue)
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "command_queue");

   const cl_int error = queue_finish(queue);
   if (error == CL_OUT_OF_HOST_MEMORY)
      return api_out_of_memory(queue);
   return error ? api_error(queue, error, "the device was reset") : CL_SUCCESS;
}
