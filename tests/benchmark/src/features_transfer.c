/* SPDX-License-Identifier: MIT */

/* Each case moves a square of 4-byte pixels, small or large, out of the corner of something twice
 * as wide. What arrives is checked at the end.
 */

#include <string.h>

#include "overhead.h"

static size_t side, pitch, size;
static size_t in_pixels[3], in_bytes[3];
static const size_t corner[3];

static cl_command_queue queue;
static cl_context context;
static cl_uint *source, *result;
static cl_mem buffers[2], images[2];
static cl_uint *svm[2];

static void
prepare(struct rig *rig, size_t pixels)
{
   const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
   const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 2 * pixels, pixels};

   queue = rig->dev.queue;
   context = rig->dev.context;
   in_pixels[0] = in_pixels[1] = in_bytes[1] = side = pixels;
   in_pixels[2] = in_bytes[2] = 1;
   in_bytes[0] = side * sizeof(cl_uint);
   pitch = 2 * in_bytes[0];
   size = pitch * side;

   source = xalloc(size);
   result = memset(xalloc(size), 0, size);
   for (size_t i = 0; i < size / sizeof(cl_uint); i++)
      source[i] = (i + 1) * 0x9e3779b1u;

   for (unsigned i = 0; i < 2; i++) {
      cl_int error;
      buffers[i] = make_buffer(&rig->dev, CL_MEM_COPY_HOST_PTR, size, i ? result : source);
      images[i] =
         clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &desc, i ? result : source, &error);
      CHECK(error);
   }
}

static void
small(struct rig *rig)
{
   prepare(rig, 16);
}

static void
large(struct rig *rig)
{
   prepare(rig, 2048);
}

static void
in_result(struct rig *rig)
{
   for (size_t y = 0; y < side; y++) {
      for (size_t i = 2 * side * y; i < 2 * side * y + side; i++)
         expect_word(result[i], source[i]);
   }
}

static void
in_buffer(struct rig *rig)
{
   CHECK(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, size, result, 0, NULL, NULL));
   in_result(rig);
}

static void
in_image(struct rig *rig)
{
   CHECK(clEnqueueReadImage(queue, images[1], CL_TRUE, corner, in_pixels, pitch, 0, result, 0, NULL,
                            NULL));
   in_result(rig);
}

static void
filled_image(struct rig *rig)
{
   for (size_t i = 1; i < size / sizeof(cl_uint); i++)
      source[i] = source[0];
   in_image(rig);
}

static void
in_svm(struct rig *rig)
{
   CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, result, svm[1], size, 0, NULL, NULL));
   in_result(rig);
}

static void
rect_write(void)
{
   CHECK(clEnqueueWriteBufferRect(queue, buffers[1], CL_TRUE, corner, corner, in_bytes, pitch, 0,
                                  pitch, 0, source, 0, NULL, NULL));
}

static void
rect_read(void)
{
   CHECK(clEnqueueReadBufferRect(queue, buffers[0], CL_TRUE, corner, corner, in_bytes, pitch, 0,
                                 pitch, 0, result, 0, NULL, NULL));
}

static void
rect_copy(void)
{
   CHECK(clEnqueueCopyBufferRect(queue, buffers[0], buffers[1], corner, corner, in_bytes, pitch, 0,
                                 pitch, 0, 0, NULL, NULL));
}

static void
image_write(void)
{
   CHECK(clEnqueueWriteImage(queue, images[1], CL_TRUE, corner, in_pixels, pitch, 0, source, 0,
                             NULL, NULL));
}

static void
image_read(void)
{
   CHECK(clEnqueueReadImage(queue, images[0], CL_TRUE, corner, in_pixels, pitch, 0, result, 0, NULL,
                            NULL));
}

static void
image_copy(void)
{
   CHECK(clEnqueueCopyImage(queue, images[0], images[1], corner, corner, in_pixels, 0, NULL, NULL));
}

static void
image_fill(void)
{
   CHECK(clEnqueueFillImage(queue, images[1], source, corner, in_pixels, 0, NULL, NULL));
}

static void
image_via_buffer(void)
{
   CHECK(clEnqueueCopyImageToBuffer(queue, images[0], buffers[1], corner, in_pixels, 0, 0, NULL,
                                    NULL));
   CHECK(clEnqueueCopyBufferToImage(queue, buffers[1], images[1], 0, corner, in_pixels, 0, NULL,
                                    NULL));
}

static void
check_and_unmap(cl_mem memory, cl_uint *map, cl_int error)
{
   CHECK(error);
   expect_word(map[side - 1], source[side - 1]);
   CHECK(clEnqueueUnmapMemObject(queue, memory, map, 0, NULL, NULL));
}

static void
image_map(void)
{
   size_t row_pitch;
   cl_int error;
   cl_uint *map = clEnqueueMapImage(queue, images[0], CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, corner,
                                    in_pixels, &row_pitch, NULL, 0, NULL, NULL, &error);
   check_and_unmap(images[0], map, error);
}

static void
map_and_release(cl_mem buffer, cl_int error)
{
   CHECK(error);
   cl_uint *map = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0,
                                     NULL, NULL, &error);
   check_and_unmap(buffer, map, error);
   CHECK(clReleaseMemObject(buffer));
}

static void
sub_buffer_map(void)
{
   const cl_buffer_region region = {0, size};
   cl_int error;
   cl_mem buffer = clCreateSubBuffer(buffers[0], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &error);
   map_and_release(buffer, error);
}

static void
buffer_from_host(void)
{
   cl_int error;
   cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, source, &error);
   map_and_release(buffer, error);
}

static void
svm_life(void)
{
   for (unsigned i = 0; i < 2; i++) {
      clSVMFree(context, svm[i]);
      svm[i] = clSVMAlloc(context, CL_MEM_READ_WRITE, size, 0);
      if (!svm[i])
         skip("no SVM");
      CHECK(clEnqueueSVMMemcpy(queue, CL_FALSE, svm[i], i ? svm[0] : source, size, 0, NULL, NULL));
   }
}

#define OPERATIONS(X)            \
   X(rect_write, in_buffer)      \
   X(rect_read, in_result)       \
   X(rect_copy, in_buffer)       \
   X(image_write, in_image)      \
   X(image_read, in_result)      \
   X(image_copy, in_image)       \
   X(image_fill, filled_image)   \
   X(image_via_buffer, in_image) \
   X(image_map, NULL)            \
   X(sub_buffer_map, NULL)       \
   X(buffer_from_host, NULL)     \
   X(svm_life, in_svm)

#define DEFINE_RUN(name, check)                 \
   static void finished_##name(struct rig *rig) \
   {                                            \
      name();                                   \
      CHECK(clFinish(queue));                   \
   }                                            \
   DEFINE_REPEATED(finished_##name)
OPERATIONS(DEFINE_RUN)

#define CASES(name, check)                                 \
   {#name "_small", repeat_finished_##name, small, check}, \
      {#name "_large", repeat_finished_##name, large, check},
const struct overhead_case transfer_cases[] = {OPERATIONS(CASES){0}};
