/* SPDX-License-Identifier: MIT */

/* Short-lived OpenCL programs, to be timed from outside as whole processes. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

#define ITEMS 1024

/* One kernel each.  Only the first runs; x lies between 0 and 1. */
static const char *const small_terms[] = {"x * 3.0f + k"};

static const char *const large_terms[] = {
   "exp(-x * k) + sin(x + k) * sqrt(x)",
   "log(x + k) * cos(x)",
   "pow(x, k + 0.5f)",
   "tanh(x * k) - x",
   "atan2(x, k) + hypot(x, k)",
   "erf(x / k)",
   "tan(x / k) * rsqrt(k)",
   "asin(x / k) + acos(x / k)",
   "sinh(x) / cosh(x + k)",
   "log1p(x * k) - expm1(x)",
   "cbrt(x + k)",
   "exp2(x - k) * log2(k + x)",
   "fmod(x * 100.0f, k)",
   "sinpi(x * k) * cospi(x)",
   "log10(x + k) + exp10(-x)",
   "atan(x * k) + asinh(x)",
   "erfc(x * k)",
   "length((float3)(x, k, 1.0f)) + smoothstep(0.0f, k, x)",
   "powr(x, 1.0f / k) + round(x * k)",
   "lgamma(x + k)",
};

static double
small_term(double x, double k)
{
   return x * 3 + k;
}

static double
large_term(double x, double k)
{
   return exp(-x * k) + sin(x + k) * sqrt(x);
}

/* The nonce is a live constant in every kernel, so it defeats caches at any
 * level, and a stale binary gives a wrong answer.
 */
static char *
make_source(const char *const *terms, unsigned count, cl_uint nonce)
{
   char *source;
   size_t size;
   FILE *text = open_memstream(&source, &size);
   if (!text)
      fail("out of memory");

   for (unsigned t = 0; t < count; t++) {
      fprintf(text,
              "__kernel void series%u(__global float *data, int terms)\n"
              "{\n"
              "   uint i = get_global_id(0);\n"
              "   float x = data[i], sum = ((i + 1) * %uu) >> 24;\n"
              "   for (int n = 1; n <= terms; n++) {\n"
              "      float k = n;\n"
              "      sum += %s;\n"
              "   }\n"
              "   data[i] = sum;\n"
              "}\n",
              t, nonce, terms[t]);
   }
   fclose(text);
   return source;
}

static float
input(unsigned i)
{
   return (i + 0.5f) / ITEMS;
}

static void
build_and_run(const char *device, const char *const *terms, unsigned count,
              double (*first_term)(double, double), cl_uint nonce)
{
   const size_t items = ITEMS;
   const cl_int num_terms = 4;
   float data[ITEMS];
   struct device dev;

   for (unsigned i = 0; i < ITEMS; i++)
      data[i] = input(i);

   device_open(&dev, device_find(device));
   char *source = make_source(terms, count, nonce);
   cl_program program = make_program(&dev, source, "");
   cl_kernel kernel = make_kernel(program, "series0");
   cl_mem buffer = make_buffer(&dev, CL_MEM_COPY_HOST_PTR, sizeof(data), data);

   CHECK(clSetKernelArg(kernel, 0, sizeof(buffer), &buffer));
   CHECK(clSetKernelArg(kernel, 1, sizeof(num_terms), &num_terms));
   CHECK(clEnqueueNDRangeKernel(dev.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
   CHECK(clEnqueueReadBuffer(dev.queue, buffer, CL_TRUE, 0, sizeof(data), data, 0, NULL, NULL));

   for (cl_uint i = 0; i < ITEMS; i++) {
      double sum = ((i + 1) * nonce) >> 24;
      for (int n = 1; n <= num_terms; n++)
         sum += first_term(input(i), n);
      if (!(fabs(data[i] - sum) < 1e-3))
         fail("wrong result: item %u is %g instead of %g", i, data[i], sum);
   }

   CHECK(clReleaseMemObject(buffer));
   CHECK(clReleaseKernel(kernel));
   CHECK(clReleaseProgram(program));
   device_close(&dev);
   free(source);
}

static void
print_device(const char *label, cl_device_id id)
{
   char name[1024], driver[1024];
   CHECK(clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof(name), name, NULL));
   CHECK(clGetDeviceInfo(id, CL_DRIVER_VERSION, sizeof(driver), driver, NULL));
   printf("%s: %s, driver %s\n", label, name, driver);
}

static void
list_everything(void)
{
   cl_platform_id platforms[MAX_PLATFORMS];
   unsigned num_platforms = list_platforms(platforms), total = 0;

   for (unsigned p = 0; p < num_platforms; p++) {
      cl_device_id devices[MAX_DEVICES];
      unsigned count = list_devices(platforms[p], CL_DEVICE_TYPE_ALL, devices);
      char name[1024];

      CHECK(clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof(name), name, NULL));
      for (unsigned d = 0; d < count; d++)
         print_device(name, devices[d]);
      total += count;
   }
   if (!total)
      fail("no device");
}

int
main(int argc, char **argv)
{
   const char *device = NULL;
   if (argc > 2 && !strcmp(argv[1], "--device")) {
      device = argv[2];
      argc -= 2;
      argv += 2;
   }

   const char *mode = argc > 1 ? argv[1] : "";
   cl_uint nonce = argc > 2 ? strtoul(argv[2], NULL, 0) : 0x6b8f31d5;
   report_begin(mode);

   if (!strcmp(mode, "describe")) {
      print_device("selected", device_find(device));
   } else if (!strcmp(mode, "list")) {
      list_everything();
   } else if (!strcmp(mode, "small")) {
      build_and_run(device, small_terms, ARRAY_SIZE(small_terms), small_term, nonce);
   } else if (!strcmp(mode, "large")) {
      build_and_run(device, large_terms, ARRAY_SIZE(large_terms), large_term, nonce);
   } else {
      fprintf(stderr, "usage: startup [--device D] describe|list|small|large "
                      "[NONCE]\n");
      return 2;
   }
   report_done();
   return 0;
}
