/* SPDX-License-Identifier: MIT */

/* Barriers in branches and loops, at group sizes that fill vectors and that do not. */

#include <stdio.h>
#include <stdlib.h>

#include "tests/harness/fixture.h"

#define GROUPS 3

typedef uint32_t (*expectation)(const uint32_t *in, uint32_t id, uint32_t size);

static void
check_shape(cl_kernel kernel, expectation expect, size_t width, size_t height)
{
   size_t size = width * height, bytes = GROUPS * size * sizeof(uint32_t);
   uint32_t *in = test_alloc(bytes), *out = test_alloc(bytes);
   test_random_fill(in, bytes);

   cl_mem buffer = fixture_buffer(bytes, in);
   SET_ARG(kernel, 0, buffer);
   CHECK_CL(clSetKernelArg(kernel, 1, size * sizeof(uint32_t), NULL));

   size_t global[] = {GROUPS * width, height}, local[] = {width, height};
   CHECK_CL(
      clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
   fixture_read(buffer, out, bytes);

   for (size_t i = 0; i < GROUPS * size; i++) {
      uint32_t want = expect(in + i / size * size, i % size, size);
      CHECK_MSG(out[i] == want, "item %zu of %zux%zu is %#x, not %#x", i, width, height, out[i],
                want);
   }
   free(in);
   free(out);
}

static void
check_shapes(const char *source, expectation expect)
{
   cl_kernel kernel = fixture_kernel(
      source, "-Dsize=(uint)(get_local_size(0)*get_local_size(1)) "
              "-Did=(uint)(get_local_id(1)*get_local_size(0)+get_local_id(0)) "
              "-Down=data[get_group_id(0)*size+id] -Dsync()=barrier(CLK_LOCAL_MEM_FENCE)");

   check_shape(kernel, expect, 256, 1);
   check_shape(kernel, expect, 16, 12);
   check_shape(kernel, expect, 8, 8);
   check_shape(kernel, expect, 15, 13);
}

static uint32_t
prefix_sum(const uint32_t *in, uint32_t id, UNUSED uint32_t size)
{
   uint32_t sum = 0;
   for (uint32_t i = 0; i <= id; i++)
      sum += in[i];
   return sum;
}

TEST(values_live_across_barriers)
{
   check_shapes(CL_SOURCE(kernel void k(global uint * data, local uint * shared) {
                   uint sum = own;
                   for (uint reach = 1; reach < size; reach *= 2) {
                      shared[id] = sum;
                      sync();
                      if (id >= reach)
                         sum += shared[id - reach];
                      sync();
                   }
                   own = sum;
                }),
                prefix_sum);
}

static uint32_t
patched_by_neighbours(const uint32_t *in, uint32_t id, uint32_t size)
{
   const uint32_t next = (id + 1) % size;
   return ((in[next] & ~0xff00u) | (id & 0xff) << 8) + 5 + (in[id] >> 16);
}

TEST(local_memory_is_the_same_at_every_width)
{
   static const char *const additions[] = {"shared[id] += 5", "atomic_add(&shared[id], 5)"};

   for (unsigned i = 0; i < ARRAY_SIZE(additions); i++) {
      char *source;
      CHECK(asprintf(&source,
                     "kernel void k(global uint *data, local uint *shared) {"
                     "   uint next = (id + 1) %% size;"
                     "   shared[id] = own; sync();"
                     "   ((local uchar *)shared)[4 * next + 1] = id;"
                     "   ushort high = ((local ushort *)shared)[2 * id + 1]; sync();"
                     "   %s; sync();"
                     "   own = shared[next] + high; }",
                     additions[i]) > 0);
      check_shapes(source, patched_by_neighbours);
      free(source);
   }
}

static uint32_t
rotated_then_counted(const uint32_t *in, uint32_t id, uint32_t size)
{
   uint32_t value = in[(id + 3) % size];
   for (uint32_t i = 3; i < 3 + id % 5; i++)
      value = value * 7 + i;
   return value;
}

TEST(loop_lengths_differ_after_the_last_barrier)
{
   check_shapes(CL_SOURCE(kernel void k(global uint * data, local uint * shared) {
                   uint value = own;
                   for (uint i = 0; i < 3 + id % 5; i++) {
                      if (i >= 3) {
                         value = value * 7 + i;
                         continue;
                      }
                      shared[id] = value;
                      sync();
                      value = shared[(id + 1) % size];
                      sync();
                   }
                   own = value;
                }),
                rotated_then_counted);
}

static uint32_t
mirrored_if_first_is_odd(const uint32_t *in, uint32_t id, uint32_t size)
{
   uint32_t source = in[0] & 1 ? size - 1 - id : id;
   return in[source] * (source % 8) + in[id];
}

TEST(private_arrays_and_a_branch_on_memory)
{
   check_shapes(CL_SOURCE(kernel void k(global uint * data, local uint * shared) {
                   uint multiples[8];
                   for (uint i = 0; i < 8; i++)
                      multiples[(i + id) % 8] = own * ((i + id) % 8);
                   shared[id] = own;
                   sync();

                   uint result = multiples[id % 8];
                   if (shared[id / size] & 1) {
                      sync();
                      shared[id] = result;
                      sync();
                      result = shared[size - 1 - id];
                   }
                   own = result + multiples[id / size + 1];
                }),
                mirrored_if_first_is_odd);
}

static uint32_t
first_ten_mirrored(const uint32_t *in, uint32_t id, UNUSED uint32_t size)
{
   return id < 10 ? in[9 - id] : in[id];
}

/* Undefined, but GPUs allow it and so programs do it. */
TEST(items_return_before_a_barrier)
{
   if (!fixture_device_is("cpu"))
      test_skip("only the CPU device promises this");

   check_shapes(CL_SOURCE(kernel void k(global uint * data, local uint * shared) {
                   if (id >= 10)
                      return;
                   shared[id] = own;
                   sync();
                   own = shared[9 - id];
                }),
                first_ten_mirrored);
}

TEST(a_spin_lock_does_not_hang)
{
   if (!fixture_device_is("cpu"))
      test_skip("only the CPU device promises this");

   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(volatile global uint * words) {
                                        while (atomic_cmpxchg(words, 0, 1))
                                           ;
                                        words[1] += get_global_id(0);
                                        atomic_xchg(words, 0);
                                     }),
                                     NULL);
   uint32_t words[2];
   cl_mem buffer = fixture_buffer(sizeof(words), NULL);

   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, 1000, 0);
   fixture_read(buffer, words, sizeof(words));
   CHECK_EQ(words[1], 999 * 1000 / 2);
}
