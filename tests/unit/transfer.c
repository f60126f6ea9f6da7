/* SPDX-License-Identifier: MIT */

/* Transfers on a device with memory of its own, which finishes only what the test lets it. */

#include <string.h>

#include "core/stream.h"
#include "scripted_screen.h"
#include "tests/harness/fixture.h"

TEST(non_blocking_transfers_do_not_wait)
{
   struct fixture *f = fixture_get();
   cl_mem a = clCreateBuffer(f->context, 0, 8, NULL, NULL);
   cl_mem b = clCreateBuffer(f->context, 0, 8, NULL, NULL);
   char got[8] = "unread";

   CHECK_CL(clEnqueueWriteBuffer(f->queue, a, false, 0, 8, "written", 0, NULL, NULL));
   CHECK_CL(clEnqueueFillBuffer(f->queue, a, "W", 1, 0, 1, 0, NULL, NULL));
   CHECK_CL(clEnqueueCopyBuffer(f->queue, a, b, 0, 0, 8, 0, NULL, NULL));
   CHECK_CL(clEnqueueReadBuffer(f->queue, b, false, 0, 8, got, 0, NULL, NULL));
   char *map = clEnqueueMapBuffer(f->queue, b, false, CL_MAP_READ, 0, 8, 0, NULL, NULL, NULL);
   CHECK_EQ(script.flushes, 0);

   CHECK_CL(clFlush(f->queue));
   CHECK_EQ(script.blocking_waits, 0);
   CHECK_STR(got, "unread");

   script_signal_all();
   CHECK_CL(clFinish(f->queue));
   CHECK_STR(got, "Written");
   CHECK_STR(map, "Written");
}

TEST(a_read_that_the_device_lost_writes_nothing)
{
   struct fixture *f = fixture_get();
   cl_mem buffer = clCreateBuffer(f->context, 0, 8, NULL, NULL);
   char got[8] = "unread";
   cl_event read;

   CHECK_CL(clEnqueueReadBuffer(f->queue, buffer, false, 0, 8, got, 0, NULL, &read));
   CHECK_CL(clFlush(f->queue));
   script.reset = true;
   CHECK_EQ(clWaitForEvents(1, &read), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
   CHECK_STR(got, "unread");
}

TEST(only_stale_ranges_move_between_devices)
{
   struct fixture *f = fixture_get();
   cl_device_id devices[2];
   char got[8];

   script.signal_at_once = true;
   CHECK_CL(clGetDeviceIDs(f->platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
   cl_context context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
   cl_command_queue gpu = clCreateCommandQueue(context, devices[0], 0, NULL);
   cl_command_queue cpu = clCreateCommandQueue(context, devices[1], 0, NULL);
   cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 8, "abcdefg", NULL);
   CHECK_CL(clEnqueueWriteBuffer(gpu, buffer, true, 2, 2, "CD", 0, NULL, NULL));

   const unsigned flushes = script.flushes;
   CHECK_CL(clEnqueueReadBuffer(cpu, buffer, true, 4, 4, got, 0, NULL, NULL));
   CHECK_EQ(script.flushes, flushes);

   for (unsigned i = 0; i < 2; i++) {
      CHECK_CL(clEnqueueReadBuffer(cpu, buffer, true, 0, 8, got, 0, NULL, NULL));
      CHECK_STR(got, "abCDefg");
      CHECK_EQ(script.flushes, flushes + 1);
   }
}

/* Several pieces and a part of one, at an odd place. */
enum {
   LONG_SIZE = 3 * STREAM_RING_SIZE + 5,
   LONG_OFFSET = 3,
};

static uint8_t long_data[LONG_SIZE];

static cl_mem
write_long_range(bool blocking)
{
   struct fixture *f = fixture_get();
   cl_mem buffer = clCreateBuffer(f->context, 0, LONG_OFFSET + LONG_SIZE, NULL, NULL);

   test_random_fill(long_data, LONG_SIZE);
   CHECK_CL(clEnqueueWriteBuffer(f->queue, buffer, blocking, LONG_OFFSET, LONG_SIZE, long_data, 0,
                                 NULL, NULL));
   return buffer;
}

static void
check_long_range(cl_mem buffer, bool blocking)
{
   cl_command_queue queue = fixture_get()->queue;
   static uint8_t got[LONG_SIZE];

   /* The later read must win, though the earlier one writes only as it retires. */
   CHECK_CL(clEnqueueReadBuffer(queue, buffer, false, 0, 64, got, 0, NULL, NULL));
   CHECK_CL(
      clEnqueueReadBuffer(queue, buffer, blocking, LONG_OFFSET, LONG_SIZE, got, 0, NULL, NULL));
   CHECK_CL(clFinish(queue));
   CHECK(!memcmp(got, long_data, LONG_SIZE));
   CHECK_EQ(script.live_fences, 0);
}

TEST(long_transfers_go_in_pieces)
{
   script.signal_on_wait = true;
   cl_mem buffer = write_long_range(true);
   CHECK(script.flushes > LONG_SIZE / STREAM_PIECE_SIZE);
   check_long_range(buffer, true);
   check_long_range(buffer, false);
}

TEST(a_long_read_does_not_wait_for_a_busy_device)
{
   cl_command_queue queue = fixture_get()->queue;
   static uint8_t got[LONG_SIZE];

   script.signal_on_wait = true;
   cl_mem buffer = write_long_range(true);
   script.signal_on_wait = false;
   CHECK_CL(clEnqueueReadBuffer(queue, buffer, false, LONG_OFFSET, LONG_SIZE, got, 0, NULL, NULL));

   script.signal_on_wait = true;
   CHECK_CL(clFinish(queue));
   CHECK(!memcmp(got, long_data, LONG_SIZE));
}

TEST(a_long_write_does_not_wait_for_a_busy_device)
{
   cl_mem buffer = write_long_range(false);
   CHECK_EQ(script.flushes, 2);

   script.signal_on_wait = true;
   check_long_range(buffer, true);
}

TEST(a_reset_ends_a_long_read)
{
   cl_command_queue queue = fixture_get()->queue;

   script.signal_on_wait = true;
   cl_mem buffer = write_long_range(true);
   script.reset = true;
   CHECK_EQ(clEnqueueReadBuffer(queue, buffer, true, 0, LONG_SIZE, long_data, 0, NULL, NULL),
            CL_OUT_OF_RESOURCES);
   CHECK_EQ(script.live_fences, 0);
}
