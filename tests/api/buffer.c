/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "tests/harness/fixture.h"

#define CL_MEM_DEVICE_PRIVATE_ADDRESS 0x5000
#define CL_MEM_DEVICE_ADDRESS         0x5001

static cl_int
creation_error(cl_mem_flags flags, size_t size, void *host_ptr)
{
   cl_int error;
   cl_mem buffer = clCreateBuffer(fixture_get()->context, flags, size, host_ptr, &error);

   CHECK_EQ(!buffer, error != CL_SUCCESS);
   return error;
}

TEST(creation_checks_its_arguments)
{
   char data[16];

   CHECK_EQ(creation_error(0, 0, NULL), CL_INVALID_BUFFER_SIZE);
   CHECK_EQ(creation_error(0, SIZE_MAX, NULL), CL_INVALID_BUFFER_SIZE);
   CHECK_EQ(creation_error(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 16, NULL), CL_INVALID_VALUE);
   CHECK_EQ(creation_error(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 16, data), CL_INVALID_VALUE);
   CHECK_EQ(creation_error((cl_mem_flags)1 << 40, 16, NULL), CL_INVALID_VALUE);
   CHECK_EQ(creation_error(CL_MEM_USE_HOST_PTR, 16, NULL), CL_INVALID_HOST_PTR);
   CHECK_EQ(creation_error(0, 16, data), CL_INVALID_HOST_PTR);
}

static cl_mem
sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size, cl_int expected)
{
   const cl_buffer_region region = {origin, size};
   cl_int error;

   cl_mem buffer = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
   CHECK_EQ(error, expected);
   return buffer;
}

TEST(sub_buffers_inherit_flags)
{
   static char data[1024];
   const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_USE_HOST_PTR;
   struct fixture *f = fixture_get();
   cl_mem parent = clCreateBuffer(f->context, flags, sizeof(data), data, NULL);

   sub_buffer(parent, CL_MEM_READ_WRITE, 0, 16, CL_INVALID_VALUE);
   sub_buffer(parent, CL_MEM_HOST_WRITE_ONLY, 0, 16, CL_INVALID_VALUE);
   sub_buffer(parent, 0, 4, 16, CL_MISALIGNED_SUB_BUFFER_OFFSET);
   sub_buffer(parent, 0, SIZE_MAX - 127, 256, CL_INVALID_VALUE);

   cl_mem child = sub_buffer(parent, 0, 128, 16, CL_SUCCESS);
   cl_mem_flags inherited;
   void *host_ptr;
   CHECK_CL(clGetMemObjectInfo(child, CL_MEM_FLAGS, sizeof(inherited), &inherited, NULL));
   CHECK_CL(clGetMemObjectInfo(child, CL_MEM_HOST_PTR, sizeof(host_ptr), &host_ptr, NULL));
   CHECK_EQ(inherited, flags);
   CHECK(host_ptr == data + 128);

   sub_buffer(child, 0, 0, 16, CL_INVALID_MEM_OBJECT);
   CHECK_EQ(clEnqueueWriteBuffer(f->queue, child, true, 0, 4, "abc", 0, NULL, NULL),
            CL_INVALID_OPERATION);
}

TEST(sizes_that_overflow_are_refused)
{
   cl_command_queue queue = fixture_get()->queue;
   cl_mem buffer = fixture_buffer(256, NULL);
   const size_t zero[3] = {0}, far[3] = {0, SIZE_MAX / 4 + 1, 0}, region[3] = {4, 2, 2};
   const size_t huge[3] = {4, SIZE_MAX / 2, 2};
   char data[256];

   CHECK_EQ(clEnqueueReadBuffer(queue, buffer, true, SIZE_MAX, 2, data, 0, NULL, NULL),
            CL_INVALID_VALUE);
   CHECK_EQ(clEnqueueFillBuffer(queue, buffer, data, 3, 0, 6, 0, NULL, NULL), CL_INVALID_VALUE);
   CHECK_EQ(clEnqueueReadBufferRect(queue, buffer, true, far, zero, region, 0, 0, 0, 0, data, 0,
                                    NULL, NULL),
            CL_INVALID_VALUE);
   CHECK_EQ(
      clEnqueueCopyBufferRect(queue, buffer, buffer, zero, zero, huge, 0, 0, 0, 0, 0, NULL, NULL),
      CL_INVALID_VALUE);
}

