/* SPDX-License-Identifier: MIT */

/* Random transfers on each type of image, checked against the same steps on plain memory. */

#include <stdlib.h>
#include <string.h>

#include "tests/harness/fixture.h"

static const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};

struct image {
   cl_mem handle;
   cl_mem_object_type type;
   size_t size[3]; /* as regions count */
   uint32_t *model;
};

static struct image
image_create(cl_context context, cl_mem_object_type type, cl_mem_flags flags)
{
   const bool is_1d = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
   const bool is_deep = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
   struct image image = {.type = type, .size = {13, is_1d ? 1 : 7, is_deep ? 5 : 1}};
   const size_t rows = image.size[1] * image.size[2], pitch = 19;
   uint32_t *host = test_alloc(rows * pitch * 4);
   cl_int error;

   image.model = test_alloc(rows * image.size[0] * 4);
   test_random_fill(host, rows * pitch * 4);
   for (size_t row = 0; row < rows; row++)
      memcpy(image.model + row * image.size[0], host + row * pitch, image.size[0] * 4);

   cl_image_desc desc = {type, 13, 7, 5, is_deep ? 5 : 7, .image_row_pitch = pitch * 4};
   if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      desc.buffer = clCreateBuffer(context, flags, pitch * 4, host, NULL);
      flags = 0;
   }
   image.handle = clCreateImage(context, flags, &format, &desc, flags ? host : NULL, &error);
   CHECK_CL(error);
   return image;
}

static uint32_t *
pixel(const struct image *image, const size_t origin[3], const size_t region[3], size_t i)
{
   const size_t x = origin[0] + i % region[0], y = origin[1] + i / region[0] % region[1];
   const size_t z = origin[2] + i / region[0] / region[1];

   return &image->model[(z * image->size[1] + y) * image->size[0] + x];
}

struct step {
   cl_command_queue queue;
   const struct image *a, *b;
   size_t in_a[3], in_b[3], region[3], count;
   cl_mem buffer;
};

static void
step_write(const struct step *s)
{
   uint32_t data[512];

   for (size_t i = 0; i < s->count; i++)
      *pixel(s->a, s->in_a, s->region, i) = data[i] = test_random();
   CHECK_CL(clEnqueueWriteImage(s->queue, s->a->handle, true, s->in_a, s->region, 0, 0, data, 0,
                                NULL, NULL));
}

static void
step_fill(const struct step *s)
{
   const uint32_t value = test_random();
   const cl_uint color[4] = {value & 0xff, value >> 8 & 0xff, value >> 16 & 0xff, value >> 24};

   for (size_t i = 0; i < s->count; i++)
      *pixel(s->a, s->in_a, s->region, i) = value;
   CHECK_CL(clEnqueueFillImage(s->queue, s->a->handle, color, s->in_a, s->region, 0, NULL, NULL));
}

static void
model_copy(const struct step *s)
{
   for (size_t i = 0; i < s->count; i++)
      *pixel(s->b, s->in_b, s->region, i) = *pixel(s->a, s->in_a, s->region, i);
}

static void
step_copy(const struct step *s)
{
   model_copy(s);
   CHECK_CL(clEnqueueCopyImage(s->queue, s->a->handle, s->b->handle, s->in_a, s->in_b, s->region, 0,
                               NULL, NULL));
}

static void
step_copy_through_buffer(const struct step *s)
{
   const size_t offset = test_random() % 9;

   model_copy(s);
   CHECK_CL(clEnqueueCopyImageToBuffer(s->queue, s->a->handle, s->buffer, s->in_a, s->region,
                                       offset, 0, NULL, NULL));
   CHECK_CL(clEnqueueCopyBufferToImage(s->queue, s->buffer, s->b->handle, offset, s->in_b,
                                       s->region, 0, NULL, NULL));
}

