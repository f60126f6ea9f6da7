/* SPDX-License-Identifier: MIT */

/* The fixture of the overhead cases. */

#include "overhead.h"

static const char source[] =
   "__kernel void count(__global uint *word)\n"
   "{\n"
   "   *word += 1;\n"
   "}\n"
   "__kernel void scramble(__global uint *word, uint a, uint b, uint c)\n"
   "{\n"
   "   *word = (*word * a + b) ^ c;\n"
   "}\n"
   "__kernel void relay(__global uint *word, volatile __global uint *page)\n"
   "{\n"
   "   page[1023] = *word + 1;\n"
   "   *word = page[1023];\n"
   "}\n";

void
rig_open(struct rig *rig, cl_device_id device)
{
   device_open(&rig->dev, device);
   rig->program = make_program(&rig->dev, source, "");

   for (unsigned i = 0; i < ARRAY_SIZE(rig->lanes); i++) {
      struct lane *lane = &rig->lanes[i];

      lane->queue = i ? make_queue(&rig->dev, 0) : rig->dev.queue;
      lane->expected = 0x1234567 + i;
      lane->word = make_buffer(&rig->dev, CL_MEM_COPY_HOST_PTR, sizeof(cl_uint), &lane->expected);
      lane->count = make_kernel(rig->program, "count");
      lane->scramble = make_kernel(rig->program, "scramble");
      CHECK(clSetKernelArg(lane->count, 0, sizeof(cl_mem), &lane->word));
   }
}

void
rig_check_and_close(struct rig *rig)
{
   for (unsigned i = 0; i < ARRAY_SIZE(rig->lanes); i++) {
      struct lane *lane = &rig->lanes[i];
      cl_uint word;

      CHECK(clEnqueueReadBuffer(lane->queue, lane->word, CL_TRUE, 0, sizeof(word), &word, 0, NULL,
                                NULL));
      expect_word(word, lane->expected);

      CHECK(clReleaseKernel(lane->count));
      CHECK(clReleaseKernel(lane->scramble));
      CHECK(clReleaseMemObject(lane->word));
      if (lane->queue != rig->dev.queue)
         CHECK(clReleaseCommandQueue(lane->queue));
   }
   CHECK(clReleaseProgram(rig->program));
   device_close(&rig->dev);
}

void
enqueue_item(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event)
{
   const size_t one = 1;
   CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, after ? 1 : 0,
                                after ? &after : NULL, event));
}

void
lane_count(struct lane *lane, cl_event after, cl_event *event)
{
   enqueue_item(lane->queue, lane->count, after, event);
   lane->expected++;
}

void
lane_set_scramble(struct lane *lane, cl_uint seed)
{
   cl_uint a = 2 * seed + 3, b = seed + 7, c = seed * 0x01010101u;

   CHECK(clSetKernelArg(lane->scramble, 0, sizeof(cl_mem), &lane->word));
   CHECK(clSetKernelArg(lane->scramble, 1, sizeof(a), &a));
   CHECK(clSetKernelArg(lane->scramble, 2, sizeof(b), &b));
   CHECK(clSetKernelArg(lane->scramble, 3, sizeof(c), &c));
   lane->expected = (lane->expected * a + b) ^ c;
}

void
expect_word(cl_uint got, cl_uint expected)
{
   if (got != expected)
      fail("wrong result: 0x%08x instead of 0x%08x", got, expected);
}
