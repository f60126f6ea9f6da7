/* SPDX-License-Identifier: MIT */

/* The cost of small transfers, maps and allocations. */

#include "overhead.h"

#define PAGE_WORDS 1024
#define PAGE_BYTES (PAGE_WORDS * sizeof(cl_uint))

static void
write_word(struct lane *lane, cl_bool blocking, const cl_uint *value)
{
   CHECK(clEnqueueWriteBuffer(lane->queue, lane->word, blocking, 0, sizeof(*value), value, 0, NULL,
                              NULL));
   lane->expected = *value;
}

static void
read_word(struct lane *lane)
{
   cl_uint value = ~lane->expected;
   CHECK(clEnqueueReadBuffer(lane->queue, lane->word, CL_TRUE, 0, sizeof(value), &value, 0, NULL,
                             NULL));
   expect_word(value, lane->expected);
}

static double
write_4b(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];
   double start = now();

   for (unsigned i = 0; i < n; i++) {
      cl_uint value = lane->expected + 1;
      write_word(lane, CL_TRUE, &value);
   }
   CHECK(clFinish(lane->queue));
   return now() - start;
}

static double
read_4b(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];

   lane_count(lane, NULL, NULL);
   CHECK(clFinish(lane->queue));

   double start = now();
   for (unsigned i = 0; i < n; i++)
      read_word(lane);
   return now() - start;
}

static double
write_launch_read(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];
   double start = now();

   for (unsigned i = 0; i < n; i++) {
      cl_uint value = lane->expected * 5 + 2;
      write_word(lane, CL_FALSE, &value);
      lane_count(lane, NULL, NULL);
      read_word(lane);
   }
   return now() - start;
}

static cl_mem page;
static cl_uint page_copy[PAGE_WORDS];

static void
create_page(struct rig *rig)
{
   for (unsigned i = 0; i < PAGE_WORDS; i++)
      page_copy[i] = i * 77 + 1;
   page = make_buffer(&rig->dev, CL_MEM_COPY_HOST_PTR, PAGE_BYTES, page_copy);
}

static double
map_unmap_4k(struct rig *rig, unsigned n)
{
   cl_command_queue queue = rig->dev.queue;
   double start = now();

   for (unsigned i = 0; i < n; i++) {
      cl_int error;
      cl_uint *words = clEnqueueMapBuffer(queue, page, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                          PAGE_BYTES, 0, NULL, NULL, &error);
      if (error)
         fail("error %d from clEnqueueMapBuffer", error);

      words[i % PAGE_WORDS]++;
      page_copy[i % PAGE_WORDS]++;
      CHECK(clEnqueueUnmapMemObject(queue, page, words, 0, NULL, NULL));
   }
   CHECK(clFinish(queue));
   return now() - start;
}

static void
check_page(struct rig *rig)
{
   cl_uint words[PAGE_WORDS];

   CHECK(clEnqueueReadBuffer(rig->dev.queue, page, CL_TRUE, 0, PAGE_BYTES, words, 0, NULL, NULL));
   for (unsigned i = 0; i < PAGE_WORDS; i++)
      expect_word(words[i], page_copy[i]);
   CHECK(clReleaseMemObject(page));
}

static cl_kernel relay;

static void
create_relay(struct rig *rig)
{
   relay = make_kernel(rig->program, "relay");
   CHECK(clSetKernelArg(relay, 0, sizeof(cl_mem), &rig->lanes[0].word));
}

static double
buffer_life_4k(struct rig *rig, unsigned n)
{
   struct lane *lane = &rig->lanes[0];
   double start = now();

   for (unsigned i = 0; i < n; i++) {
      cl_mem fresh = make_buffer(&rig->dev, CL_MEM_READ_WRITE, PAGE_BYTES, NULL);

      CHECK(clSetKernelArg(relay, 1, sizeof(fresh), &fresh));
      enqueue_item(lane->queue, relay, NULL, NULL);
      lane->expected++;
      CHECK(clFinish(lane->queue));
      CHECK(clReleaseMemObject(fresh));
   }
   return now() - start;
}

static void
release_relay(struct rig *rig)
{
   (void)rig;
   CHECK(clReleaseKernel(relay));
}

const struct overhead_case memory_cases[] = {
   {.name = "write_4b", .run = write_4b},
   {.name = "read_4b", .run = read_4b},
   {.name = "write_launch_read", .run = write_launch_read},
   {"map_unmap_4k", map_unmap_4k, create_page, check_page},
   {"buffer_life_4k", buffer_life_4k, create_relay, release_relay},
   {0},
};
