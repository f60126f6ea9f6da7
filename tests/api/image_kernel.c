/* SPDX-License-Identifier: MIT */

/* Kernels' image reads and writes, against the specification's formulas in double precision. */

#include <math.h>
#include <string.h>

#include "tests/harness/fixture.h"

enum {
   WIDTH = 5,
   HEIGHT = 4,
   DEPTH = 3,
   SAMPLES = 256
};

static const int extent[3] = {WIDTH, HEIGHT, DEPTH};
static cl_float4 texels[DEPTH][HEIGHT][WIDTH];

static cl_mem
create_image(cl_image_format format, cl_image_desc desc, cl_mem_flags flags, void *data)
{
   cl_int error;
   cl_mem image = clCreateImage(fixture_get()->context, flags | (data ? CL_MEM_COPY_HOST_PTR : 0),
                                &format, &desc, data, &error);
   CHECK_CL(error);
   return image;
}

/* Returns -1 for the border. */
static int
wrap(int i, int size, cl_addressing_mode mode)
{
   if (mode == CL_ADDRESS_CLAMP)
      return i >= 0 && i < size ? i : -1;
   if (mode == CL_ADDRESS_CLAMP_TO_EDGE)
      return CLAMP(i, 0, size - 1);

   const int period = mode == CL_ADDRESS_REPEAT ? size : 2 * size;
   i = (i % period + period) % period;
   return i < size ? i : period - 1 - i;
}

/* `at` is in texels. */
static double
reference_sample(const double at[3], unsigned dims, cl_addressing_mode mode, bool linear)
{
   double sum = 0;

   CHECK(dims <= 3);
   for (unsigned corner = 0; corner < 1u << dims; corner++) {
      int index[3] = {0, 0, CLAMP((int)rint(at[2]), 0, DEPTH - 1)};
      double weight = 1;

      for (unsigned i = 0; i < dims; i++) {
         const double u = at[i] - (linear ? 0.5 : 0), next = linear ? u - floor(u) : 0;
         const int second = (int)(corner >> i & 1);

         index[i] = wrap((int)floor(u) + second, extent[i], mode);
         weight *= second ? next : 1 - next;
      }
      if (index[0] >= 0 && index[1] >= 0 && index[2] >= 0)
         sum += weight * texels[index[2]][index[1]][index[0]].s[3];
   }
   return sum;
}

static void
check_sampler(cl_kernel kernel, unsigned dims, bool normalized, cl_addressing_mode mode,
              bool linear)
{
   cl_float4 coords[SAMPLES] = {0};
   double want[SAMPLES];

   for (unsigned s = 0; s < SAMPLES; s++) {
      double at[3];

      /* Away from the edges of texels, where rounding may go either way. */
      for (unsigned i = 0; i < 3; i++) {
         at[i] = (test_random() % (16 * extent[i]) + 0.5) / 4 - 1.5 * extent[i];
         coords[s].s[i] = (float)(normalized && i < dims ? at[i] / extent[i] : at[i]);
      }
      want[s] = reference_sample(at, dims, mode, linear);
   }

   cl_sampler sampler = clCreateSampler(fixture_get()->context, normalized, mode,
                                        linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, NULL);
   cl_mem buffer = fixture_buffer(sizeof(coords), coords);
   SET_ARG(kernel, 1, sampler);
   SET_ARG(kernel, 2, buffer);
   fixture_launch(kernel, SAMPLES, 0);
   fixture_read(buffer, coords, sizeof(coords));

   for (unsigned s = 0; s < SAMPLES; s++)
      CHECK_NEAR(coords[s].s[3], want[s], linear ? 1e-2 : 1e-6);
   CHECK_CL(clReleaseMemObject(buffer));
   CHECK_CL(clReleaseSampler(sampler));
}

