/* SPDX-License-Identifier: MIT */

/* How the CPU device shares the machine with the application. */

#include <fenv.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/harness/fixture.h"

static void
require_cpu(void)
{
   if (!fixture_device_is("cpu"))
      test_skip("only for the CPU device");
}

static void
finish(void)
{
   CHECK_CL(clFinish(fixture_get()->queue));
}

static void
check_every_item_runs_once(cl_kernel kernel, const size_t global[3], const size_t local[3])
{
   size_t count = global[0] * global[1] * global[2];
   cl_uint *values = test_alloc(count * sizeof(*values));
   cl_mem buffer = fixture_buffer(count * sizeof(*values), values);
   SET_ARG(kernel, 0, buffer);
   CHECK_CL(
      clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 3, NULL, global, local, 0, NULL, NULL));

   fixture_read(buffer, values, count * sizeof(*values));
   for (size_t i = 0; i < count; i++)
      CHECK_EQ(values[i], 1 + i % local[0]);
   CHECK_CL(clReleaseMemObject(buffer));
   free(values);
}

TEST(more_group_sizes_than_are_specialised)
{
   require_cpu();
   cl_kernel kernel =
      fixture_kernel("kernel void k(global uint *p) {\n"
                     "   size_t row = get_global_id(1) + get_global_size(1) * get_global_id(2);\n"
                     "   p[get_global_id(0) + get_global_size(0) * row] += 1 + get_local_id(0);\n"
                     "}",
                     NULL);

   for (size_t x = 1; x <= 24; x++) {
      const size_t local[] = {x, x % 3 ? 1 : 2, x % 4 ? 1 : 3};
      const size_t global[] = {x * (1 + test_random() % 300), local[1] * 7, local[2] * 5};
      check_every_item_runs_once(kernel, global, local);
   }
}

TEST(kernel_that_waits_for_the_host_does_not_block_the_enqueue)
{
   require_cpu();
   cl_kernel kernel = fixture_kernel("kernel void k(global volatile int *flags) {\n"
                                     "   while (!atomic_or(&flags[0], 0)) {}\n"
                                     "   atomic_inc(&flags[1]);\n"
                                     "}",
                                     NULL);
   static atomic_int flags[2] = {1, 0};
   CHECK_CL(clSetKernelArgSVMPointer(kernel, 0, flags));

   /* Having been quick many times must not count for it. */
   for (unsigned i = 0; i < 100; i++) {
      fixture_launch(kernel, 1, 1);
      finish();
   }

   flags[0] = 0;
   fixture_launch(kernel, 1, 1);
   CHECK_CL(clFlush(fixture_get()->queue));
   CHECK_EQ(flags[1], 100);

   /* It goes on with no further call. */
   flags[0] = 1;
   while (flags[1] != 101)
      usleep(100);
   finish();
}

/* Returns whether the launch was complete when the call returned. */
static bool
ran_within_call(cl_kernel kernel, cl_uint rounds)
{
   cl_event event;
   cl_int status;
   SET_ARG(kernel, 1, rounds);
   CHECK_CL(clEnqueueTask(fixture_get()->queue, kernel, 0, NULL, &event));
   CHECK_CL(
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL));
   CHECK_CL(clReleaseEvent(event));
   finish();
   return status == CL_COMPLETE;
}

TEST(short_loops_are_no_guide_to_long_ones)
{
   require_cpu();
   cl_kernel kernel = fixture_kernel("kernel void k(global uint *p, uint n) {\n"
                                     "   uint x = *p;\n"
                                     "   for (uint i = 0; i < n; i++) x = x * x + i;\n"
                                     "   *p = x;\n"
                                     "}",
                                     NULL);
   cl_mem buffer = fixture_buffer(sizeof(cl_uint), NULL);
   SET_ARG(kernel, 0, buffer);

   for (unsigned i = 0; i < 100; i++)
      ran_within_call(kernel, 10);
   for (unsigned i = 0; i < 100; i++)
      CHECK(ran_within_call(kernel, 10));
   CHECK(!ran_within_call(kernel, 300000000));
}

TEST(floating_point_state_is_neither_used_nor_changed)
{
   require_cpu();
   cl_kernel kernel =
      fixture_kernel("kernel void k(global float *p, float one, float tiny) {\n"
                     "   p[get_global_id(0)] = one + tiny + 1 / (one / (one - 1));\n"
                     "}",
                     NULL);
   enum {
      COUNT = 1 << 18
   };
   static float values[COUNT];
   const float one = 1, tiny = 1e-10f;
   cl_mem buffer = fixture_buffer(sizeof(values), NULL);
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, one);
   SET_ARG(kernel, 2, tiny);

   /* The first size runs on this thread, and the second on workers that inherit its state. */
   for (size_t count = 1; count <= COUNT; count *= COUNT) {
      fesetround(FE_UPWARD);
      feclearexcept(FE_ALL_EXCEPT);
      feenableexcept(FE_DIVBYZERO);
      fixture_launch(kernel, count, 0);
      fixture_read(buffer, values, count * sizeof(float));

      CHECK_EQ(fetestexcept(FE_DIVBYZERO), 0);
      volatile float sum = one;
      sum += tiny;
      CHECK(sum > 1);
      for (size_t i = 0; i < count; i++)
         CHECK(values[i] == 1);
   }
}

TEST(units_follow_the_affinity_mask)
{
   require_cpu();
   cpu_set_t mask;
   CPU_ZERO(&mask);
   CPU_SET(sched_getcpu(), &mask);
   CHECK_EQ(sched_setaffinity(0, sizeof(mask), &mask), 0);
   CHECK_EQ(fixture_device_value(CL_DEVICE_MAX_COMPUTE_UNITS), 1);

   cl_kernel kernel =
      fixture_kernel("kernel void k(global uint *p) { p[get_global_id(0)] += 1; }", NULL);
   check_every_item_runs_once(kernel, (size_t[]){1 << 20, 1, 1}, (size_t[]){1, 1, 1});

   cpu_set_t after;
   CHECK_EQ(sched_getaffinity(0, sizeof(after), &after), 0);
   CHECK(CPU_EQUAL(&mask, &after));
}

TEST(queued_launches_keep_their_arguments_and_their_kernel)
{
   require_cpu();
   cl_kernel kernel = fixture_kernel("kernel void k(global uint *p, local uint *l, uint n) {\n"
                                     "   l[get_local_id(0)] = p[get_global_id(0)];\n"
                                     "   barrier(CLK_LOCAL_MEM_FENCE);\n"
                                     "   p[get_global_id(0)] = l[get_local_id(0) ^ 1] * 3 + n;\n"
                                     "}",
                                     NULL);
   enum {
      COUNT = 1 << 18
   };
   static cl_uint values[COUNT];
   cl_mem buffer = fixture_buffer(sizeof(values), NULL);
   SET_ARG(kernel, 0, buffer);

   /* Each launch needs more local memory than the last. */
   cl_uint expected = 0;
   for (cl_uint n = 1; n <= 30; n++) {
      CHECK_CL(clSetKernelArg(kernel, 1, (size_t)n * 8192, NULL));
      SET_ARG(kernel, 2, n);
      fixture_launch(kernel, COUNT, 64);
      expected = expected * 3 + n;
   }
   CHECK_CL(clReleaseKernel(kernel));

   fixture_read(buffer, values, sizeof(values));
   for (size_t i = 0; i < COUNT; i++)
      CHECK_EQ(values[i], expected);
}
