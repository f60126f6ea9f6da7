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
