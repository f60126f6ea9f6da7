/* SPDX-License-Identifier: MIT */

/* We live in other people's processes: their signals, children, exits and floating-point state. */

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CL/cl_icd.h>

#include "tests/harness/fixture.h"

#define NUM_ITEMS (1 << 16)

struct job {
   cl_kernel kernel;
   cl_mem buffer;
};

/* A kernel that no cache knows, with enough work to reach the device's threads. */
static struct job
start_job(void)
{
   char options[32];
   snprintf(options, sizeof(options), "-DSALT=%d", getpid());

   const struct job job = {
      fixture_kernel(CL_SOURCE(kernel void k(global float *p, float three) {
                        p[get_global_id(0)] = SALT ? 1.0f + three * 0x1p-26f : 0;
                     }),
                     options),
      fixture_buffer(NUM_ITEMS * sizeof(float), NULL),
   };
   const float three = 3;

   SET_ARG(job.kernel, 0, job.buffer);
   SET_ARG(job.kernel, 1, three);
   fixture_launch(job.kernel, NUM_ITEMS, 0);
   CHECK_CL(clFlush(fixture_get()->queue));
   return job;
}

/* Rounded to nearest the sum is exactly 1, and rounded up it is not. */
static void
check_job(struct job job, unsigned num_items)
{
   static cl_uint bits[NUM_ITEMS];

   fixture_read(job.buffer, bits, sizeof(bits));
   for (unsigned i = 0; i < num_items; i++)
      CHECK_EQ(bits[i], 0x3f800000);
}

static void
on_signal(int number)
{
}

TEST(signal_handlers_and_masks_stay_as_they_were)
{
   static const int numbers[] = {SIGINT, SIGFPE,  SIGSEGV, SIGBUS,
                                 SIGILL, SIGPIPE, SIGCHLD, SIGTERM};
   struct sigaction action = {.sa_handler = on_signal};
   sigset_t blocked;

   for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++)
      CHECK_EQ(sigaction(numbers[i], &action, NULL), 0);
   check_job(start_job(), NUM_ITEMS);

   CHECK_EQ(sigprocmask(SIG_BLOCK, NULL, &blocked), 0);
   for (unsigned i = 0; i < ARRAY_SIZE(numbers); i++) {
      CHECK_EQ(sigaction(numbers[i], NULL, &action), 0);
      CHECK_MSG(action.sa_handler == on_signal && !sigismember(&blocked, numbers[i]), "signal %d",
                numbers[i]);
   }
}

TEST(the_floating_point_state_is_neither_used_nor_changed)
{
   fesetround(FE_UPWARD);
   feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
   const int traps = fegetexcept();

   const struct job job = start_job();
   check_job(job, NUM_ITEMS);

   /* One item may run on this very thread. */
   fixture_launch(job.kernel, 1, 1);
   check_job(job, 1);
   CHECK_EQ(fegetround(), FE_UPWARD);
   CHECK_EQ(fegetexcept(), traps);
}

static void
run_into_file(void *path)
{
   CHECK(freopen(path, "w", stdout));
   check_job(start_job(), NUM_ITEMS);
}

TEST(nothing_reaches_stdout_and_no_process_stays)
{
   char path[512];
   struct stat written;
   snprintf(path, sizeof(path), "%s/stdout", test_temp_dir());

   /* Orphans become our children, so the wait ends only when all of them have. */
   CHECK_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
   CHECK_EQ(test_in_child(run_into_file, path), 0);
   while (waitpid(-1, NULL, __WALL) > 0)
      ;
   CHECK_EQ(errno, ECHILD);

   CHECK_EQ(stat(path, &written), 0);
   CHECK_EQ(written.st_size, 0);
}

static void CL_CALLBACK
ignore_event(cl_event event, cl_int status, void *data)
{
}

/* A callback also brings the fence waiter in. */
static struct job
start_watched_job(void)
{
   const struct job job = start_job();
   cl_event marker;

   CHECK_CL(clEnqueueMarker(fixture_get()->queue, &marker));
   CHECK_CL(clSetEventCallback(marker, CL_COMPLETE, ignore_event, NULL));
   return job;
}

static void
leave_work_in_flight(void *data)
{
   start_watched_job();
}

static void
release_fixture(void)
{
   if (clReleaseCommandQueue(fixture_get()->queue) || clReleaseContext(fixture_get()->context))
      _exit(1);
}

static void
release_at_exit(void *data)
{
   atexit(release_fixture);
   start_job();
}

TEST(exit_with_work_in_flight)
{
   for (unsigned i = 0; i < test_scaled(5); i++) {
      CHECK_EQ(test_in_child(leave_work_in_flight, NULL), 0);
      CHECK_EQ(test_in_child(release_at_exit, NULL), 0);
   }
}

TEST(forked_children_can_leave)
{
   const struct job job = start_watched_job();

   for (int i = 0; i < 100; i++) {
      fflush(NULL);
      const pid_t child = fork();
      CHECK(child >= 0);
      if (child == 0 && i % 2)
         exit(0);
      if (child == 0)
         raise(SIGTERM);

      int status;
      CHECK_EQ(waitpid(child, &status, 0), child);
      CHECK_EQ(status, i % 2 ? 0 : SIGTERM);
   }

   fixture_launch(job.kernel, NUM_ITEMS, 0);
   check_job(job, NUM_ITEMS);
}