TEST(rectangles_may_interleave_but_not_overlap)
{
   cl_command_queue queue = fixture_get()->queue;
   char data[] = "ab..cd..";
   cl_mem buffer = fixture_buffer(sizeof(data), data);
   const size_t left[3] = {0}, middle[3] = {1}, right[3] = {2}, region[3] = {2, 2, 1};

   CHECK_EQ(clEnqueueCopyBufferRect(queue, buffer, buffer, left, middle, region, 4, 0, 4, 0, 0,
                                    NULL, NULL),
            CL_MEM_COPY_OVERLAP);
   CHECK_CL(clEnqueueCopyBufferRect(queue, buffer, buffer, left, right, region, 4, 0, 4, 0, 0, NULL,
                                    NULL));
   fixture_read(buffer, data, sizeof(data));
   CHECK_STR(data, "ababcdcd");
}

TEST(large_rectangles_leave_their_gaps)
{
   enum {
      PITCH = 13,
      WIDTH = 8,
      ROWS = 70001,
      SIZE = PITCH * ROWS
   };
   static uint8_t data[SIZE], got[SIZE];
   const size_t corner[3] = {0}, region[3] = {WIDTH, ROWS, 1};

   cl_mem buffer = fixture_buffer(SIZE, NULL);
   test_random_fill(data, SIZE);
   CHECK_CL(clEnqueueWriteBufferRect(fixture_get()->queue, buffer, false, corner, corner, region,
                                     PITCH, 0, 0, 0, data, 0, NULL, NULL));
   fixture_read(buffer, got, SIZE);
   for (size_t i = 0; i < SIZE; i++)
      CHECK_EQ(got[i], i % PITCH < WIDTH ? data[i / PITCH * WIDTH + i % PITCH] : 0);
}

TEST(long_transfers_beside_kernels_keep_their_order)
{
   enum {
      COUNT = (7 << 20) + 1
   };
   static cl_uint data[COUNT], got[COUNT];
   cl_kernel kernel =
      fixture_kernel("kernel void k(global uint *p) { p[get_global_id(0) << 10]++; }", NULL);
   cl_mem buffer = fixture_buffer(sizeof(data), NULL);

   test_random_fill(data, sizeof(data));
   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, (COUNT >> 10) + 1, 0);
   CHECK_CL(clEnqueueWriteBuffer(fixture_get()->queue, buffer, false, 0, sizeof(data), data, 0,
                                 NULL, NULL));
   fixture_launch(kernel, (COUNT >> 10) + 1, 0);
   fixture_read(buffer, got, sizeof(got));
   for (size_t i = 0; i < COUNT; i++)
      CHECK_EQ(got[i], data[i] + (i % 1024 == 0));
}

TEST(long_transfers_in_a_row_run_in_bounded_memory)
{
   const size_t size = (size_t)100 << 20;
   cl_command_queue queue = fixture_get()->queue;
   cl_uchar *data = test_alloc(size);
   cl_mem buffer = fixture_buffer(size, NULL);

   /* A short read in flight keeps the long ones from going in pieces. */
   fixture_write(buffer, "first", 6);
   CHECK_CL(clEnqueueReadBuffer(queue, buffer, false, 0, 1, data, 0, NULL, NULL));
   const long before = test_process_status("VmHWM");
   for (int i = 0; i < 16; i++)
      CHECK_CL(clEnqueueReadBuffer(queue, buffer, false, 0, size, data, 0, NULL, NULL));
   CHECK_CL(clFinish(queue));

   CHECK_STR((char *)data, "first");
   CHECK(test_process_status("VmHWM") - before < 1 << 20);
}

TEST(a_released_buffer_gives_its_memory_back)
{
   const size_t size = (size_t)300 << 20;
   struct fixture *f = fixture_get();
   const long before = test_process_status("VmHWM");

   for (int i = 0; i < 4; i++) {
      cl_mem buffer = clCreateBuffer(f->context, 0, size, NULL, NULL);
      CHECK_CL(clEnqueueFillBuffer(f->queue, buffer, &i, sizeof(i), 0, size, 0, NULL, NULL));
      CHECK_CL(clFinish(f->queue));
      CHECK_CL(clReleaseMemObject(buffer));
   }
   CHECK(test_process_status("VmHWM") - before < 2 * (long)(size >> 10));
}

