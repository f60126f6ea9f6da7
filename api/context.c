/* SPDX-License-Identifier: MIT */

#include "api/platform.h"
#include "core/wait.h"

/* Gives the list's length with its final zero, or zero if there is no list. */
static cl_int
check_properties(const cl_context_properties *properties, unsigned *length)
{
   unsigned i = 0;

   for (; properties && properties[i]; i += 2) {
      const cl_context_properties value = properties[i + 1];

      for (unsigned earlier = 0; earlier < i; earlier += 2) {
         if (properties[earlier] == properties[i])
            return context_error(NULL, CL_INVALID_PROPERTY, "a property is given twice");
      }

      if (properties[i] == CL_CONTEXT_PLATFORM) {
         if (value != (cl_context_properties)api_platform())
            return api_invalid(CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM");
      } else if (properties[i] != CL_CONTEXT_INTEROP_USER_SYNC) {
         return context_error(NULL, CL_INVALID_PROPERTY, "property 0x%lx is unknown",
                              (long)properties[i]);
      } else if (value != CL_TRUE && value != CL_FALSE) {
         return context_error(NULL, CL_INVALID_PROPERTY,
                              "CL_CONTEXT_INTEROP_USER_SYNC is not a boolean");
      }
   }

   *length = properties ? i + 1 : 0;
   return CL_SUCCESS;
}

static cl_context
create_context(const cl_context_properties *properties, struct device *const *devices,
               unsigned num_devices, context_notify_func notify, void *user_data,
               cl_int *errcode_ret)
{
   unsigned num_properties;
   cl_int error = check_properties(properties, &num_properties);
   if (!error && user_data && !notify)
      error = context_error(NULL, CL_INVALID_VALUE, "user_data is given without pfn_notify");
   if (error)
      return api_result(NULL, error, errcode_ret);

   struct context *context = context_create(devices, num_devices, properties, num_properties);
   if (!context)
      return api_result(NULL, api_out_of_memory(devices[0]), errcode_ret);

   context->notify = notify;
   context->notify_data = user_data;
   return api_result(context, CL_SUCCESS, errcode_ret);
}

static cl_int
check_devices(cl_uint num_devices, const cl_device_id *devices)
{
   if (!devices || num_devices == 0)
      return context_error(NULL, CL_INVALID_VALUE, "devices is empty");

   for (unsigned i = 0; i < num_devices; i++) {
      if (!device_from_handle(devices[i]))
         return context_error(NULL, CL_INVALID_DEVICE, "devices[%u] is not a valid handle", i);
   }
   return CL_SUCCESS;
}

CL_API_ENTRY cl_context CL_API_CALL
clCreateContext(const cl_context_properties *properties, cl_uint num_devices,
                const cl_device_id *devices, context_notify_func notify, void *user_data,
                cl_int *errcode_ret)
{
   API_ENTER();
   const cl_int error = check_devices(num_devices, devices);
   if (error)
      return api_result(NULL, error, errcode_ret);

   return create_context(properties, (struct device *const *)devices, num_devices, notify,
                         user_data, errcode_ret);
}

CL_API_ENTRY cl_context CL_API_CALL
clCreateContextFromType(const cl_context_properties *properties, cl_device_type type,
                        context_notify_func notify, void *user_data, cl_int *errcode_ret)
{
   API_ENTER();
   struct device *devices[MAX_ROOT_DEVICES];
   unsigned num_devices;
   const cl_int error = api_find_devices(type, devices, &num_devices);
   if (error)
      return api_result(NULL, error, errcode_ret);

   return create_context(properties, devices, num_devices, notify, user_data, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainContext(cl_context context)
{
   API_ENTER();
   return api_retain(context, OBJECT_CONTEXT);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseContext(cl_context handle)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);

   /* No later call may come to retire what released queues still have in flight. */
   if (context && p_atomic_read(&context->base.api_refs) == 1 && !p_atomic_read(&objects_frozen))
      wait_drain_watched(context);
   return api_release(handle, OBJECT_CONTEXT);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetContextInfo(cl_context handle, cl_context_info name, size_t size, void *value,
                 size_t *size_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");

   const struct info info = {context, size, value, size_ret};
   switch (name) {
   case CL_CONTEXT_REFERENCE_COUNT:
      return info_ref_count(&info, &context->base);
   case CL_CONTEXT_NUM_DEVICES:
      return info_value(&info, cl_uint, context->num_devices);
   case CL_CONTEXT_DEVICES:
      return info_bytes(&info, context->devices, context->num_devices * sizeof(cl_device_id));
   case CL_CONTEXT_PROPERTIES:
      return info_array(&info, context->properties, context->num_properties);
   default:
      return info_unknown(&info, name);
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clSetContextDestructorCallback(cl_context handle, void(CL_CALLBACK *notify)(cl_context, void *),
                               void *user_data)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!notify)
      return api_error(context, CL_INVALID_VALUE, "pfn_notify is NULL");

   if (!destructor_list_add(&context->destructors, (destructor_func)notify, user_data))
      return api_out_of_memory(context);
   return CL_SUCCESS;
}