static cl_kernel
sampling_kernel(cl_mem_object_type type)
{
   for (unsigned i = 0; i < sizeof(texels) / sizeof(float); i++)
      ((float *)texels)[i] = (float)(test_random() % 1000) / 1000;

   cl_kernel kernel = fixture_kernel(
      CL_SOURCE(kernel void k(read_only IMAGE image, sampler_t s, global float4 * p) {
         p[get_global_id(0)] = read_imagef(image, s, p[get_global_id(0)]);
      }),
      type == CL_MEM_OBJECT_IMAGE3D ? "-DIMAGE=image3d_t" : "-DIMAGE=image2d_array_t");
   cl_mem image = create_image((cl_image_format){CL_RGBA, CL_FLOAT},
                               (cl_image_desc){type, WIDTH, HEIGHT, DEPTH, DEPTH}, 0, texels);
   SET_ARG(kernel, 0, image);
   return kernel;
}

static void
check_samplers(cl_mem_object_type type, unsigned dims, bool normalized)
{
   cl_kernel kernel = sampling_kernel(type);
   const cl_addressing_mode last = normalized ? CL_ADDRESS_MIRRORED_REPEAT : CL_ADDRESS_CLAMP;

   for (cl_addressing_mode mode = CL_ADDRESS_CLAMP_TO_EDGE; mode <= last; mode++) {
      check_sampler(kernel, dims, normalized, mode, false);
      check_sampler(kernel, dims, normalized, mode, true);
   }
}

TEST(normalized_samplers)
{
   check_samplers(CL_MEM_OBJECT_IMAGE3D, 3, true);
   check_samplers(CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, true);
}

TEST(unnormalized_samplers)
{
   check_samplers(CL_MEM_OBJECT_IMAGE3D, 3, false);
   check_samplers(CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, false);
}

TEST(wild_coordinates_stay_inside_the_image)
{
   if (!fixture_device_is("cpu"))
      test_skip("the result is the hardware's");

   static const float wild[] = {NAN, INFINITY, -INFINITY, 3e9f, -3e9f, 1e38f};
   cl_kernel kernel = sampling_kernel(CL_MEM_OBJECT_IMAGE3D);
   cl_float4 coords[SAMPLES];

   for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= CL_ADDRESS_MIRRORED_REPEAT; mode++) {
      for (unsigned i = 0; i < 4 * SAMPLES; i++)
         coords[i / 4].s[i % 4] = wild[test_random() % ARRAY_SIZE(wild)];

      cl_sampler sampler =
         clCreateSampler(fixture_get()->context, true, mode, CL_FILTER_NEAREST, NULL);
      cl_mem buffer = fixture_buffer(sizeof(coords), coords);
      SET_ARG(kernel, 1, sampler);
      SET_ARG(kernel, 2, buffer);
      fixture_launch(kernel, SAMPLES, 0);
      fixture_read(buffer, coords, sizeof(coords));
      for (unsigned s = 0; s < SAMPLES; s++)
         CHECK(coords[s].s[0] >= 0 && coords[s].s[0] < 1);
   }
}

TEST(integer_coordinates_clamp)
{
   enum {
      SIDE = 40,
      MARGIN = 3,
      OUT = SIDE + 2 * MARGIN
   };
   static cl_uint data[SIDE][SIDE], got[OUT][OUT][2];

   cl_kernel kernel = fixture_kernel(
      CL_SOURCE(constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
                constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
                kernel void k(read_only image2d_t image, global uint2 * out) {
                   int2 at = (int2)(get_global_id(0), get_global_id(1));
                   out[at.y * get_global_size(0) + at.x] =
                      (uint2)(read_imageui(image, edge, at - 3).x,
                              read_imageui(image, border, at - 3).x);
                }),
      NULL);
   test_random_fill(data, sizeof(data));
   cl_mem image = create_image((cl_image_format){CL_R, CL_UNSIGNED_INT32},
                               (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, SIDE, SIDE}, 0, data);
   cl_mem out = fixture_buffer(sizeof(got), NULL);
   const size_t size[2] = {OUT, OUT};

   SET_ARG(kernel, 0, image);
   SET_ARG(kernel, 1, out);
   CHECK_CL(
      clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 2, NULL, size, NULL, 0, NULL, NULL));
   fixture_read(out, got, sizeof(got));

   for (int i = 0; i < OUT * OUT; i++) {
      const int x = i % OUT - MARGIN, y = i / OUT - MARGIN;
      const int nearest_x = CLAMP(x, 0, SIDE - 1), nearest_y = CLAMP(y, 0, SIDE - 1);

      CHECK_EQ(got[i / OUT][i % OUT][0], data[nearest_y][nearest_x]);
      CHECK_EQ(got[i / OUT][i % OUT][1], x == nearest_x && y == nearest_y ? data[y][x] : 0);
   }
}

