/* SPDX-License-Identifier: MIT */

/* Builds a kernel, runs it on each device, checks the result and prints the
 * time. It is an ordinary OpenCL program: link it with -lOpenCL.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <CL/cl.h>

#define COUNT       (1 << 22)
#define MAX_DEVICES 16

static const char *source = "kernel void square(global uint *values) {\n"
                            "   size_t i = get_global_id(0);\n"
                            "   values[i] = i * i;\n"
                            "}\n";

static cl_uint values[COUNT];

static void
check(cl_int error, const char *step)
{
   if (error != CL_SUCCESS) {
      fprintf(stderr, "%s failed with error %d\n", step, error);
      exit(EXIT_FAILURE);
   }
}

static double
now_ms(void)
{
   struct timespec now;
   clock_gettime(CLOCK_MONOTONIC, &now);
   return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static cl_kernel
build_kernel(cl_context context)
{
   cl_int error;
   cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
   check(error, "creating the program");
   check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "the build");
   cl_kernel kernel = clCreateKernel(program, "square", &error);
   check(error, "creating the kernel");
   clReleaseProgram(program);
   return kernel;
}

static double
time_launch(cl_command_queue queue, cl_kernel kernel)
{
   const size_t count = COUNT;
   double start = now_ms();
   check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL), "the launch");
   check(clFinish(queue), "waiting");
   return now_ms() - start;
}

static void
check_result(cl_command_queue queue, cl_mem buffer)
{
   check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(values), values, 0, NULL, NULL),
         "reading the result");
   for (cl_uint i = 0; i < COUNT; i++) {
      if (values[i] != i * i) {
         fprintf(stderr, "value %u is %u, not %u\n", i, values[i], i * i);
         exit(EXIT_FAILURE);
      }
   }
}

static void
run_on(cl_device_id device)
{
   char name[256];
   check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof(name), name, NULL),
         "getting the device's name");

   cl_int error;
   cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
   check(error, "creating the context");
   cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &error);
   check(error, "creating the queue");
   cl_mem buffer = clCreateBuffer(context, 0, sizeof(values), NULL, &error);
   check(error, "creating the buffer");

   double start = now_ms();
   cl_kernel kernel = build_kernel(context);
   check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "setting it");
   time_launch(queue, kernel);
   double first = now_ms() - start;
   double second = time_launch(queue, kernel);

   check_result(queue, buffer);
   printf("%s: %d squares are right; build and first run %.1f ms, "
          "next run %.2f ms\n",
          name, COUNT, first, second);

   clReleaseKernel(kernel);
   clReleaseMemObject(buffer);
   clReleaseCommandQueue(queue);
   clReleaseContext(context);
}

int
main(void)
{
   cl_platform_id platform;
   check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");

   cl_device_id devices[MAX_DEVICES];
   cl_uint count;
   check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count),
         "finding a device");
   for (cl_uint i = 0; i < count && i < MAX_DEVICES; i++)
      run_on(devices[i]);
   return EXIT_SUCCESS;
}
