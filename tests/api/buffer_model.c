/* SPDX-License-Identifier: MIT */

/* Random sequences of buffer commands, checked against the same steps on plain memory. */

#include <stdlib.h>
#include <string.h>

#include "tests/harness/fixture.h"

#define NUM_VIEWS 6
#define NUM_PARTS 4

/* The first two are buffers, and the others sub-buffers of them. */
struct view {
   cl_mem buffer;
   uint8_t *model;
   size_t size;
};

struct pending_read {
   uint8_t *got, *want;
   size_t size;
};

struct run {
   struct view views[NUM_VIEWS];
   cl_command_queue queue;
   cl_kernel increment;

   /* Host memory that commands in flight use, freed when they are checked. */
   struct pending_read pending[32];
   unsigned num_pending;
};

struct box {
   size_t origin[3], row_pitch, slice_pitch;
};

static size_t
below(size_t limit)
{
   return test_random() % limit;
}

/* From 1 to the limit, small as often as large. */
static size_t
pick_size(size_t limit)
{
   return 1 + below(MAX2(limit >> below(12), 1));
}

static struct view *
pick_view(struct run *run)
{
   return &run->views[below(NUM_VIEWS)];
}

static struct pending_read *
keep(struct run *run, size_t size)
{
   struct pending_read *read = &run->pending[run->num_pending++];

   *read = (struct pending_read){test_alloc(size), test_alloc(size), size};
   test_random_fill(read->got, size);
   memcpy(read->want, read->got, size);
   return read;
}

static void
settle(struct run *run)
{
   CHECK_CL(clFinish(run->queue));
   while (run->num_pending) {
      const struct pending_read *read = &run->pending[--run->num_pending];
      CHECK_MEM(read->got, read->want, read->size);
      free(read->got);
      free(read->want);
   }
}

/* The write reads what the read before it, still in flight, is to deliver. */
static void
step_read_then_write(struct run *run)
{
   const struct view *from = pick_view(run), *to = pick_view(run);
   const size_t size = pick_size(MIN2(from->size, to->size));
   const size_t src = below(from->size - size + 1), dst = below(to->size - size + 1);
   const struct pending_read *read = keep(run, size);

   memcpy(read->want, from->model + src, size);
   memcpy(to->model + dst, read->want, size);
   CHECK_CL(
      clEnqueueReadBuffer(run->queue, from->buffer, false, src, size, read->got, 0, NULL, NULL));
   CHECK_CL(
      clEnqueueWriteBuffer(run->queue, to->buffer, false, dst, size, read->got, 0, NULL, NULL));
}

