/* SPDX-License-Identifier: MIT */

#include <stdio.h>

#include "numbers.h"

#define ITEMS 192

static const char source[] =
   "kernel void k(global ATOMIC *p) {\n"
   "   local ATOMIC sum;\n"
   "   T id = get_global_id(0);\n"
   "   atomic_init(&sum, 0);\n"
   "   barrier(CLK_LOCAL_MEM_FENCE);\n"
   "   atomic_fetch_add_explicit(&p[0], id / 2, memory_order_relaxed);\n"
   "   atomic_fetch_sub(&p[1], id / 4);\n"
   "   atomic_fetch_min(&p[2], 7 - id);\n"
   "   atomic_fetch_max(&p[3], id / 8);\n"
   "   atomic_fetch_add_explicit(&sum, (T)0.5, memory_order_relaxed, memory_scope_work_group);\n"
   "   barrier(CLK_LOCAL_MEM_FENCE);\n"
   "   atomic_store(&p[4], atomic_load(&sum));\n"
   "}";

static void
check_type(const struct number_type *type, cl_device_info capabilities)
{
   fixture_require_extension("cl_ext_float_atomics");
   if (!fixture_device_value(capabilities))
      test_skip("no atomics on %s", type->name);

   char options[64];
   snprintf(options, sizeof(options), "-cl-std=CL3.0 -DT=%s -DATOMIC=atomic_%s", type->name,
            type->name);
   cl_kernel kernel = fixture_kernel(source, options);

   const double total = ITEMS * (ITEMS - 1) / 2.0;
   const double expected[] = {total / 2, -total / 4, 8 - ITEMS, (ITEMS - 1) / 8.0, ITEMS / 6.0};
   long double values[ARRAY_SIZE(expected)] = {0};
   cl_mem buffer = number_buffer(type, values, ARRAY_SIZE(values));
   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, ITEMS, ITEMS / 3);
   number_read(type, buffer, values, ARRAY_SIZE(values));
   for (unsigned i = 0; i < ARRAY_SIZE(values); i++)
      CHECK_NEAR((double)values[i], expected[i], 0);
}

TEST(on_floats)
{
   check_type(&number_types[NUMBER_FLOAT], CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT);
}

TEST(on_doubles)
{
   check_type(&number_types[NUMBER_DOUBLE], CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT);
}

TEST(order_and_scope_may_be_variables)
{
   cl_kernel kernel = fixture_kernel(
      "void count(global atomic_int *p, memory_order order, memory_scope scope) {\n"
      "   atomic_fetch_add_explicit(p, 1, order, scope);\n"
      "   atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);\n"
      "}\n"
      "kernel void k(global atomic_int *p, int flags) {\n"
      "   count(p, memory_order_relaxed, memory_scope_device);\n"
      "   barrier(flags);\n"
      "   count(p, memory_order_acq_rel, memory_scope_all_devices);\n"
      "   atomic_fetch_add_explicit(p, 1, memory_order_seq_cst, memory_scope_all_devices);\n"
      "}",
      "-cl-std=CL3.0");
   cl_int flags = 1, total;
   cl_mem buffer = fixture_buffer(sizeof(total), NULL);
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, flags);
   fixture_launch(kernel, ITEMS, 0);
   fixture_read(buffer, &total, sizeof(total));
   CHECK_EQ(total, 3 * ITEMS);
}

/* Item i adds i % 3 to bin i * 4096 % BINS. Bins that far apart share a slot in the CPU's table. */
#define BINS     12289
#define SIDE     300
#define UNION    "union { uint bits; float value; } seen, next;"
#define EXCHANGE "atomic_cmpxchg((volatile global uint *)p, seen.bits, next.bits)"

static void
check_additions(const char *addition, float start, bool sums_grow)
{
   static float got[BINS], want[BINS];
   char text[1024];

   snprintf(text, sizeof(text),
            "kernel void k(global float *bins, global int *done) {"
            "   uint i = get_global_id(1) * %d + get_global_id(0);"
            "   volatile global float *p = bins + i * 4096 %% %d;"
            "   float x = i %% 3 * 0.5f; %s done[i] = 1; }",
            SIDE, BINS, addition);
   cl_kernel kernel = fixture_kernel(text, NULL);

   for (unsigned i = 0; i < BINS; i++)
      want[i] = start;
   cl_mem bins = fixture_buffer(sizeof(want), want);
   cl_mem done = fixture_buffer(sizeof(cl_int[SIDE][SIDE]), NULL);
   for (unsigned i = 0; sums_grow && i < SIDE * SIDE; i++)
      want[i * 4096 % BINS] += (float)(i % 3) * 0.5f;

   SET_ARG(kernel, 0, bins);
   SET_ARG(kernel, 1, done);
   CHECK_CL(clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE},
                                   NULL, 0, NULL, NULL));
   fixture_read(bins, got, sizeof(got));
   CHECK_MEM(got, want, sizeof(got));
}

static const char reloading_loop[] =
   UNION "do { seen.value = *p; next.value = seen.value + x; } while (" EXCHANGE " != seen.bits);";

TEST(loops_that_swap_until_they_have_added)
{
   check_additions(reloading_loop, 1, true);
   check_additions(UNION "uint found = as_uint(*p);"
                         "do { seen.bits = found; next.value = seen.value + x * 2 * 0.5f; }"
                         "while ((found = " EXCHANGE ") != seen.bits);",
                   1, true);
}

TEST(each_addition_of_a_float_rounds)
{
   check_additions(reloading_loop, 0x1p24f, false);
}

TEST(a_swapping_loop_yields_the_values_that_it_saw)
{
   cl_kernel kernel = fixture_kernel(
      "kernel void k(volatile global float *p) {" UNION
      "   do { seen.value = *p; next.value = seen.value + 1; } while (" EXCHANGE " != seen.bits);"
      "   p[(int)next.value] = seen.value; }",
      NULL);
   float got[ITEMS + 1];
   cl_mem buffer = fixture_buffer(sizeof(got), NULL);

   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, ITEMS, 0);
   fixture_read(buffer, got, sizeof(got));
   for (unsigned i = 0; i <= ITEMS; i++)
      CHECK_EQ(got[i], i ? i - 1 : ITEMS);
}

TEST(a_swapping_loop_may_add_what_depends_on_the_sum)
{
   cl_kernel kernel = fixture_kernel(
      "kernel void k(volatile global float *p) {" UNION
      "   do { seen.value = *p; next.value = seen.value + (seen.value < 50 ? 2 : 1); }"
      "   while (" EXCHANGE " != seen.bits); }",
      NULL);
   float got;
   cl_mem buffer = fixture_buffer(sizeof(got), NULL);

   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, ITEMS, 0);
   fixture_read(buffer, &got, sizeof(got));
   CHECK_EQ(got, ITEMS + 25);
}
