/* SPDX-License-Identifier: MIT */

/* Each MPI rank integrates its share of 4 / (1 + x^2) in a kernel, and checks that every thread of
 * its process keeps to the cores that the rank is bound to.
 */

#include <dirent.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

#include <CL/cl.h>
#include <mpi.h>

enum {
   ITEMS = 4096,
   STEPS = 4096
};

static const char *source = "kernel void integrate(global double *sums, int steps, double width) {"
                            "   double sum = 0;"
                            "   for (int i = 0; i < steps; i++) {"
                            "      double x = (get_global_id(0) * steps + i + 0.5) * width;"
                            "      sum += 4 / (1 + x * x);"
                            "   }"
                            "   sums[get_global_id(0) - get_global_offset(0)] = sum * width;"
                            "}";

static void
expect(int condition, const char *what)
{
   if (!condition) {
      fprintf(stderr, "failed: %s\n", what);
      MPI_Abort(MPI_COMM_WORLD, 1);
      exit(1);
   }
}

static double
integrate(cl_device_id device, int rank, int ranks)
{
   static double sums[ITEMS];
   const size_t items = ITEMS, first = rank * items;
   const double width = 1.0 / ITEMS / STEPS / ranks;
   const cl_int steps = STEPS;

   cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
   cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
   cl_mem buffer = clCreateBuffer(context, 0, sizeof(sums), NULL, NULL);
   cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
   expect(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "the build");

   cl_kernel kernel = clCreateKernel(program, "integrate", NULL);
   clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
   clSetKernelArg(kernel, 1, sizeof(steps), &steps);
   clSetKernelArg(kernel, 2, sizeof(width), &width);
   expect(!clEnqueueNDRangeKernel(queue, kernel, 1, &first, &items, NULL, 0, NULL, NULL) &&
             !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof(sums), sums, 0, NULL, NULL),
          "the launch");

   double sum = 0;
   for (size_t i = 0; i < items; i++)
      sum += sums[i];
   return sum;
}

static void
check_threads(const cpu_set_t *bound)
{
   DIR *tasks = opendir("/proc/self/task");
   expect(tasks != NULL, "listing the threads");

   for (const struct dirent *task; tasks && (task = readdir(tasks));) {
      cpu_set_t cores, both;
      if (sched_getaffinity((pid_t)strtol(task->d_name, NULL, 10), sizeof(cores), &cores) == 0) {
         CPU_OR(&both, &cores, bound);
         expect(CPU_EQUAL(&both, bound), "each thread keeps to the rank's cores");
      }
   }
   if (tasks)
      closedir(tasks);
}

int
main(int argc, char **argv)
{
   cl_platform_id platform;
   cl_device_id device;
   cl_uint units;
   cpu_set_t bound;
   int rank, ranks;

   MPI_Init(&argc, &argv);
   MPI_Comm_rank(MPI_COMM_WORLD, &rank);
   MPI_Comm_size(MPI_COMM_WORLD, &ranks);
   expect(!sched_getaffinity(0, sizeof(bound), &bound), "reading the binding");

   expect(!clGetPlatformIDs(1, &platform, NULL) &&
             !clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL) &&
             !clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(units), &units, NULL),
          "finding a CPU device");

   double share = integrate(device, rank, ranks), pi;
   MPI_Allreduce(&share, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
   printf("rank %d: %d cores, %u compute units, pi = %.10f\n", rank, CPU_COUNT(&bound), units, pi);

   expect(fabs(pi - M_PI) < 1e-10, "the sum is pi");
   expect((int)units <= CPU_COUNT(&bound), "no more compute units than cores");
   check_threads(&bound);
   return MPI_Finalize();
}