static void
step_copy(struct run *run)
{
   const struct view *from = pick_view(run), *to = pick_view(run);
   const size_t size = pick_size(MIN2(from->size, to->size));
   const size_t src = below(from->size - size + 1), dst = below(to->size - size + 1);
   const uintptr_t a = (uintptr_t)(from->model + src), b = (uintptr_t)(to->model + dst);
   const bool overlap = a < b + size && b < a + size;

   CHECK_EQ(
      clEnqueueCopyBuffer(run->queue, from->buffer, to->buffer, src, dst, size, 0, NULL, NULL),
      overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
   if (!overlap)
      memcpy(to->model + dst, from->model + src, size);
}

static void
step_fill(struct run *run)
{
   const struct view *view = pick_view(run);
   const size_t unit = (size_t)1 << below(8), units = view->size / unit;
   const size_t count = pick_size(units), first = below(units - count + 1);
   uint8_t pattern[128];

   test_random_fill(pattern, unit);
   for (size_t i = first; i < first + count; i++)
      memcpy(view->model + i * unit, pattern, unit);
   CHECK_CL(clEnqueueFillBuffer(run->queue, view->buffer, pattern, unit, first * unit, count * unit,
                                0, NULL, NULL));
}

static void
step_map(struct run *run)
{
   static const cl_map_flags kinds[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
   const cl_map_flags flags = kinds[below(ARRAY_SIZE(kinds))];
   const struct view *view = pick_view(run);
   const size_t size = pick_size(view->size), offset = below(view->size - size + 1);
   uint8_t *model = view->model + offset;
   cl_int error;

   uint8_t *map = clEnqueueMapBuffer(run->queue, view->buffer, true, flags, offset, size, 0, NULL,
                                     NULL, &error);
   CHECK_CL(error);
   if (flags != CL_MAP_WRITE_INVALIDATE_REGION)
      CHECK_MEM(map, model, size);
   if (flags != CL_MAP_READ) {
      const size_t changed = flags == CL_MAP_WRITE ? size / 2 : size;
      test_random_fill(model, changed);
      memcpy(map, model, changed);
   }
   CHECK_CL(clEnqueueUnmapMemObject(run->queue, view->buffer, map, 0, NULL, NULL));
}

/* Ends within 16 KiB for a region of up to 32 x 6 x 4. */
static struct box
pick_box(const size_t region[3])
{
   struct box box = {{below(32), below(4), below(4)}, region[0] + below(2) * below(32)};

   box.slice_pitch = box.row_pitch * (region[1] + below(3));
   return box;
}

static size_t
box_row(const struct box *box, size_t y, size_t z)
{
   return box->origin[0] + (box->origin[1] + y) * box->row_pitch +
          (box->origin[2] + z) * box->slice_pitch;
}

static void
copy_box(uint8_t *dst, const struct box *to, const uint8_t *src, const struct box *from,
         const size_t region[3])
{
   for (size_t z = 0; z < region[2]; z++) {
      for (size_t y = 0; y < region[1]; y++)
         memcpy(dst + box_row(to, y, z), src + box_row(from, y, z), region[0]);
   }
}

/* From the host to one buffer, to the other, and back to the host. */
static void
step_rects(struct run *run)
{
   const size_t region[3] = {1 + below(32), 1 + below(6), 1 + below(4)};
   const struct box in = pick_box(region), a = pick_box(region), b = pick_box(region);
   const struct box out = pick_box(region);
   const size_t first = below(NUM_VIEWS);
   const struct view *x = &run->views[first], *y = &run->views[first ^ 1];
   const struct pending_read *source = keep(run, 16384), *result = keep(run, 16384);

   copy_box(x->model, &a, source->want, &in, region);
   copy_box(y->model, &b, x->model, &a, region);
   copy_box(result->want, &out, y->model, &b, region);

   CHECK_CL(clEnqueueWriteBufferRect(run->queue, x->buffer, false, a.origin, in.origin, region,
                                     a.row_pitch, a.slice_pitch, in.row_pitch, in.slice_pitch,
                                     source->got, 0, NULL, NULL));
   CHECK_CL(clEnqueueCopyBufferRect(run->queue, x->buffer, y->buffer, a.origin, b.origin, region,
                                    a.row_pitch, a.slice_pitch, b.row_pitch, b.slice_pitch, 0, NULL,
                                    NULL));
   CHECK_CL(clEnqueueReadBufferRect(run->queue, y->buffer, false, b.origin, out.origin, region,
                                    b.row_pitch, b.slice_pitch, out.row_pitch, out.slice_pitch,
                                    result->got, 0, NULL, NULL));
}

static void
step_kernel(struct run *run)
{
   const struct view *view = pick_view(run);
   const size_t size = view->size / 64 * 64, group = 64;

   for (size_t i = 0; i < size; i++)
      view->model[i]++;
   SET_ARG(run->increment, 0, view->buffer);
   CHECK_CL(
      clEnqueueNDRangeKernel(run->queue, run->increment, 1, NULL, &size, &group, 0, NULL, NULL));
}

static void
step_migrate(struct run *run)
{
   CHECK_CL(clEnqueueMigrateMemObjects(run->queue, 1, &pick_view(run)->buffer,
                                       below(2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0, 0, NULL, NULL));
}

static void
create_views(struct run *run, cl_context context, cl_mem_flags flags)
{
   cl_int error;

   for (unsigned i = 0; i < 2; i++) {
      struct view *view = &run->views[i];
      uint8_t *host = NULL;

      view->size = (600 << 10) + below(1000);
      view->model = test_alloc(view->size);
      test_random_fill(view->model, view->size);
      if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
         host = memcpy(test_alloc(view->size), view->model, view->size);

      view->buffer = clCreateBuffer(context, flags, view->size, host, &error);
      CHECK_CL(error);

      /* In pieces, so that the buffer is in part undefined for a while. */
      for (size_t piece = 0; !host && piece < 7; piece++) {
         const size_t start = piece * 3 % 7 * (100 << 10);
         CHECK_CL(clEnqueueWriteBuffer(run->queue, view->buffer, true, start,
                                       MIN2(100 << 10, view->size - start), view->model + start, 0,
                                       NULL, NULL));
      }
   }

   for (unsigned i = 2; i < NUM_VIEWS; i++) {
      const struct view *parent = &run->views[i % 2];
      const cl_buffer_region region = {below(2048) * 128, 16384 + below(300 << 10)};

      run->views[i] = (struct view){
         clCreateSubBuffer(parent->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error),
         parent->model + region.origin,
         region.size,
      };
      CHECK_CL(error);
   }
}

static void
run_model(cl_mem_flags flags)
{
   static void (*const steps[])(struct run * run) = {
      step_read_then_write, step_copy, step_fill, step_map, step_rects, step_kernel, step_migrate,
   };
   struct fixture_devices all = fixture_all_devices(
      CL_SOURCE(kernel void increment(global uchar * p) { p[get_global_id(0)]++; }));
   struct run run = {.queue = all.queues[0], .increment = all.kernel};

   create_views(&run, all.context, flags);
   for (unsigned round = 0; round < 60; round++) {
      run.queue = all.queues[below(all.count)];
      for (size_t i = below(12); i--;)
         steps[below(ARRAY_SIZE(steps))](&run);
      settle(&run);
   }

   for (unsigned i = 0; i < NUM_VIEWS; i++) {
      const struct view *view = &run.views[i];
      const struct pending_read *read = keep(&run, view->size);

      memcpy(read->want, view->model, view->size);
      CHECK_CL(clEnqueueReadBuffer(run.queue, view->buffer, false, 0, view->size, read->got, 0,
                                   NULL, NULL));
      CHECK_CL(clReleaseMemObject(view->buffer));
   }
   settle(&run);
}

TEST(plain)
{
   run_model(0);
}

TEST(copy_host_ptr)
{
   run_model(CL_MEM_COPY_HOST_PTR | CL_MEM_ALLOC_HOST_PTR);
}

TEST(use_host_ptr)
{
   run_model(CL_MEM_USE_HOST_PTR);
}

TEST(across_devices)
{
   fixture_add_cpu_device();
   run_model(0);
   run_model(CL_MEM_USE_HOST_PTR);
}

/* Nothing orders the two kernels, and the specification does not ask for it. */
TEST(devices_write_disjoint_sub_buffers_at_once)
{
   fixture_add_cpu_device();
   struct fixture_devices all = fixture_all_devices(
      CL_SOURCE(kernel void add(global int *p, int n) { p[get_global_id(0)] += n; }));

   enum {
      PART = 4096
   };
   static cl_int data[NUM_PARTS * PART];
   const size_t items = PART;
   cl_mem parts[NUM_PARTS];
   cl_int error;

   cl_mem whole = clCreateBuffer(all.context, CL_MEM_COPY_HOST_PTR, sizeof(data), data, &error);
   CHECK_CL(error);
   for (unsigned i = 0; i < NUM_PARTS; i++) {
      const cl_buffer_region region = {i * items * sizeof(cl_int), items * sizeof(cl_int)};
      parts[i] = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
      CHECK_CL(error);
   }

   for (unsigned round = 0; round < 3; round++) {
      for (cl_int i = 0; i < NUM_PARTS; i++) {
         SET_ARG(all.kernel, 0, parts[i]);
         SET_ARG(all.kernel, 1, i);
         CHECK_CL(clEnqueueNDRangeKernel(all.queues[(i + round) % all.count], all.kernel, 1, NULL,
                                         &items, NULL, 0, NULL, NULL));
      }
      for (unsigned i = 0; i < all.count; i++)
         CHECK_CL(clFinish(all.queues[i]));
   }

   CHECK_CL(clEnqueueReadBuffer(all.queues[0], whole, true, 0, sizeof(data), data, 0, NULL, NULL));
   for (unsigned i = 0; i < ARRAY_SIZE(data); i++)
      CHECK_EQ(data[i], 3 * (i / PART));
}
