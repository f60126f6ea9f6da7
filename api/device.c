/* SPDX-License-Identifier: MIT */

#include "util/os_time.h"

#include "api/platform.h"

cl_int
api_find_devices(cl_device_type type, struct device *devices[MAX_ROOT_DEVICES], unsigned *count)
{
   const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;

   /* OpenCV asks for all devices with 0xff. */
   if (!(type & known))
      return context_error(NULL, CL_INVALID_DEVICE_TYPE, "device_type is not valid");

   const struct platform *platform = api_platform();
   platform_open_devices();

   *count = 0;
   for (unsigned i = 0; i < platform->num_devices; i++) {
      if ((type & platform->devices[i]->type) || (i == 0 && (type & CL_DEVICE_TYPE_DEFAULT)))
         devices[(*count)++] = platform->devices[i];
   }
   return *count ? CL_SUCCESS : context_error(NULL, CL_DEVICE_NOT_FOUND, "no device has that type");
}

CL_API_ENTRY cl_int CL_API_CALL
clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
               cl_device_id *devices, cl_uint *num_devices)
{
   API_ENTER();
   if (!api_platform_from_handle(platform))
      return api_invalid(CL_INVALID_PLATFORM, "platform");
   if (devices && num_entries == 0)
      return context_error(NULL, CL_INVALID_VALUE, "num_entries is 0");
   if (!devices && !num_devices)
      return context_error(NULL, CL_INVALID_VALUE, "devices and num_devices are both NULL");

   struct device *found[MAX_ROOT_DEVICES];
   unsigned count = 0;
   const cl_int error = api_find_devices(type, found, &count);

   /* Applications that ignore CL_DEVICE_NOT_FOUND go on to use the count. */
   if (num_devices && error != CL_INVALID_DEVICE_TYPE)
      *num_devices = count;
   for (unsigned i = 0; devices && i < MIN2(count, num_entries); i++)
      devices[i] = device_to_handle(found[i]);
   return error;
}

static bool
is_root_device(cl_device_id handle)
{
   const struct device *device = device_from_handle(handle);
   return device && !device->parent;
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainDevice(cl_device_id device)
{
   API_ENTER();
   return is_root_device(device) ? CL_SUCCESS : api_retain(device, OBJECT_DEVICE);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseDevice(cl_device_id device)
{
   API_ENTER();
   return is_root_device(device) ? CL_SUCCESS : api_release(device, OBJECT_DEVICE);
}

/* How a device is to be divided: into `count` parts, of `equal` units each or as `sizes` says. */
struct partition {
   unsigned count;
   unsigned equal;
   const cl_device_partition_property *sizes;
   unsigned length;
};

static cl_int
parse_counts(const cl_device_partition_property *sizes, unsigned num_units, struct partition *out)
{
   unsigned count = 0;

   for (; sizes[count] != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; count++) {
      if (sizes[count] < 0 || sizes[count] > num_units) {
         return context_error(NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                              "part %u is negative or exceeds the compute units left", count);
      }
      num_units -= sizes[count];
   }

   if (count == 0)
      return context_error(NULL, CL_INVALID_DEVICE_PARTITION_COUNT, "properties lists no part");
   *out = (struct partition){.count = count, .sizes = sizes, .length = count + 3};
   return CL_SUCCESS;
}

static cl_int
parse_partition(const struct device *device, const cl_device_partition_property *properties,
                struct partition *out)
{
   const unsigned num_units = device->limits.compute_units;

   if (!device_can_partition(device))
      return context_error(NULL, CL_INVALID_VALUE, "the device cannot be partitioned");
   if (properties && properties[0] == CL_DEVICE_PARTITION_BY_COUNTS)
      return parse_counts(properties + 1, num_units, out);
   if (!properties || properties[0] != CL_DEVICE_PARTITION_EQUALLY || properties[1] <= 0)
      return context_error(NULL, CL_INVALID_VALUE, "properties names no supported partition");
   if (properties[1] > num_units) {
      return context_error(NULL, CL_INVALID_DEVICE_PARTITION_COUNT,
                           "the device has only %u compute units", num_units);
   }
   if (properties[1] == num_units)
      return context_error(NULL, CL_DEVICE_PARTITION_FAILED, "one part would be the whole device");

   *out =
      (struct partition){.count = num_units / properties[1], .equal = properties[1], .length = 3};
   return CL_SUCCESS;
}

static cl_int
create_parts(struct device *device, const cl_device_partition_property *properties,
             const struct partition *partition, cl_device_id *parts)
{
   unsigned first_unit = 0;

   for (unsigned i = 0; i < partition->count; i++) {
      const unsigned units = partition->sizes ? partition->sizes[i] : partition->equal;

      parts[i] = device_to_handle(
         device_create_sub(device, first_unit, units, properties, partition->length));
      if (!parts[i]) {
         while (i--)
            api_release(parts[i], OBJECT_DEVICE);
         return api_out_of_memory(device);
      }
      first_unit += units;
   }
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clCreateSubDevices(cl_device_id handle, const cl_device_partition_property *properties,
                   cl_uint num_devices, cl_device_id *devices, cl_uint *num_devices_ret)
{
   API_ENTER();
   struct device *device = device_from_handle(handle);
   if (!device)
      return api_invalid(CL_INVALID_DEVICE, "in_device");

   struct partition partition;
   cl_int error = parse_partition(device, properties, &partition);
   if (error)
      return error;
   if (devices && num_devices < partition.count)
      return api_error(device, CL_INVALID_VALUE, "num_devices is below %u", partition.count);

   if (devices)
      error = create_parts(device, properties, &partition, devices);
   if (!error && num_devices_ret)
      *num_devices_ret = partition.count;
   return error;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp)
{
   API_ENTER();
   if (!device_from_handle(device))
      return api_invalid(CL_INVALID_DEVICE, "device");
   if (!host_timestamp)
      return context_error(NULL, CL_INVALID_VALUE, "host_timestamp is NULL");

   *host_timestamp = os_time_get_nano();
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp)
{
   API_ENTER();
   if (!device_from_handle(device))
      return api_invalid(CL_INVALID_DEVICE, "device");
   if (!device_timestamp || !host_timestamp)
      return context_error(NULL, CL_INVALID_VALUE, "a timestamp argument is NULL");

   /* Profiling times are given on the host's clock, so the two timers are one. */
   *host_timestamp = os_time_get_nano();
   *device_timestamp = *host_timestamp;
   return CL_SUCCESS;
}
