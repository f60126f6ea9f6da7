/* SPDX-License-Identifier: MIT */

#include "tests/harness/fixture.h"

#define EXTENSION(name) \
   ((name##_fn)clGetExtensionFunctionAddressForPlatform(fixture_get()->platform, #name))

/* cells[0] = 2 * cells[0] + amount, which is then copied to cells[1]. */
static cl_command_buffer_khr
record(cl_mem cells, int amount)
{
   const size_t one = 1;
   cl_command_buffer_khr buffer =
      EXTENSION(clCreateCommandBufferKHR)(1, &fixture_get()->queue, NULL, NULL);
   cl_kernel kernel =
      fixture_kernel(CL_SOURCE(kernel void k(global int *p, int a) { *p = 2 * *p + a; }), NULL);
   cl_sync_point_khr launched;

   SET_ARG(kernel, 0, cells);
   SET_ARG(kernel, 1, amount);
   CHECK_CL(EXTENSION(clCommandNDRangeKernelKHR)(buffer, NULL, NULL, kernel, 1, NULL, &one, NULL, 0,
                                                 NULL, &launched, NULL));
   CHECK_CL(EXTENSION(clCommandCopyBufferKHR)(buffer, NULL, NULL, cells, cells, 0, 4, 4, 1,
                                              &launched, NULL, NULL));

   /* The recording keeps the kernel, and the arguments that it had. */
   amount = -1;
   SET_ARG(kernel, 1, amount);
   CHECK_CL(clReleaseKernel(kernel));
   return buffer;
}

TEST(replays_in_order_and_outlives_its_handle)
{
   cl_mem cells = fixture_buffer(8, NULL);
   cl_command_buffer_khr buffer = record(cells, 1);
   cl_command_queue other = fixture_queue(0);
   cl_event gate = clCreateUserEvent(fixture_get()->context, NULL), event;
   int values[2];

   CHECK_CL(EXTENSION(clFinalizeCommandBufferKHR)(buffer));
   CHECK_CL(EXTENSION(clEnqueueCommandBufferKHR)(1, &other, buffer, 1, &gate, &event));
   for (int i = 0; i < 9; i++)
      CHECK_CL(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, 1, &event, NULL));
   CHECK_CL(EXTENSION(clReleaseCommandBufferKHR)(buffer));
   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));

   fixture_read(cells, values, sizeof(values));
   CHECK_EQ(values[0], 1023);
   CHECK_EQ(values[1], 1023);
}

TEST(states_and_sync_points_are_checked)
{
   const clCommandBarrierWithWaitListKHR_fn barrier = EXTENSION(clCommandBarrierWithWaitListKHR);
   cl_command_buffer_khr buffer = record(fixture_buffer(8, NULL), 1);
   const cl_sync_point_khr unknown = 100;

   CHECK_EQ(EXTENSION(clEnqueueCommandBufferKHR)(0, NULL, buffer, 0, NULL, NULL),
            CL_INVALID_OPERATION);
   CHECK_EQ(barrier(buffer, NULL, NULL, 1, &unknown, NULL, NULL),
            CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
   CHECK_EQ(barrier(NULL, NULL, NULL, 0, NULL, NULL, NULL), CL_INVALID_COMMAND_BUFFER_KHR);

   CHECK_CL(EXTENSION(clFinalizeCommandBufferKHR)(buffer));
   CHECK_EQ(EXTENSION(clFinalizeCommandBufferKHR)(buffer), CL_INVALID_OPERATION);
   CHECK_EQ(barrier(buffer, NULL, NULL, 0, NULL, NULL, NULL), CL_INVALID_OPERATION);
}

TEST(a_kernel_that_enqueues_is_refused)
{
   if (!fixture_device_value(CL_DEVICE_MAX_ON_DEVICE_QUEUES))
      test_skip("no device queues");

   cl_kernel kernel = fixture_kernel(
      "kernel void k() { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{}); }",
      "-cl-std=CL3.0");
   CHECK_EQ(
      EXTENSION(clCommandNDRangeKernelKHR)(record(fixture_buffer(8, NULL), 1), NULL, NULL, kernel,
                                           1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL, NULL),
      CL_INVALID_OPERATION);
}