static void
step_map(const struct step *s)
{
   size_t row_pitch, slice_pitch;
   cl_int error;

   char *map = clEnqueueMapImage(s->queue, s->a->handle, true, CL_MAP_READ | CL_MAP_WRITE, s->in_a,
                                 s->region, &row_pitch, &slice_pitch, 0, NULL, NULL, &error);
   CHECK_CL(error);
   if (s->a->type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
      row_pitch = slice_pitch;

   for (size_t i = 0; i < s->count; i++) {
      const size_t row = i / s->region[0];
      uint32_t *line =
         (uint32_t *)(map + row / s->region[1] * slice_pitch + row % s->region[1] * row_pitch);
      uint32_t *want = pixel(s->a, s->in_a, s->region, i);

      CHECK_EQ(line[i % s->region[0]], *want);
      line[i % s->region[0]] = *want = test_random();
   }
   CHECK_CL(clEnqueueUnmapMemObject(s->queue, s->a->handle, map, 0, NULL, NULL));
}

static void
check_image(cl_command_queue queue, const struct image *image)
{
   const size_t origin[3] = {0};
   uint32_t data[512];

   CHECK_CL(clEnqueueReadImage(queue, image->handle, true, origin, image->size, 0, 0, data, 0, NULL,
                               NULL));
   CHECK_MEM(data, image->model, image->size[0] * image->size[1] * image->size[2] * 4);
}

static void
run_model(void)
{
   static void (*const steps[])(const struct step *step) = {
      step_write, step_fill, step_copy, step_copy_through_buffer, step_map,
   };
   const struct fixture_devices all = fixture_all_devices("kernel void k() {}");
   struct step s = {.buffer = clCreateBuffer(all.context, 0, 4096, NULL, NULL)};
   struct image images[12];

   for (unsigned i = 0; i < ARRAY_SIZE(images); i++) {
      images[i] = image_create(all.context, CL_MEM_OBJECT_IMAGE2D + i / 2,
                               i % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR);
   }

   for (unsigned round = 0; round < 600; round++) {
      const unsigned first = test_random() % 12;

      s.queue = all.queues[test_random() % all.count];
      s.a = &images[first];
      s.b = &images[(first + 1 + test_random() % 11) % 12];
      s.count = 1;
      for (unsigned i = 0; i < 3; i++) {
         s.region[i] = 1 + test_random() % MIN2(s.a->size[i], s.b->size[i]);
         s.in_a[i] = test_random() % (s.a->size[i] - s.region[i] + 1);
         s.in_b[i] = test_random() % (s.b->size[i] - s.region[i] + 1);
         s.count *= s.region[i];
      }

      steps[test_random() % ARRAY_SIZE(steps)](&s);
      check_image(s.queue, s.a);
      check_image(s.queue, s.b);
   }
}

TEST(on_one_device)
{
   run_model();
}

TEST(across_devices)
{
   fixture_add_cpu_device();
   run_model();
}

static cl_int
creation_error(cl_image_format image_format, cl_image_desc desc, void *host_ptr)
{
   cl_int error;

   clCreateImage(fixture_get()->context, host_ptr ? CL_MEM_USE_HOST_PTR : 0, &image_format, &desc,
                 host_ptr, &error);
   return error;
}

TEST(a_fill_reaches_every_texel_of_a_large_image)
{
   const cl_image_format swapped = {CL_BGRA, CL_SIGNED_INT8};
   const size_t origin[] = {1, 2, 0}, region[] = {2100, 2101, 2}, size[] = {2102, 2103, 2};
   const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D_ARRAY, size[0], size[1], 0, size[2]};
   const cl_int color[] = {1, -2, 3, -128};
   struct fixture *f = fixture_get();
   uint32_t *got = test_alloc(size[0] * size[1] * size[2] * sizeof(*got));
   cl_int error;

   cl_mem image = clCreateImage(f->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, &swapped,
                                &desc, got, &error);
   if (error == CL_IMAGE_FORMAT_NOT_SUPPORTED)
      test_skip("no such format");
   CHECK_CL(clEnqueueFillImage(f->queue, image, color, origin, region, 0, NULL, NULL));
   CHECK_CL(
      clEnqueueReadImage(f->queue, image, true, (size_t[3]){0}, size, 0, 0, got, 0, NULL, NULL));

   for (size_t i = 0; i < size[0] * size[1] * size[2]; i++) {
      const bool inside = i % size[0] - origin[0] < region[0] && i / size[0] % size[1] >= origin[1];
      CHECK_EQ(got[i], inside ? 0x8001fe03 : 0);
   }
}

TEST(creation_checks_its_arguments)
{
   const cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
   char data[256];

   CHECK_EQ(creation_error((cl_image_format){CL_BGRA, CL_FLOAT}, (cl_image_desc){type, 4, 4}, NULL),
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
   CHECK_EQ(creation_error((cl_image_format){CL_RA, CL_FLOAT}, (cl_image_desc){type, 4, 4}, NULL),
            CL_IMAGE_FORMAT_NOT_SUPPORTED);
   CHECK_EQ(creation_error(format, (cl_image_desc){type, 4, 0}, NULL), CL_INVALID_IMAGE_DESCRIPTOR);
   CHECK_EQ(creation_error(format, (cl_image_desc){type, SIZE_MAX, 4}, NULL),
            CL_INVALID_IMAGE_SIZE);
   CHECK_EQ(creation_error(format, (cl_image_desc){type, 4, 4, .image_row_pitch = 12}, data),
            CL_INVALID_IMAGE_DESCRIPTOR);
   CHECK_EQ(
      creation_error(format, (cl_image_desc){type, 4, 4, .image_row_pitch = SIZE_MAX - 3}, data),
      CL_INVALID_IMAGE_DESCRIPTOR);
   CHECK_EQ(creation_error(format,
                           (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 65,
                                           .buffer = fixture_buffer(256, NULL)},
                           NULL),
            CL_INVALID_IMAGE_DESCRIPTOR);
}
