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