/* As a loader would use us, without the system's, which never unloads. */
static void
open_use_and_close(const char *library)
{
   void *handle = dlopen(library, RTLD_NOW);
   CHECK_MSG(handle, "%s", dlerror());
   const clIcdGetPlatformIDsKHR_fn get_platforms = dlsym(handle, "clIcdGetPlatformIDsKHR");
   CHECK(!dlsym(handle, "clEnqueueTask") && !dlsym(handle, "nir_shader_create"));

   cl_platform_id platform;
   cl_device_id device;
   CHECK_CL(get_platforms(1, &platform, NULL));
   const cl_icd_dispatch *cl = *(const cl_icd_dispatch **)platform;
   CHECK_CL(cl->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));

   const size_t size = 16 << 20;
   cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
   cl_command_queue queue = cl->clCreateCommandQueue(context, device, 0, NULL);
   cl_mem buffer = cl->clCreateBuffer(context, 0, size, NULL, NULL);
   CHECK_CL(cl->clEnqueueFillBuffer(queue, buffer, "x", 1, 0, size, 0, NULL, NULL));
   CHECK_CL(cl->clReleaseMemObject(buffer));
   CHECK_CL(cl->clReleaseCommandQueue(queue));
   CHECK_CL(cl->clReleaseContext(context));
   CHECK_EQ(dlclose(handle), 0);
}

TEST(dlclose_leaves_no_thread_without_its_code)
{
   for (int i = 0; i < 3; i++) {
      open_use_and_close(getenv("OCL_ICD_VENDORS"));
      usleep(20000);
   }
}

static void
build_and_run_on(cl_platform_id platform)
{
   const char *source = "kernel void k(global float *p) { *p = sqrt(*p); }";
   const size_t one = 1;
   cl_device_id device;
   float value = 49;

   CHECK_CL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
   cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
   cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
   cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(value), &value, NULL);
   cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
   CHECK_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));

   cl_kernel kernel = clCreateKernel(program, "k", NULL);
   SET_ARG(kernel, 0, buffer);
   CHECK_CL(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, NULL));
   CHECK_CL(clEnqueueReadBuffer(queue, buffer, true, 0, sizeof(value), &value, 0, NULL, NULL));
   CHECK(fabsf(value - 7) < 1e-5f);
}

static void
use_both_libraries(void *we_are_first)
{
   const char *libraries[] = {getenv("OCL_ICD_VENDORS"), getenv("TREFOIL_TEST_PEER")};
   char path[PATH_MAX];

   /* The loader reads the folder in the order of the names. */
   for (unsigned i = 0; i < 2; i++) {
      snprintf(path, sizeof(path), "%s/%u.icd", test_temp_dir(), i);
      FILE *file = fopen(path, "w");
      CHECK(file);
      fprintf(file, "%s\n", libraries[we_are_first ? i : !i]);
      CHECK_EQ(fclose(file), 0);
   }
   setenv("OCL_ICD_VENDORS", test_temp_dir(), true);
   setenv("OCL_ICD_PLATFORM_SORT", "none", true);

   cl_platform_id platforms[2];
   cl_uint count;
   CHECK_CL(clGetPlatformIDs(2, platforms, &count));
   CHECK_EQ(count, 2);
   for (unsigned i = 0; i < 4; i++)
      build_and_run_on(platforms[i % 2]);
}

TEST(another_implementation_works_beside_us)
{
   if (!getenv("TREFOIL_TEST_PEER"))
      test_skip("TREFOIL_TEST_PEER names no other ICD library");

   CHECK_EQ(test_in_child(use_both_libraries, NULL), 0);
   CHECK_EQ(test_in_child(use_both_libraries, "first"), 0);
}

TEST(the_cpu_device_loads_no_llvm)
{
   if (!fixture_device_is("cpu"))
      test_skip("the other drivers need LLVM themselves");

   const char *more_drivers = getenv("TREFOIL_DRIVERS");
   if (more_drivers && strstr(more_drivers, "radeonsi"))
      test_skip("radeonsi links LLVM into the library");
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
   test_skip("the library with a sanitizer has llvmpipe too");
#endif

   check_job(start_job(), NUM_ITEMS);
   FILE *maps = fopen("/proc/self/maps", "r");
   char line[1024];
   CHECK(maps);
   while (fgets(line, sizeof(line), maps))
      CHECK_MSG(!strstr(line, "libLLVM") && !strstr(line, "libclang"), "%s", line);
   fclose(maps);
}

TEST(objects_made_and_released_leave_nothing)
{
   cl_program program =
      fixture_program(CL_SOURCE(kernel void k(global int *a, global int *b) { *a = *b; }), NULL);
   size_t warm = 0;

   for (int i = 0; i < 10000; i++) {
      cl_kernel kernel = clCreateKernel(program, "k", NULL);
      cl_mem a = fixture_buffer(4, NULL), b = fixture_buffer(4, &i);
      cl_event event;
      int value;

      SET_ARG(kernel, 0, a);
      SET_ARG(kernel, 1, b);
      CHECK_CL(clEnqueueTask(fixture_get()->queue, kernel, 0, NULL, &event));
      fixture_read(a, &value, sizeof(value));
      CHECK_EQ(value, i);

      CHECK_CL(clReleaseEvent(event));
      CHECK_CL(clReleaseMemObject(a));
      CHECK_CL(clReleaseMemObject(b));
      CHECK_CL(clReleaseKernel(kernel));
      if (i == 2000)
         warm = mallinfo2().uordblks;
   }
   CHECK_MSG(mallinfo2().uordblks < warm + (128 << 10), "from %zu to %zu", warm,
             mallinfo2().uordblks);
}
