/* SPDX-License-Identifier: MIT */

/* Device selection and checked wrappers for creating OpenCL objects. */

#ifndef DEVICE_H
#define DEVICE_H

#include <CL/cl.h>

#include "util.h"

#define CHECK(call)                                       \
   do {                                                   \
      cl_int check_error = (call);                        \
      if (check_error != CL_SUCCESS)                      \
         fail("error %d from %.40s", check_error, #call); \
   } while (0)

#define MAX_PLATFORMS 16
#define MAX_DEVICES   32

struct device {
   cl_device_id id;
   cl_context context;
   cl_command_queue queue;
};

unsigned list_platforms(cl_platform_id platforms[MAX_PLATFORMS]);
unsigned list_devices(cl_platform_id platform, cl_device_type type,
                      cl_device_id devices[MAX_DEVICES]);

/* wanted is "cpu", "gpu", "accelerator", part of a device name, or NULL for
 * the default device of the first platform.
 */
cl_device_id device_find(const char *wanted);
void device_open(struct device *dev, cl_device_id id);
void device_close(struct device *dev);

cl_command_queue make_queue(const struct device *dev, cl_command_queue_properties properties);
cl_mem make_buffer(const struct device *dev, cl_mem_flags flags, size_t size, void *host);
cl_program make_program(const struct device *dev, const char *source, const char *options);
cl_kernel make_kernel(cl_program program, const char *name);

#endif