/* The host packs a fill's colour, and the device a kernel's: each checks the other. */
TEST(every_format_survives_a_kernel)
{
   static const cl_float4 colors[] = {{{0.2f, 0.4f, 0.8f, 1}}, {{-0.6f, 3, 0, 0.4f}}};
   static const cl_int4 integers[] = {{{1, 2, 100, 4}}, {{-7, 70000, -70000, 300}}};
   static const char *const options[] = {"-DR=read_imagef -DW=write_imagef",
                                         "-DR=read_imagei -DW=write_imagei",
                                         "-DR=read_imageui -DW=write_imageui"};
   struct fixture *f = fixture_get();
   const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE1D, 2};
   cl_image_format formats[128];
   cl_kernel kernels[3];
   cl_uint count;

   for (unsigned i = 0; i < 3; i++) {
      kernels[i] =
         fixture_kernel(CL_SOURCE(kernel void k(read_only image1d_t a, write_only image1d_t b) {
                           W(b, get_global_id(0), R(a, (int)get_global_id(0)));
                        }),
                        options[i]);
   }
   CHECK_CL(clGetSupportedImageFormats(f->context, CL_MEM_READ_WRITE, desc.image_type,
                                       ARRAY_SIZE(formats), formats, &count));
   CHECK(count >= 11);

   for (unsigned i = 0; i < count; i++) {
      const cl_channel_type type = formats[i].image_channel_data_type;
      const unsigned kind = type < CL_SIGNED_INT8 || type > CL_UNSIGNED_INT32 ? 0
                            : type <= CL_SIGNED_INT32                         ? 1
                                                                              : 2;
      cl_mem a = create_image(formats[i], desc, 0, NULL),
             b = create_image(formats[i], desc, 0, NULL);
      const size_t one[3] = {1, 1, 1}, both[3] = {2, 1, 1}, origins[2][3] = {{0}, {1}};
      char want[32] = {0}, got[32] = {0};

      for (unsigned x = 0; x < 2; x++) {
         const void *color = kind ? (const void *)&integers[x] : &colors[x];
         CHECK_CL(clEnqueueFillImage(f->queue, a, color, origins[x], one, 0, NULL, NULL));
      }
      SET_ARG(kernels[kind], 0, a);
      SET_ARG(kernels[kind], 1, b);
      fixture_launch(kernels[kind], 2, 0);
      CHECK_CL(clEnqueueReadImage(f->queue, a, true, origins[0], both, 0, 0, want, 0, NULL, NULL));
      CHECK_CL(clEnqueueReadImage(f->queue, b, true, origins[0], both, 0, 0, got, 0, NULL, NULL));
      CHECK_MSG(memcmp(got, want, sizeof(got)) == 0, "order 0x%x, type 0x%x",
                formats[i].image_channel_order, type);
   }
}

TEST(bytes_decode_as_linear_and_as_srgb)
{
   cl_kernel kernel =
      fixture_kernel(CL_SOURCE(kernel void k(read_only image2d_t a, global float4 * p) {
                        p[get_global_id(0)] = read_imagef(a, (int2)(get_global_id(0), 0));
                     }),
                     NULL);
   cl_uint data[256];
   cl_float4 got[256];

   for (unsigned i = 0; i < 256; i++)
      data[i] = i * 0x01010101;
   cl_mem image =
      create_image((cl_image_format){CL_sRGBA, CL_UNORM_INT8},
                   (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 256, 1}, CL_MEM_READ_ONLY, data);
   cl_mem out = fixture_buffer(sizeof(got), NULL);
   SET_ARG(kernel, 0, image);
   SET_ARG(kernel, 1, out);
   fixture_launch(kernel, 256, 0);
   fixture_read(out, got, sizeof(got));

   for (unsigned i = 0; i < 256; i++) {
      const double c = i / 255.0, linear = c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);

      CHECK_NEAR(got[i].s[0], linear, fixture_device_is("cpu") ? linear * 1e-4 : 4e-3);
      CHECK_NEAR(got[i].s[3], c, c * 2e-7);
   }
   CHECK(got[255].s[3] == 1);
}

