/* SPDX-License-Identifier: MIT */

#include <stdio.h>

#include "tests/harness/fixture.h"

enum {
   ITEMS = 1024
};

static cl_mem
create_pipe(cl_uint packet_size, cl_uint capacity)
{
   if (!fixture_device_value(CL_DEVICE_PIPE_SUPPORT))
      test_skip("the device has no pipes");

   cl_int error;
   cl_mem pipe = clCreatePipe(fixture_get()->context, 0, packet_size, capacity, NULL, &error);
   CHECK_CL(error);
   return pipe;
}

/* The body sees the pipe `p` of `int`, and `out` with an entry `i` for each work-item. */
static cl_kernel
pipe_kernel(const char *access, const char *body)
{
   char source[1024];

   snprintf(source, sizeof(source),
            "kernel void k(%s pipe int p, global int *out) { int i = get_global_id(0); %s }",
            access, body);
   return fixture_kernel(source, "-cl-std=CL3.0");
}

static void
run(cl_kernel kernel, cl_mem pipe, cl_int out[ITEMS])
{
   cl_mem buffer = fixture_buffer(ITEMS * sizeof(*out), NULL);

   SET_ARG(kernel, 0, pipe);
   SET_ARG(kernel, 1, buffer);
   fixture_launch(kernel, ITEMS, 64);
   fixture_read(buffer, out, ITEMS * sizeof(*out));
   CHECK_CL(clReleaseMemObject(buffer));
}

TEST(exactly_the_capacity_gets_through)
{
   enum {
      CAPACITY = 1001
   };
   cl_mem pipe = create_pipe(sizeof(cl_int), CAPACITY);
   cl_kernel write = pipe_kernel("write_only", "out[i] = write_pipe(p, &i) == 0;");
   cl_kernel read = pipe_kernel("read_only", "if (read_pipe(p, &out[i])) out[i] = -1;");
   cl_kernel count =
      pipe_kernel("read_only", "out[i] = i ? get_pipe_max_packets(p) : get_pipe_num_packets(p);");
   cl_int written[ITEMS], got[ITEMS];

   for (unsigned round = 0; round < 3; round++) {
      run(write, pipe, written);
      run(count, pipe, got);
      CHECK_EQ(got[0], CAPACITY);
      CHECK_EQ(got[1], CAPACITY);

      run(read, pipe, got);
      unsigned received = 0;
      for (unsigned i = 0; i < ITEMS; i++) {
         if (got[i] >= 0) {
            CHECK_EQ(written[got[i]]--, 1);
            received++;
         }
      }
      CHECK_EQ(received, CAPACITY);
   }
}

TEST(a_groups_reservation_stays_in_order_round_the_ring)
{
   cl_mem pipe = create_pipe(sizeof(cl_int), ITEMS + 37);
   cl_kernel write = pipe_kernel(
      "write_only", CL_SOURCE(reserve_id_t id = work_group_reserve_write_pipe(p, 64);
                              write_pipe(p, id, i % 64, &i); work_group_commit_write_pipe(p, id);));
   cl_kernel read = pipe_kernel("read_only", CL_SOURCE(reserve_id_t id = CLK_NULL_RESERVE_ID;
                                                       if (i % 4 == 0) id = reserve_read_pipe(p, 4);
                                                       if (is_valid_reserve_id(id)) {
                                                          for (int j = 0; j < 4; j++)
                                                             read_pipe(p, id, j, &out[i + j]);
                                                          commit_read_pipe(p, id);
                                                       }));
   cl_int got[ITEMS];

   for (unsigned round = 0; round < 3; round++) {
      bool seen[ITEMS] = {0};

      run(write, pipe, got);
      run(read, pipe, got);
      for (int i = 0; i < ITEMS; i++) {
         CHECK_EQ(got[i], (got[i & ~3] & ~3) + i % 4);
         CHECK(!seen[got[i]]);
         seen[got[i]] = true;
      }
   }
}

TEST(packets_that_are_too_large_are_refused)
{
   cl_mem pipe = create_pipe(1, ITEMS);
   cl_int status[ITEMS];

   run(pipe_kernel("write_only", "out[i] = write_pipe(p, &i);"), pipe, status);
   for (unsigned i = 0; i < ITEMS; i++)
      CHECK(status[i] < 0);
}

TEST(a_buffer_is_no_pipe_on_any_device)
{
   size_t size;
   CHECK_EQ(clGetPipeInfo(fixture_buffer(4, NULL), CL_PIPE_PACKET_SIZE, 0, NULL, &size),
            CL_INVALID_MEM_OBJECT);
}
