/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

struct fixture *
fixture_get(void)
{
   static struct fixture f;
   if (f.context)
      return &f;

   cl_int error;
   CHECK_CL(clGetPlatformIDs(1, &f.platform, NULL));
   CHECK_CL(clGetDeviceIDs(f.platform, CL_DEVICE_TYPE_ALL, 1, &f.device, NULL));
   f.context = clCreateContext(NULL, 1, &f.device, NULL, NULL, &error);
   CHECK_CL(error);
   f.queue = clCreateCommandQueue(f.context, f.device, 0, &error);
   CHECK_CL(error);
   return &f;
}

void
fixture_add_cpu_device(void)
{
   const char *name = getenv("TREFOIL_DEVICES");
   if (!name || fixture_device_is("cpu"))
      test_skip("needs a device other than cpu");

   char names[64];
   snprintf(names, sizeof(names), "%s,cpu", name);
   setenv("TREFOIL_DEVICES", names, 1);
}

struct fixture_devices
fixture_all_devices(const char *source)
{
   struct fixture_devices all;
   cl_device_id devices[ARRAY_SIZE(all.queues)];
   cl_int error;

   CHECK_CL(clGetDeviceIDs(fixture_get()->platform, CL_DEVICE_TYPE_ALL, ARRAY_SIZE(devices),
                           devices, &all.count));
   all.count = MIN2(all.count, ARRAY_SIZE(devices));
   all.context = clCreateContext(NULL, all.count, devices, NULL, NULL, &error);
   CHECK_CL(error);
   for (unsigned i = 0; i < all.count; i++) {
      all.queues[i] = clCreateCommandQueue(all.context, devices[i], 0, &error);
      CHECK_CL(error);
   }

   cl_program program = clCreateProgramWithSource(all.context, 1, &source, NULL, &error);
   CHECK_CL(error);
   CHECK_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
   CHECK_CL(clCreateKernelsInProgram(program, 1, &all.kernel, NULL));
   CHECK_CL(clReleaseProgram(program));
   return all;
}

bool
fixture_device_is(const char *name)
{
   const char *devices = getenv("TREFOIL_DEVICES");
   return devices && strcmp(devices, name) == 0;
}

uint64_t
fixture_device_value(cl_device_info query)
{
   union {
      uint32_t narrow;
      uint64_t wide;
   } value;
   size_t size;
   CHECK_CL(clGetDeviceInfo(fixture_get()->device, query, sizeof(value), &value, &size));
   return size == sizeof(value.narrow) ? value.narrow : value.wide;
}

bool
fixture_has_extension(const char *name)
{
   cl_name_version extensions[256];
   size_t size;
   CHECK_CL(clGetDeviceInfo(fixture_get()->device, CL_DEVICE_EXTENSIONS_WITH_VERSION,
                            sizeof(extensions), extensions, &size));

   for (size_t i = 0; i < size / sizeof(extensions[0]); i++) {
      if (strcmp(extensions[i].name, name) == 0)
         return true;
   }
   return false;
}

void
fixture_require_extension(const char *name)
{
   if (!fixture_has_extension(name))
      test_skip("the device lacks %s", name);
}

cl_command_queue
fixture_queue(cl_command_queue_properties properties)
{
   struct fixture *f = fixture_get();
   cl_int error;
   cl_command_queue queue = clCreateCommandQueue(f->context, f->device, properties, &error);
   CHECK_CL(error);
   return queue;
}

char *
fixture_build_log(cl_program program)
{
   cl_device_id device = fixture_get()->device;
   size_t size;
   CHECK_CL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
   char *log = test_alloc(size);
   CHECK_CL(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL));
   return log;
}

cl_program
fixture_program(const char *source, const char *options)
{
   cl_int error;
   cl_program program = clCreateProgramWithSource(fixture_get()->context, 1, &source, NULL, &error);
   CHECK_CL(error);

   error = clBuildProgram(program, 0, NULL, options, NULL, NULL);
   CHECK_MSG(error == CL_SUCCESS, "the build gave %d:\n%s", error, fixture_build_log(program));
   return program;
}

cl_kernel
fixture_kernel(const char *source, const char *options)
{
   cl_program program = fixture_program(source, options);
   cl_kernel kernel = NULL;
   CHECK_CL(clCreateKernelsInProgram(program, 1, &kernel, NULL));
   CHECK_CL(clReleaseProgram(program));
   CHECK(kernel);
   return kernel;
}

cl_mem
fixture_buffer(size_t size, const void *data)
{
   void *zeros = data ? NULL : test_alloc(size);
   cl_int error;
   cl_mem buffer = clCreateBuffer(fixture_get()->context, CL_MEM_COPY_HOST_PTR, size,
                                  data ? (void *)data : zeros, &error);
   free(zeros);
   CHECK_CL(error);
   return buffer;
}

void
fixture_launch(cl_kernel kernel, size_t global_size, size_t local_size)
{
   CHECK_CL(clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 1, NULL, &global_size,
                                   local_size ? &local_size : NULL, 0, NULL, NULL));
}

void
fixture_read(cl_mem buffer, void *data, size_t size)
{
   CHECK_CL(
      clEnqueueReadBuffer(fixture_get()->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}

void
fixture_write(cl_mem buffer, const void *data, size_t size)
{
   CHECK_CL(
      clEnqueueWriteBuffer(fixture_get()->queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
}
