/* SPDX-License-Identifier: MIT */

#include "tests/harness/fixture.h"

#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)

static cl_command_queue
device_queue(cl_command_queue_properties flags)
{
   struct fixture *f = fixture_get();
   if (!fixture_device_value(CL_DEVICE_MAX_ON_DEVICE_QUEUES))
      test_skip("no device queues");

   cl_int error;
   cl_command_queue queue = clCreateCommandQueueWithProperties(
      f->context, f->device, (cl_queue_properties[]){CL_QUEUE_PROPERTIES, ON_DEVICE | flags, 0},
      &error);
   CHECK_CL(error);
   return queue;
}

/* Runs one work-item on a buffer of eight zeros, and returns the launch's status. */
static cl_int
run_parent(const char *source, cl_int results[8])
{
   /* OpenCL C 2.0 would need pipes as well. */
   const bool has_pipes = fixture_device_value(CL_DEVICE_PIPE_SUPPORT);
   cl_kernel kernel = fixture_kernel(source, has_pipes ? "-cl-std=CL2.0" : "-cl-std=CL3.0");
   cl_mem buffer = fixture_buffer(8 * sizeof(cl_int), NULL);
   SET_ARG(kernel, 0, buffer);

   cl_event event;
   cl_int status = clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 1, NULL, (size_t[]){1},
                                          NULL, 0, NULL, &event);
   fixture_read(buffer, results, 8 * sizeof(cl_int));
   if (!status)
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof(status), &status, NULL);
   return status;
}

TEST(default_queue_is_shared_and_replaceable)
{
   struct fixture *f = fixture_get();
   cl_command_queue first = device_queue(CL_QUEUE_ON_DEVICE_DEFAULT), other = device_queue(0), got;
   CHECK(device_queue(CL_QUEUE_ON_DEVICE_DEFAULT) == first);
   CHECK_EQ(clFinish(first), CL_INVALID_COMMAND_QUEUE);
   CHECK_EQ(clSetDefaultDeviceCommandQueue(f->context, f->device, f->queue),
            CL_INVALID_COMMAND_QUEUE);

   CHECK_CL(clSetDefaultDeviceCommandQueue(f->context, f->device, other));
   CHECK_CL(clGetCommandQueueInfo(first, CL_QUEUE_DEVICE_DEFAULT, sizeof(void *), &got, NULL));
   CHECK(got == other);
   CHECK_CL(clReleaseCommandQueue(other));
   CHECK_CL(clGetCommandQueueInfo(f->queue, CL_QUEUE_DEVICE_DEFAULT, sizeof(void *), &got, NULL));
   CHECK(!got);
}

/* More levels than there are events, so they must be used again. */
TEST(recursion_needs_no_stack)
{
   device_queue(CL_QUEUE_ON_DEVICE_DEFAULT);
   cl_int results[8];
   CHECK_CL(run_parent("void descend(global int *p, int left) {\n"
                       "   clk_event_t spare[16];\n"
                       "   for (int i = 0; i < 16; i++)\n"
                       "      p[1] += is_valid_event(spare[i] = create_user_event());\n"
                       "   for (int i = 0; i < 16; i++)\n"
                       "      release_event(spare[i]);\n"
                       "   if (left > 1)\n"
                       "      p[0] |= enqueue_kernel(get_default_queue(), 0, ndrange_1D(1),\n"
                       "                             ^{ descend(p, left - 1); });\n"
                       "}\n"
                       "kernel void k(global int *p) { descend(p, 100000); }",
                       results));
   CHECK_EQ(results[0], 0);
   CHECK_EQ(results[1], 1600000);
}

TEST(an_event_waits_for_grandchildren)
{
   device_queue(CL_QUEUE_ON_DEVICE_DEFAULT);
   cl_int results[8];
   CHECK_CL(run_parent(
      "kernel void k(global int *p) {\n"
      "   queue_t q = get_default_queue();\n"
      "   clk_event_t gate = create_user_event(), done = CLK_NULL_EVENT;\n"
      "   char step = 3;\n"
      "   p[2] = is_valid_event(done);\n"
      "   enqueue_kernel(q, 0, ndrange_1D(1), 1, &gate, &done, ^{\n"
      "      enqueue_kernel(q, 0, ndrange_1D(100, 50, 20), ^(local void *shared) {\n"
      "         ((local int *)shared)[get_local_id(0)] = get_global_id(0) * step;\n"
      "         barrier(CLK_LOCAL_MEM_FENCE);\n"
      "         atomic_add(p, ((local int *)shared)[get_local_size(0) - 1 - get_local_id(0)]);\n"
      "      }, 80u);\n"
      "   });\n"
      "   enqueue_kernel(q, 0, ndrange_1D(1), 1, &done, NULL, ^{ p[1] = p[0]; });\n"
      "   enqueue_kernel(q, 0, ndrange_1D(1), ^{ set_user_event_status(gate, CL_COMPLETE); });\n"
      "   queue_t none = CLK_NULL_QUEUE;\n"
      "   p[3] = enqueue_kernel(none, 0, ndrange_1D(1), ^{}) == CLK_ENQUEUE_FAILURE;\n"
      "}",
      results));
   CHECK_EQ(results[1], 3 * (100 + 149) * 25);
   CHECK_EQ(results[2], 0);
   CHECK_EQ(results[3], 1);
}

TEST(a_wait_that_cannot_end_fails_the_launch)
{
   device_queue(CL_QUEUE_ON_DEVICE_DEFAULT);
   cl_int results[8];
   CHECK_EQ(run_parent("kernel void k(global int *p) {\n"
                       "   clk_event_t never = create_user_event();\n"
                       "   enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, &never, NULL,\n"
                       "                  ^{ p[0] = 1; });\n"
                       "}",
                       results),
            CL_OUT_OF_RESOURCES);
   CHECK_EQ(results[0], 0);
}
