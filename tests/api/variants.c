/* SPDX-License-Identifier: MIT */

/* A device may compile a kernel for what it sees in one launch. Later launches must not notice. */

#include <stdlib.h>
#include <string.h>

#include "tests/harness/fixture.h"

#define ITEMS 1024

static cl_mem
words_of(cl_mem buffer, size_t first, size_t count)
{
   const cl_buffer_region region = {first * sizeof(cl_uint), count * sizeof(cl_uint)};
   cl_int error;
   cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
   CHECK_CL(error);
   return part;
}

/* The sums are in the second half of the buffer, and all of it starts as ones. */
static void
check_sums(cl_kernel kernel, cl_mem whole, cl_mem sums, cl_mem terms, cl_uint skip, cl_uint want)
{
   cl_uint words[2 * ITEMS];
   const cl_uint rounds = 5;

   for (unsigned i = 0; i < ARRAY_SIZE(words); i++)
      words[i] = 1;
   fixture_write(whole, words, sizeof(words));

   SET_ARG(kernel, 0, sums);
   SET_ARG(kernel, 1, terms);
   SET_ARG(kernel, 2, skip);
   SET_ARG(kernel, 3, rounds);
   fixture_launch(kernel, ITEMS, 0);

   fixture_read(whole, words, sizeof(words));
   for (unsigned i = ITEMS; i < ARRAY_SIZE(words); i++)
      CHECK_EQ(words[i], want);
}

TEST(arguments_may_come_to_overlap)
{
   cl_kernel kernel = fixture_kernel(
      "kernel void k(global uint *sums, global const uint *terms, uint skip, uint rounds) {"
      "   for (uint r = 0; r < rounds; r++)"
      "      sums[get_global_id(0)] += terms[get_global_id(0) + skip];"
      "}",
      NULL);
   cl_mem whole = fixture_buffer(2 * ITEMS * sizeof(cl_uint), NULL);
   cl_mem low = words_of(whole, 0, ITEMS), high = words_of(whole, ITEMS, ITEMS);

   check_sums(kernel, whole, high, low, 0, 6);
   check_sums(kernel, whole, high, high, 0, 32);

   /* The specification leaves this open, but it is plain what a program means by it. */
   check_sums(kernel, whole, high, whole, ITEMS, 32);
   check_sums(kernel, whole, high, low, 0, 6);
}

TEST(steps_may_change)
{
   cl_kernel kernel = fixture_kernel(
      "kernel void k(global uint *out, global const uint *in, int step, ulong bytes) {"
      "   int i = get_global_id(0);"
      "   out[i] = in[i * step] - *(global const uint *)((global const char *)in + i * bytes) + "
      "step;"
      "}",
      NULL);

   enum {
      MAX_STEP = 10
   };
   static cl_uint in[ITEMS * MAX_STEP], out[ITEMS];
   test_random_fill(in, sizeof(in));
   cl_mem in_buffer = fixture_buffer(sizeof(in), in),
          out_buffer = fixture_buffer(sizeof(out), NULL);
   SET_ARG(kernel, 0, out_buffer);
   SET_ARG(kernel, 1, in_buffer);

   for (unsigned round = 0; round < 2 * MAX_STEP; round++) {
      const cl_int step = (cl_int)(round % MAX_STEP);
      const cl_ulong words = round % 3, bytes = words * sizeof(cl_uint);
      SET_ARG(kernel, 2, step);
      SET_ARG(kernel, 3, bytes);
      fixture_launch(kernel, ITEMS, 0);

      fixture_read(out_buffer, out, sizeof(out));
      for (size_t i = 0; i < ITEMS; i++)
         CHECK_EQ(out[i], (cl_uint)(in[i * step] - in[i * words] + step));
   }
}

/* So much work that the CPU device tries the kernel's other width. */
TEST(repeated_launches_give_the_same_bits)
{
   if (!fixture_device_is("cpu"))
      test_skip("only for the CPU device");

   cl_kernel kernel =
      fixture_kernel("kernel void k(global float *out, global const uint *links, uint count) {"
                     "   float sum = 0;"
                     "   uint at = get_global_id(0);"
                     "   for (uint i = links[at] % 200; i; i--) {"
                     "      at = links[at] % count;"
                     "      sum += rsqrt(at + 1.0f) * 0.7f;"
                     "   }"
                     "   out[get_global_id(0)] = sum;"
                     "}",
                     NULL);

   enum {
      COUNT = 20011
   };
   static cl_uint links[COUNT], first[COUNT], again[COUNT];
   const cl_uint count = COUNT;
   test_random_fill(links, sizeof(links));
   cl_mem out = fixture_buffer(sizeof(first), NULL), in = fixture_buffer(sizeof(links), links);
   SET_ARG(kernel, 0, out);
   SET_ARG(kernel, 1, in);
   SET_ARG(kernel, 2, count);

   for (unsigned launch = 0; launch < 60; launch++) {
      memset(again, 0, sizeof(again));
      fixture_write(out, again, sizeof(again));
      fixture_launch(kernel, COUNT, 0);
      fixture_read(out, launch ? again : first, sizeof(first));
      CHECK_MSG(!launch || !memcmp(first, again, sizeof(first)), "launch %u differs", launch);
   }
}