TEST(a_map_waits_for_its_dependencies)
{
   struct fixture *f = fixture_get();
   cl_mem buffer = fixture_buffer(4, "old");
   cl_event gate = clCreateUserEvent(f->context, NULL), mapped;
   cl_uint count;

   CHECK_CL(clEnqueueWriteBuffer(f->queue, buffer, false, 0, 4, "new", 1, &gate, NULL));
   char *map =
      clEnqueueMapBuffer(f->queue, buffer, false, CL_MAP_READ, 0, 4, 0, NULL, &mapped, NULL);
   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK_CL(clWaitForEvents(1, &mapped));
   CHECK_STR(map, "new");

   CHECK_CL(clGetMemObjectInfo(buffer, CL_MEM_MAP_COUNT, sizeof(count), &count, NULL));
   CHECK_EQ(count, 1);
   CHECK_CL(clEnqueueUnmapMemObject(f->queue, buffer, map, 0, NULL, NULL));
   CHECK_EQ(clEnqueueUnmapMemObject(f->queue, buffer, map, 0, NULL, NULL), CL_INVALID_VALUE);
}

static char destroyed[8];

static void CL_CALLBACK
note_destruction(cl_mem buffer, void *name)
{
   destroyed[strlen(destroyed)] = *(const char *)name;
}

TEST(destructors_run_last_and_in_reverse)
{
   struct fixture *f = fixture_get();
   cl_mem parent = fixture_buffer(256, NULL), child = sub_buffer(parent, 0, 128, 4, CL_SUCCESS);
   cl_event gate = clCreateUserEvent(f->context, NULL);

   CHECK_CL(clSetMemObjectDestructorCallback(parent, note_destruction, "a"));
   CHECK_CL(clSetMemObjectDestructorCallback(parent, note_destruction, "b"));
   CHECK_CL(clSetMemObjectDestructorCallback(child, note_destruction, "c"));
   CHECK_CL(clEnqueueWriteBuffer(f->queue, child, false, 0, 4, "new", 1, &gate, NULL));
   CHECK_CL(clReleaseMemObject(parent));
   CHECK_CL(clReleaseMemObject(child));
   CHECK_STR(destroyed, "");

   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK_CL(clFinish(f->queue));
   CHECK_STR(destroyed, "cba");
}

TEST(device_memory_starts_cleared)
{
   if (!fixture_device_is("zink"))
      test_skip("the device works on the process's own memory");

   enum {
      SIZE = 5003
   };
   static char data[SIZE], zeros[SIZE];
   struct fixture *f = fixture_get();

   for (unsigned i = 0; i < 8; i++) {
      cl_mem buffer = clCreateBuffer(f->context, 0, SIZE, NULL, NULL);
      fixture_read(buffer, data, SIZE);
      CHECK_MEM(data, zeros, SIZE);

      test_random_fill(data, SIZE);
      fixture_write(buffer, data, SIZE);
      CHECK_CL(clReleaseMemObject(buffer));
   }
}

TEST(a_kernel_may_read_a_little_past_the_end)
{
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(global uchar * p, ulong n) {
                                        p[0] = p[n + 15] | 0xff;
                                        p[1] = p[n];
                                     }),
                                     NULL);

   for (cl_ulong size = 4096; size <= 8 << 20; size *= 2) {
      cl_mem buffer = clCreateBuffer(fixture_get()->context, 0, size, NULL, NULL);
      cl_uchar first;

      SET_ARG(kernel, 0, buffer);
      SET_ARG(kernel, 1, size);
      fixture_launch(kernel, 1, 0);
      fixture_read(buffer, &first, 1);
      CHECK_EQ(first, 0xff);
      CHECK_CL(clReleaseMemObject(buffer));
   }
}

