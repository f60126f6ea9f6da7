/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/api/programs.h"

static cl_int
try_launch(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
           const size_t *local)
{
   return clEnqueueNDRangeKernel(fixture_get()->queue, kernel, dimensions, offset, global, local, 0,
                                 NULL, NULL);
}

TEST(structs_and_vectors_by_value)
{
   fixture_require_extension("cl_khr_fp64");
   cl_kernel kernel = fixture_kernel(
      "struct pair { double a, b; }; struct padded { int i; char c; };"
      "struct __attribute__((packed)) tight { char c; long l; };"
      "kernel void k(char first, struct pair p, short second, struct padded q, float3 v,"
      "              struct tight t, long16 wide, global long *out) {"
      "   long all[] = {first, p.a, p.b, second, q.i, q.c, v.z, t.c, t.l, wide.sf};"
      "   for (int i = 0; i < 10; i++) out[i] = all[i];"
      "}",
      NULL);
   const struct {
      double a, b;
   } pair = {2, 3};
   const struct {
      int i;
      char c;
   } padded = {5, 6};
   const struct __attribute__((packed)) {
      char c;
      cl_long l;
   } tight = {8, 9};
   const cl_char first = 1;
   const cl_short second = 4;
   const cl_float3 v = {{0, 0, 7}};
   const cl_long16 wide = {.s[15] = 10};
   cl_long out[10];
   cl_mem buffer = fixture_buffer(sizeof(out), NULL);

   SET_ARG(kernel, 0, first);
   SET_ARG(kernel, 1, pair);
   SET_ARG(kernel, 2, second);
   SET_ARG(kernel, 3, padded);
   CHECK_EQ(clSetKernelArg(kernel, 3, 5, &pair), CL_INVALID_ARG_SIZE);
   SET_ARG(kernel, 4, v);
   SET_ARG(kernel, 5, tight);
   SET_ARG(kernel, 6, wide);
   CHECK_EQ(try_launch(kernel, 1, NULL, &(size_t){1}, NULL), CL_INVALID_KERNEL_ARGS);
   SET_ARG(kernel, 7, buffer);
   CHECK_EQ(clSetKernelArg(kernel, 8, sizeof(first), &first), CL_INVALID_ARG_INDEX);

   fixture_launch(kernel, 1, 0);
   fixture_read(buffer, out, sizeof(out));
   for (int i = 0; i < 10; i++)
      CHECK_EQ(out[i], i + 1);
}

TEST(null_and_local_pointers)
{
   cl_kernel kernel =
      fixture_kernel("kernel void k(global int *out, global int *a, constant int *b, local char "
                     "*c, local long16 *d) {"
                     "   local int own[3]; int mine[2]; local int *none = 0;"
                     "   *c = 1; *d = 2; own[0] = 3; mine[*c] = 4;"
                     "   out[0] = !a + !b + !none;"
                     "   out[1] = !c + !d + !(local int *)own + !(int *)mine + (size_t)d % 128;"
                     "   out[2] = *c + d->sf + own[*c - 1] + mine[d->s0 - 1];"
                     "}",
                     "-w");
   int out[3];
   cl_mem buffer = fixture_buffer(sizeof(out), NULL), none = NULL;

   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, none);
   CHECK_CL(clSetKernelArg(kernel, 2, sizeof(cl_mem), NULL));
   CHECK_CL(clSetKernelArg(kernel, 3, 3, NULL));
   CHECK_EQ(clSetKernelArg(kernel, 4, 128, out), CL_INVALID_ARG_VALUE);
   CHECK_CL(clSetKernelArg(kernel, 4, 0, NULL));
   CHECK_CL(clSetKernelArg(kernel, 4, SIZE_MAX, NULL));
   CHECK_EQ(try_launch(kernel, 1, NULL, &(size_t){1}, NULL), CL_OUT_OF_RESOURCES);
   CHECK_CL(clSetKernelArg(kernel, 4, 128, NULL));

   fixture_launch(kernel, 1, 0);
   fixture_read(buffer, out, sizeof(out));
   CHECK_MEM(out, ((int[]){3, 0, 10}), sizeof(out));
}