TEST(an_image_shares_its_buffer)
{
   fixture_require_extension("cl_khr_image2d_from_buffer");

   enum {
      PITCH = 256
   };
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(write_only image2d_t a) {
                                        int i = get_global_id(0);
                                        write_imagei(a, (int2)(i, i), (int4)(i + 1));
                                     }),
                                     NULL);
   cl_int data[HEIGHT][PITCH];
   cl_mem buffer = fixture_buffer(sizeof(data), NULL);
   const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT,
                               .image_row_pitch = sizeof(data[0]), .buffer = buffer};
   cl_mem image = create_image((cl_image_format){CL_R, CL_SIGNED_INT32}, desc, 0, NULL);

   SET_ARG(kernel, 0, image);
   fixture_launch(kernel, HEIGHT, 0);
   fixture_read(buffer, data, sizeof(data));
   for (int i = 0; i < HEIGHT * PITCH; i++)
      CHECK_EQ(data[i / PITCH][i % PITCH], i / PITCH == i % PITCH ? i / PITCH + 1 : 0);
}

TEST(a_kernel_reaches_the_end_of_a_huge_image)
{
   enum {
      SIDE = 1024,
      SLICES = 300
   };
   if (fixture_device_value(CL_DEVICE_MAX_MEM_ALLOC_SIZE) < sizeof(cl_uint4) * SIDE * SIDE * SLICES)
      test_skip("the device has too little memory");

   cl_kernel kernel = fixture_kernel(
      CL_SOURCE(kernel void k(write_only image3d_t a) {
         int i = get_global_id(0);
         write_imageui(a, get_image_dim(a) - (int4)(1, 1, 1 + i * 9, 0), (uint4)(i + 1));
      }),
      NULL);
   cl_mem image = create_image((cl_image_format){CL_RGBA, CL_UNSIGNED_INT32},
                               (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, SIDE, SIDE, SLICES}, 0, NULL);

   SET_ARG(kernel, 0, image);
   fixture_launch(kernel, 32, 0);
   for (size_t i = 0; i < 32; i++) {
      const size_t origin[3] = {SIDE - 1, SIDE - 1, SLICES - 1 - i * 9}, one[3] = {1, 1, 1};
      cl_uint4 got;

      CHECK_CL(clEnqueueReadImage(fixture_get()->queue, image, true, origin, one, 0, 0, &got, 0,
                                  NULL, NULL));
      CHECK_EQ(got.s[3], i + 1);
   }
}

TEST(a_kernel_reads_back_what_it_wrote)
{
   CHECK(fixture_device_value(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS));

   const char *source = CL_SOURCE(kernel void k(read_write image1d_t a) {
      int x = get_global_id(0);
      write_imageui(a, x, read_imageui(a, x) + 1);
      atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
      write_imageui(a, x, read_imageui(a, x) * 3);
   });
   cl_kernel kernel = fixture_kernel(source, "-cl-std=CL3.0");
   cl_uchar data[WIDTH * 4], got[WIDTH * 4];
   for (unsigned i = 0; i < sizeof(data); i++)
      data[i] = i;
   cl_mem image = create_image((cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
                               (cl_image_desc){CL_MEM_OBJECT_IMAGE1D, WIDTH}, 0, data);

   SET_ARG(kernel, 0, image);
   fixture_launch(kernel, WIDTH, 0);
   CHECK_CL(clEnqueueReadImage(fixture_get()->queue, image, true, (size_t[3]){0},
                               (size_t[]){WIDTH, 1, 1}, 0, 0, got, 0, NULL, NULL));
   for (unsigned i = 0; i < sizeof(got); i++)
      CHECK_EQ(got[i], (i + 1) * 3);
}