TEST(a_kernel_reaches_the_end_of_five_gibibytes)
{
   enum {
      COUNT = 256
   };
   const cl_ulong size = (cl_ulong)5 << 30, first = size / sizeof(cl_int) - COUNT;
   if (fixture_device_value(CL_DEVICE_MAX_MEM_ALLOC_SIZE) < size)
      test_skip("the device has too little memory");

   struct fixture *f = fixture_get();
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(global int *p, ulong first) {
                                        size_t i = get_global_id(0);
                                        p[first + i] += p[first + (i * 7 % 256) - 256] + i;
                                     }),
                                     NULL);
   cl_mem buffer = clCreateBuffer(f->context, 0, size, NULL, NULL);
   const cl_int pattern = 21;
   cl_int data[COUNT];

   CHECK_CL(clEnqueueFillBuffer(f->queue, buffer, &pattern, sizeof(pattern), size - (1 << 20),
                                1 << 20, 0, NULL, NULL));
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, first);
   fixture_launch(kernel, COUNT, 0);
   CHECK_CL(clEnqueueReadBuffer(f->queue, buffer, true, size - sizeof(data), sizeof(data), data, 0,
                                NULL, NULL));
   for (int i = 0; i < COUNT; i++)
      CHECK_EQ(data[i], 42 + i);
}

TEST(device_addresses_are_what_kernels_see)
{
   fixture_require_extension("cl_ext_buffer_device_address");

   const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS, CL_TRUE, 0};
   cl_mem parent =
      clCreateBufferWithProperties(fixture_get()->context, properties, 0, 256, NULL, NULL);
   cl_mem child = sub_buffer(parent, 0, 128, 8, CL_SUCCESS);
   cl_kernel kernel =
      fixture_kernel(CL_SOURCE(kernel void k(global ulong * p) { *p = (ulong)p; }), NULL);
   cl_ulong address, seen;

   CHECK_CL(clGetMemObjectInfo(child, CL_MEM_DEVICE_ADDRESS, sizeof(address), &address, NULL));
   SET_ARG(kernel, 0, child);
   fixture_launch(kernel, 1, 0);
   fixture_read(child, &seen, sizeof(seen));
   CHECK_EQ(seen, address);

   CHECK_EQ(clGetMemObjectInfo(fixture_buffer(8, NULL), CL_MEM_DEVICE_ADDRESS, sizeof(address),
                               &address, NULL),
            CL_INVALID_OPERATION);
}

/* malloc aligns to 16 bytes at best, and programs point into the middle of what it gives. */
TEST(host_pointers_need_only_a_scalars_alignment)
{
   enum {
      COUNT = 1 << 16
   };
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(global float16 * p) {
                                        p[get_global_id(0)] += 1;
                                        if (get_global_id(0) == 0)
                                           p[get_global_size(0)] = p[get_global_size(0) + 1] + 1;
                                     }),
                                     NULL);
   const size_t size = (COUNT + 2) * sizeof(cl_float16);
   float *data = (float *)test_alloc(size + sizeof(float)) + 1;
   struct fixture *f = fixture_get();
   cl_mem buffer = clCreateBuffer(f->context, CL_MEM_USE_HOST_PTR, size, data, NULL);

   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, COUNT, 0);
   CHECK(clEnqueueMapBuffer(f->queue, buffer, true, CL_MAP_READ, 0, size, 0, NULL, NULL, NULL) ==
         data);
   for (unsigned i = 0; i < 16 * (COUNT + 1); i++)
      CHECK(data[i] == 1);
}

static void CL_CALLBACK
copy_in_callback(cl_event event, cl_int status, void *done)
{
   static char data[1 << 20];
   char got[8];

   memcpy(data, "copied", sizeof("copied"));
   cl_command_queue queue = fixture_queue(0);
   cl_mem buffer = fixture_buffer(sizeof(data), data);
   CHECK_CL(clEnqueueReadBuffer(queue, buffer, true, 0, sizeof(got), got, 0, NULL, NULL));
   CHECK_STR(got, "copied");
   CHECK_CL(clSetUserEventStatus(done, CL_COMPLETE));
}

/* The initial copy needs the device, on whose behalf the callback may be running. */
TEST(a_callback_may_create_a_large_buffer)
{
   struct fixture *f = fixture_get();
   cl_event done = clCreateUserEvent(f->context, NULL), filled;
   const size_t size = 16 << 20;

   CHECK_CL(clEnqueueFillBuffer(f->queue, clCreateBuffer(f->context, 0, size, NULL, NULL), "x", 1,
                                0, size, 0, NULL, &filled));
   CHECK_CL(clSetEventCallback(filled, CL_COMPLETE, copy_in_callback, done));
   CHECK_CL(clFlush(f->queue));
   CHECK_CL(clWaitForEvents(1, &done));
}
