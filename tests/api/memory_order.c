/* SPDX-License-Identifier: MIT */

#include "tests/api/programs.h"

TEST(every_order_and_scope_builds_and_runs)
{
   const char *source =
      "#define USE(order, scope) \\\n"
      "   atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope); \\\n"
      "   work_group_barrier(CLK_GLOBAL_MEM_FENCE, scope); \\\n"
      "   atomic_fetch_add_explicit(p, 1, order, scope);\n"
      "#define SCOPES(order) \\\n"
      "   USE(order, memory_scope_work_group) USE(order, memory_scope_device) \\\n"
      "   USE(order, memory_scope_all_devices)\n"
      "kernel void k(global atomic_int *p) {"
      "   SCOPES(memory_order_relaxed) SCOPES(memory_order_acquire) SCOPES(memory_order_release)"
      "   SCOPES(memory_order_acq_rel) SCOPES(memory_order_seq_cst)"
      "}";
   CHECK_EQ(source_answer(source, "-cl-std=CL3.0"), 15);
}

TEST(orders_scopes_and_flags_may_be_variables)
{
   const char *source =
      "void step(atomic_int *p, cl_mem_fence_flags flags, memory_order order, memory_scope scope) {"
      "   barrier(flags);"
      "   work_group_barrier(flags, scope);"
      "   mem_fence(flags); read_mem_fence(flags); write_mem_fence(flags);"
      "   atomic_work_item_fence(flags, order, scope);"
      "   atomic_fetch_add_explicit(p, 1, order, scope);"
      "   int seen = atomic_load_explicit(p, order, scope);"
      "   atomic_compare_exchange_strong_explicit(p, &seen, seen + 2, order, order, scope);"
      "   atomic_store_explicit(p, atomic_load(p) + 4, order, scope);"
      "}"
      "kernel void k(global atomic_int *p) {"
      "   int zero = atomic_load(p);"
      "   step(p, CLK_GLOBAL_MEM_FENCE + zero, memory_order_relaxed + zero, memory_scope_device + "
      "zero);"
      "}";
   CHECK_EQ(source_answer(source, "-cl-std=CL3.0"), 7);
}

TEST(floats_are_compared_and_exchanged)
{
   const char *source = "kernel void k(global int *p) {"
                        "   local atomic_float f;"
                        "   float seen = 0;"
                        "   atomic_init(&f, 1.5f);"
                        "   while (!atomic_compare_exchange_weak(&f, &seen, seen * 2)) ++*p;"
                        "   *p += atomic_compare_exchange_strong_explicit(&f, &seen, 9.0f, "
                        "memory_order_relaxed, memory_order_relaxed);"
                        "   *p += seen * 10;"
                        "}";
   CHECK_EQ(source_answer(source, "-cl-std=CL3.0"), 31);
}

TEST(generic_pointers_in_a_kernel_without_private_memory)
{
   const char *source = "global int five = 5;"
                        "kernel void k(global int *p) {"
                        "   local int seven;"
                        "   seven = 7;"
                        "   int *q = get_global_id(0) % 2 ? (int *)&five : (int *)&seven;"
                        "   barrier(CLK_LOCAL_MEM_FENCE);"
                        "   p[get_global_id(0)] = to_local(q) ? *q : -*q;"
                        "}";
   cl_kernel kernel = fixture_kernel(source, "-cl-std=CL3.0");
   cl_int values[64];
   cl_mem buffer = fixture_buffer(sizeof(values), NULL);

   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, ARRAY_SIZE(values), ARRAY_SIZE(values));
   fixture_read(buffer, values, sizeof(values));
   for (unsigned i = 0; i < ARRAY_SIZE(values); i++)
      CHECK_EQ(values[i], i % 2 ? -5 : 7);
}

TEST(get_fence_names_the_address_space)
{
   const char *source = "kernel void k(global int *p) {"
                        "   local int l;"
                        "   int *pointers[] = {p, &l};"
                        "   *p = get_fence(pointers[*p]) == CLK_GLOBAL_MEM_FENCE && "
                        "get_fence(pointers[*p + 1]) == CLK_LOCAL_MEM_FENCE;"
                        "}";
   CHECK_EQ(source_answer(source, "-cl-std=CL3.0"), 1);
}
