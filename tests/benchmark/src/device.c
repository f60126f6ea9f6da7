/* SPDX-License-Identifier: MIT */

#include "device.h"

#include <stdio.h>
#include <string.h>

unsigned
list_platforms(cl_platform_id platforms[MAX_PLATFORMS])
{
   cl_uint count = 0;
   if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &count) || !count)
      fail("no OpenCL platform");
   return count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
}

unsigned
list_devices(cl_platform_id platform, cl_device_type type, cl_device_id devices[MAX_DEVICES])
{
   cl_uint count = 0;
   if (clGetDeviceIDs(platform, type, MAX_DEVICES, devices, &count))
      return 0;
   return count < MAX_DEVICES ? count : MAX_DEVICES;
}

static bool
name_contains(cl_device_id id, const char *part)
{
   char name[1024];
   CHECK(clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof(name), name, NULL));
   return strstr(name, part) != NULL;
}

cl_device_id
device_find(const char *wanted)
{
   cl_device_type type = !wanted                          ? CL_DEVICE_TYPE_DEFAULT
                         : !strcmp(wanted, "cpu")         ? CL_DEVICE_TYPE_CPU
                         : !strcmp(wanted, "gpu")         ? CL_DEVICE_TYPE_GPU
                         : !strcmp(wanted, "accelerator") ? CL_DEVICE_TYPE_ACCELERATOR
                                                          : CL_DEVICE_TYPE_ALL;

   cl_platform_id platforms[MAX_PLATFORMS];
   unsigned num_platforms = list_platforms(platforms);

   for (unsigned p = 0; p < num_platforms; p++) {
      cl_device_id devices[MAX_DEVICES];
      unsigned num_devices = list_devices(platforms[p], type, devices);

      for (unsigned d = 0; d < num_devices; d++) {
         if (type != CL_DEVICE_TYPE_ALL || name_contains(devices[d], wanted))
            return devices[d];
      }
   }
   fail("no device matches '%s'", wanted ? wanted : "default");
}

void
device_open(struct device *dev, cl_device_id id)
{
   cl_int error;
   dev->id = id;
   dev->context = clCreateContext(NULL, 1, &dev->id, NULL, NULL, &error);
   if (error)
      fail("error %d from clCreateContext", error);
   dev->queue = make_queue(dev, 0);
}

void
device_close(struct device *dev)
{
   CHECK(clReleaseCommandQueue(dev->queue));
   CHECK(clReleaseContext(dev->context));
}

cl_command_queue
make_queue(const struct device *dev, cl_command_queue_properties properties)
{
   cl_int error;
   cl_command_queue queue = clCreateCommandQueue(dev->context, dev->id, properties, &error);
   if (error)
      fail("error %d from clCreateCommandQueue", error);
   return queue;
}

cl_mem
make_buffer(const struct device *dev, cl_mem_flags flags, size_t size, void *host)
{
   cl_int error;
   cl_mem buffer = clCreateBuffer(dev->context, flags, size, host, &error);
   if (error)
      fail("error %d from clCreateBuffer", error);
   return buffer;
}

static void
print_build_log(const struct device *dev, cl_program program)
{
   size_t size = 0;
   clGetProgramBuildInfo(program, dev->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
   char *log = xalloc(size + 1);
   clGetProgramBuildInfo(program, dev->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
   fprintf(stderr, "%s\n", log);
}

cl_program
make_program(const struct device *dev, const char *source, const char *options)
{
   cl_int error;
   cl_program program = clCreateProgramWithSource(dev->context, 1, &source, NULL, &error);
   if (error)
      fail("error %d from clCreateProgramWithSource", error);

   error = clBuildProgram(program, 1, &dev->id, options, NULL, NULL);
   if (error) {
      print_build_log(dev, program);
      fail("error %d from clBuildProgram", error);
   }
   return program;
}

cl_kernel
make_kernel(cl_program program, const char *name)
{
   cl_int error;
   cl_kernel kernel = clCreateKernel(program, name, &error);
   if (error)
      fail("error %d from clCreateKernel(%s)", error, name);
   return kernel;
}
