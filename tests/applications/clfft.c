/* SPDX-License-Identifier: MIT */

/* Transforms a tone with clFFT, at lengths that take each of its algorithms. */

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <clFFT.h>

#define TONE 5

static void
require(int status, const char *step)
{
   if (status) {
      fprintf(stderr, "%s failed with %d\n", step, status);
      exit(1);
   }
}

/* Returns the largest error, as a share of the peak. */
static double
transform(cl_context context, cl_command_queue queue, size_t length)
{
   const size_t size = length * sizeof(float complex);
   float complex *data = malloc(size);
   clfftPlanHandle plan;
   cl_int status;

   require(!data, "malloc");
   for (size_t i = 0; i < length; i++)
      data[i] = cexp(2 * M_PI * I * TONE * (double)i / (double)length);

   cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, data, &status);
   require(status, "clCreateBuffer");
   require(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length), "planning");
   require(
      clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer, NULL, NULL),
      "the transform");
   require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL), "reading");

   double worst = 0;
   for (size_t i = 0; i < length; i++) {
      const double error = cabs(data[i] / (double)length - (i == TONE));
      worst = error <= worst || isnan(worst) ? worst : error;
   }

   clfftDestroyPlan(&plan);
   clReleaseMemObject(buffer);
   free(data);
   return worst;
}

int
main(void)
{
   static const size_t lengths[] = {16, 1001, 4096, 30000, 1 << 16, 1 << 20};
   cl_platform_id platform;
   cl_device_id device;
   const clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch};
   cl_int status;

   require(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
   require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
   cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
   require(status, "clCreateContext");
   cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
   require(status, "creating a queue");
   require(clfftSetup(&setup), "clfftSetup");

   for (size_t i = 0; i < sizeof(lengths) / sizeof(lengths[0]); i++) {
      const double error = transform(context, queue, lengths[i]);
      printf("length %zu: error %g\n", lengths[i], error);
      require(!(error < 1e-5), "the check");
   }
   return clfftTeardown();
}