TEST(launches_and_clones_keep_their_arguments)
{
   struct fixture *f = fixture_get();
   cl_kernel kernel = fixture_kernel("kernel void k(global int *p, int i) { p[i] += i; }", NULL);
   cl_event gate = clCreateUserEvent(f->context, NULL);
   int out[4];
   cl_mem buffer = fixture_buffer(sizeof(out), NULL);

   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, (int){1});
   CHECK_CL(clEnqueueTask(f->queue, kernel, 1, &gate, NULL));
   SET_ARG(kernel, 1, (int){2});
   cl_kernel clone = clCloneKernel(kernel, NULL);
   SET_ARG(kernel, 1, (int){3});
   fixture_launch(kernel, 1, 0);
   CHECK_CL(clReleaseKernel(kernel));
   fixture_launch(clone, 1, 0);
   CHECK_CL(clReleaseKernel(clone));

   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   fixture_read(buffer, out, sizeof(out));
   CHECK_MEM(out, ((int[]){0, 1, 2, 3}), sizeof(out));
}

TEST(attributes_and_argument_info)
{
   const char *source =
      "typedef float real;"
      "kernel __attribute__((vec_type_hint(uint4), reqd_work_group_size(4, 2, 1)))"
      "void k(global const real *restrict values) {}";
   cl_kernel kernel = fixture_kernel(source, "-cl-kernel-arg-info");
   cl_kernel_arg_type_qualifier qualifier;
   char text[96];

   CHECK_CL(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof(text), text, NULL));
   CHECK_STR(text, "vec_type_hint(uint4) reqd_work_group_size(4,2,1)");
   CHECK_CL(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof(text), text, NULL));
   CHECK_STR(text, "values");
   CHECK_CL(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof(text), text, NULL));
   CHECK_STR(text, "real*");
   CHECK_CL(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof(qualifier),
                               &qualifier, NULL));
   CHECK_EQ(qualifier, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
   CHECK_EQ(clGetKernelArgInfo(fixture_kernel(source, NULL), 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL),
            CL_KERNEL_ARG_INFO_NOT_AVAILABLE);

   const size_t global[] = {8, 8};
   CHECK_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
   CHECK_CL(try_launch(kernel, 2, NULL, global, (size_t[]){4, 2}));
   CHECK_EQ(try_launch(kernel, 2, NULL, global, (size_t[]){2, 4}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(bad_ranges_are_refused)
{
   cl_kernel kernel = fixture_kernel("kernel void k(void) {}", NULL);
   const size_t huge[] = {SIZE_MAX, SIZE_MAX}, ten[] = {10, 10};

   CHECK_EQ(try_launch(kernel, 0, NULL, ten, NULL), CL_INVALID_WORK_DIMENSION);
   CHECK_EQ(try_launch(kernel, 4, NULL, ten, NULL), CL_INVALID_WORK_DIMENSION);
   CHECK_EQ(try_launch(kernel, 2, NULL, huge, NULL), CL_INVALID_GLOBAL_WORK_SIZE);
   CHECK_EQ(try_launch(kernel, 1, huge, ten, NULL), CL_INVALID_GLOBAL_OFFSET);
   CHECK_EQ(try_launch(kernel, 1, NULL, ten, &(size_t){3}), CL_INVALID_WORK_GROUP_SIZE);
   CHECK_EQ(try_launch(kernel, 1, NULL, ten, &(size_t){0}), CL_INVALID_WORK_GROUP_SIZE);
   CHECK_EQ(try_launch(kernel, 1, NULL, huge, huge), CL_INVALID_WORK_ITEM_SIZE);
   CHECK_CL(try_launch(kernel, 1, NULL, &(size_t){0}, NULL));
   CHECK_CL(clFinish(fixture_get()->queue));
}

/* Each work-item counts itself, with 2 more for each work-item function that disagrees. */
static void
check_range(cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local)
{
   cl_kernel kernel = fixture_kernel(
      "kernel void k(global int *out, ulong4 offset, ulong4 size, int dimensions) {"
      "   int bad = get_work_dim() != dimensions;"
      "   for (int i = 0; i < 3; i++) {"
      "      size_t enqueued = get_enqueued_local_size(i), first = get_group_id(i) * enqueued;"
      "      bad += get_global_offset(i) != offset[i] || get_global_size(i) != size[i];"
      "      bad += get_global_id(i) != offset[i] + first + get_local_id(i);"
      "      bad += get_local_size(i) != min(enqueued, size[i] - first);"
      "      bad += get_num_groups(i) != (size[i] + enqueued - 1) / enqueued;"
      "   }"
      "   out[get_global_linear_id()] += 1 + 2 * bad;"
      "}",
      "-cl-std=CL3.0");
   cl_ulong4 offsets = {{0}}, sizes = {{1, 1, 1}};
   size_t count = 1;

   for (unsigned i = 0; i < dimensions; i++) {
      offsets.s[i] = offset ? offset[i] : 0;
      count *= sizes.s[i] = global[i];
   }

   int *out = test_alloc(count * sizeof(int));
   cl_mem buffer = fixture_buffer(count * sizeof(int), NULL);
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, offsets);
   SET_ARG(kernel, 2, sizes);
   SET_ARG(kernel, 3, dimensions);
   CHECK_CL(try_launch(kernel, dimensions, offset, global, local));
   fixture_read(buffer, out, count * sizeof(int));
   for (size_t i = 0; i < count; i++)
      CHECK_MSG(out[i] == 1, "item %zu has %d", i, out[i]);
   free(out);
}

TEST(null_local_size_covers_odd_ranges)
{
   check_range(1, NULL, (size_t[]){1009}, NULL);
   check_range(3, (size_t[]){5, (size_t)1 << 40, 7}, (size_t[]){30, 7, 12}, NULL);
}

TEST(non_uniform_groups)
{
   check_range(1, NULL, (size_t[]){5}, (size_t[]){16});
   check_range(3, (size_t[]){1, 2, 3}, (size_t[]){19, 7, 5}, (size_t[]){8, 3, 2});

   cl_kernel required =
      fixture_kernel("kernel __attribute__((reqd_work_group_size(4, 1, 1)))"
                     "void k(global int *p) { atomic_add(p, get_local_size(0)); }",
                     "-cl-std=CL3.0");
   int sum;
   cl_mem buffer = fixture_buffer(sizeof(sum), NULL);
   SET_ARG(required, 0, buffer);
   fixture_launch(required, 7, 4);
   fixture_read(buffer, &sum, sizeof(sum));
   CHECK_EQ(sum, 4 * 4 + 3 * 3);

   cl_kernel uniform =
      fixture_kernel("kernel void k(void) {}", "-cl-std=CL3.0 -cl-uniform-work-group-size");
   CHECK_EQ(try_launch(uniform, 1, NULL, &(size_t){5}, &(size_t){2}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(more_groups_than_a_driver_takes)
{
   check_range(1, (size_t[]){9}, (size_t[]){140001}, (size_t[]){2});
   check_range(2, NULL, (size_t[]){2, 70000}, (size_t[]){2, 1});
}

TEST(generic_pointers_reach_every_space)
{
   const char *source =
      "int sum(const int *p, const int *end) { int s = 0; while (p != end) s += *p++; return s; }"
      "kernel void k(global int *p) {"
      "   local int shared[2]; int own[2] = {1, 2}; shared[0] = 10; shared[1] = 20;"
      "   int zero = *p, total = sum(own, own + 2 + zero) + sum(shared, shared + 2 + zero);"
      "   int *volatile spaces[] = {own, shared, p, 0};"
      "   *p = 100;"
      "   for (int i = zero; spaces[i]; i++) {"
      "      total += *spaces[i];"
      "      total += 1000 * (!!to_private(spaces[i]) == (i == 0) && !!to_local(spaces[i]) == (i "
      "== 1) &&"
      "                       !!to_global(spaces[i]) == (i == 2));"
      "   }"
      "   *spaces[2] = total;"
      "}";

   CHECK_EQ(source_answer(source, "-cl-std=CL3.0"), 33 + 111 + 3000);
}

TEST(program_scope_variables_persist_and_hold_addresses)
{
   cl_program program = fixture_program(
      "struct link { char tag; global int *to; };"
      "global int counts[3] = {1, 2, 3}; global struct link link = {'x', &counts[2]}; global long "
      "zero;"
      "constant char *constant words[] = {\"ab\", \"cd\"};"
      "kernel void k(global int *p) {"
      "   static int calls;"
      "   *link.to += 10;"
      "   *p = counts[2] + 1000 * ++calls + zero + (words[calls & 1][1] - 'a') * 100;"
      "}",
      "-cl-std=CL3.0");

   CHECK_EQ(program_answer(program), 1313);
   CHECK_EQ(program_answer(program), 2123);
   CHECK_CL(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
   CHECK_EQ(program_answer(program), 1313);
}

TEST(division_by_zero_completes)
{
   const char *source = "kernel void k(global int *p) {"
                        "   volatile int any = 7 / *p + 7 % *p + 7ul / *p + INT_MIN / (*p - 1);"
                        "   *p = 1;"
                        "}";

   CHECK_EQ(source_answer(source, NULL), 1);
}

TEST(arithmetic_is_exact_unless_relaxed)
{
   const char *source = "kernel void k(global int *p) {"
                        "   float zero = *p, big = 1e30f + zero, infinite = big * big;"
                        "   *p = isnan(infinite * 0.0f) + 2 * ((1.0f + big) - big == 0.0f) +"
                        "        4 * isnan(infinite - infinite);"
                        "}";

   CHECK_EQ(source_answer(source, NULL), 7);
}

TEST(adding_zero_clears_the_sign_of_zero)
{
   char name[256];
   CHECK_CL(clGetDeviceInfo(fixture_get()->device, CL_DEVICE_NAME, sizeof(name), name, NULL));
   if (strstr(name, "llvmpipe"))
      test_skip("llvmpipe and lavapipe drop an addition of zero");

   const char *source = "kernel void k(global int *p) { *p = !signbit(-(float)*p + 0.0f); }";
   CHECK_EQ(source_answer(source, NULL), 1);
}

TEST(large_arrays_are_cleared_and_copied)
{
   const char *source = CL_SOURCE(
      struct big {
         short tag;
         int rows[N][200];
      };
      kernel void k(global int *p) {
         struct big a = {0}, b;
         char bytes[600 * N + 1] = {0};
         const int table[] = {3, 1, 4, 1, 5, 9, 2, 6};
         a.rows[N - 1 - *p][199] = table[*p + 5];
         a.tag = 20;
         bytes[*p] = 100;
         b = a;
         a.rows[N - 1][199 - *p] = 0;
         b.rows[*p][0] += 1000;
         *p = b.rows[N - 1][199 - *p] + b.rows[*p][*p] + b.tag + bytes[*p] + bytes[600 * N - *p] +
              a.rows[*p][1];
      });

   /* NVIDIA's driver refuses so much private memory, and lavapipe takes minutes to compile it. */
   CHECK_EQ(source_answer(source, fixture_device_is("zink") ? "-DN=2" : "-DN=100"), 1129);
}

TEST(work_item_functions_past_the_last_axis)
{
   const char *source =
      "int all(uint d) {"
      "   return get_global_id(d) + get_local_id(d) + get_group_id(d) + get_global_offset(d) +"
      "          10 * (get_global_size(d) + get_local_size(d) + get_num_groups(d));"
      "}"
      "kernel void k(global int *p) { *p = all(*p - 1) + all(*p + 3) + 10 * get_local_size(7); }";

   CHECK_EQ(source_answer(source, NULL), 70);
}

TEST(tables_longer_than_a_spirv_instruction)
{
   enum {
      LENGTH = 140000
   };
   char *source = test_alloc((size_t)LENGTH * 8 + 256);
   char *end =
      source +
      sprintf(source, "constant struct { char tag; int t[2][%d]; } s = {1, {{0}, {", LENGTH);

   for (int i = 0; i < LENGTH; i++)
      end += sprintf(end, "%d,", i);
   sprintf(end,
           "}}}; kernel void k(global int *p) { *p = s.tag + s.t[0][*p] + s.t[1][*p + 135000]; }");
   CHECK_EQ(source_answer(source, NULL), 135001);
}

TEST(unions_by_value_keep_every_byte)
{
   cl_kernel kernel = fixture_kernel("union u { struct { char c; int i; } padded; uchar bytes[8]; "
                                     "}; struct s { union u pair[2]; };"
                                     "union u pass(union u value) { return value; }"
                                     "kernel void k(global uchar *out, struct s s) {"
                                     "   union u copy = pass(s.pair[1]);"
                                     "   for (int i = 0; i < 8; i++) out[i] = copy.bytes[i];"
                                     "}",
                                     NULL);
   const char bytes[16] = "........1234567";
   char out[8];
   cl_mem buffer = fixture_buffer(sizeof(out), NULL);

   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, bytes);
   fixture_launch(kernel, 1, 0);
   fixture_read(buffer, out, sizeof(out));
   CHECK_MEM(out, &bytes[8], sizeof(out));
}
