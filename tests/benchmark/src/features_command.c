/* SPDX-License-Identifier: MIT */

/* Other ways to run work: printing kernels, kernels that enqueue, native kernels, sub-devices and
 * command buffers.
 */

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "overhead.h"

#define PRINTED_LINES     10000
#define CHILDREN          100
#define RECORDED_LAUNCHES 100

static cl_kernel kernel;

static void
build_kernel(struct rig *rig, const char *source, const char *options)
{
   kernel = make_kernel(make_program(&rig->dev, source, options), "k");
   CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &rig->lanes[0].word));
}

static void
launch(cl_command_queue queue, size_t items)
{
   CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
   CHECK(clFinish(queue));
}

static int saved_stdout;
static FILE *printed;
static long expected_bytes;

static void
capture_printf(struct rig *rig)
{
   build_kernel(rig,
                "kernel void k(global uint *p) { printf(\"%8d %8.2f\\n\", (int)get_global_id(0), "
                "*p * 0.0f); }",
                "");
   fflush(stdout);
   saved_stdout = dup(STDOUT_FILENO);
   printed = tmpfile();
   if (saved_stdout < 0 || !printed || dup2(fileno(printed), STDOUT_FILENO) < 0)
      fail("cannot redirect the output");
}

static void
check_printf(struct rig *rig)
{
   fflush(stdout);
   const long bytes = lseek(STDOUT_FILENO, 0, SEEK_END);
   dup2(saved_stdout, STDOUT_FILENO);
   if (bytes != expected_bytes)
      fail("wrong result: %ld bytes printed, not %ld", bytes, expected_bytes);
}

static void
print_lines(struct rig *rig, unsigned count)
{
   launch(rig->dev.queue, count);
   expected_bytes += count * (long)strlen("12345678 12345.78\n");
}

static void
printf_small(struct rig *rig)
{
   print_lines(rig, 1);
}

static void
printf_large(struct rig *rig)
{
   print_lines(rig, PRINTED_LINES);
}

static void
prepare_device_queue(struct rig *rig)
{
   const cl_queue_properties properties[] = {
      CL_QUEUE_PROPERTIES,
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, 0};
   cl_uint queues = 0;

   clGetDeviceInfo(rig->dev.id, CL_DEVICE_MAX_ON_DEVICE_QUEUES, sizeof(queues), &queues, NULL);
   if (!queues ||
       !clCreateCommandQueueWithProperties(rig->dev.context, rig->dev.id, properties, NULL))
      skip("no device queue");
   build_kernel(
      rig,
      "kernel void k(global uint *p) {"
      "   enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(64),"
      "                  ^{ atomic_inc(p); });"
      "}",
      "-cl-std=CL3.0");
}

static void
device_enqueue(struct rig *rig)
{
   launch(rig->dev.queue, CHILDREN);
   rig->lanes[0].expected += CHILDREN * 64;
}

static void CL_CALLBACK
increment(void *arguments)
{
   ++**(cl_uint **)arguments;
}

static void
native_kernel(struct rig *rig)
{
   struct lane *lane = &rig->lanes[0];
   cl_mem argument = lane->word;
   const void *place = &argument;

   if (clEnqueueNativeKernel(lane->queue, increment, &argument, sizeof(argument), 1, &lane->word,
                             &place, 0, NULL, NULL))
      skip("no native kernels");
   CHECK(clFinish(lane->queue));
   lane->expected++;
}

static struct rig part;

static void
open_sub_device(struct rig *rig)
{
   const cl_device_partition_property one_unit[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0};
   cl_device_id id;

   if (clCreateSubDevices(rig->dev.id, one_unit, 1, &id, NULL))
      skip("no sub-devices");
   rig_open(&part, id);
}

static void
sub_device_launch(struct rig *rig)
{
   lane_count(&part.lanes[0], NULL, NULL);
   CHECK(clFinish(part.lanes[0].queue));
}

static void
close_sub_device(struct rig *rig)
{
   rig_check_and_close(&part);
}

/* The extension is provisional, so the headers' declarations may be of another revision. */
static void *commands;
static cl_int (*enqueue_commands)(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *,
                                  cl_event *);

static void *
find_function(struct rig *rig, const char *name)
{
   cl_platform_id platform;
   CHECK(clGetDeviceInfo(rig->dev.id, CL_DEVICE_PLATFORM, sizeof(platform), &platform, NULL));

   void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
   if (!function)
      skip("no command buffers");
   return function;
}

static void
record_launches(struct rig *rig)
{
   void *(*create)(cl_uint, const cl_command_queue *, const void *, cl_int *) =
      find_function(rig, "clCreateCommandBufferKHR");
   cl_int (*record)(void *, cl_command_queue, const void *, cl_kernel, cl_uint, const size_t *,
                    const size_t *, const size_t *, cl_uint, const cl_uint *, cl_uint *, void *) =
      find_function(rig, "clCommandNDRangeKernelKHR");
   cl_int (*finalize)(void *) = find_function(rig, "clFinalizeCommandBufferKHR");
   enqueue_commands = find_function(rig, "clEnqueueCommandBufferKHR");

   const size_t one = 1;
   commands = create(1, &rig->lanes[0].queue, NULL, NULL);
   if (!commands)
      skip("no command buffers");
   for (unsigned i = 0; i < RECORDED_LAUNCHES; i++)
      CHECK(record(commands, NULL, NULL, rig->lanes[0].count, 1, NULL, &one, &one, 0, NULL, NULL,
                   NULL));
   CHECK(finalize(commands));
}

static void
graph_replayed(struct rig *rig)
{
   CHECK(enqueue_commands(0, NULL, commands, 0, NULL, NULL));
   CHECK(clFinish(rig->lanes[0].queue));
   rig->lanes[0].expected += RECORDED_LAUNCHES;
}

static void
graph_enqueued(struct rig *rig)
{
   for (unsigned i = 0; i < RECORDED_LAUNCHES; i++)
      lane_count(&rig->lanes[0], NULL, NULL);
   CHECK(clFinish(rig->lanes[0].queue));
}

DEFINE_REPEATED(printf_small)
DEFINE_REPEATED(printf_large)
DEFINE_REPEATED(device_enqueue)
DEFINE_REPEATED(native_kernel)
DEFINE_REPEATED(sub_device_launch)
DEFINE_REPEATED(graph_replayed)
DEFINE_REPEATED(graph_enqueued)

const struct overhead_case command_cases[] = {
   {"printf_small", repeat_printf_small, capture_printf, check_printf},
   {"printf_large", repeat_printf_large, capture_printf, check_printf},
   {"device_enqueue", repeat_device_enqueue, prepare_device_queue},
   {"native_kernel", repeat_native_kernel},
   {"sub_device_launch", repeat_sub_device_launch, open_sub_device, close_sub_device},
   {"graph_replayed", repeat_graph_replayed, record_launches},
   {"graph_enqueued", repeat_graph_enqueued},
   {0},
};
