/* SPDX-License-Identifier: MIT */

/* What the work-items of a group or sub-group do together. Each kernel works its answer out a
 * second time with plain loops, and reports the first expectation that fails.
 */

#include <stdio.h>
#include <stdlib.h>

#include "numbers.h"

#define NUM_GROUPS 3

static const char prologue[] =
   "#define EXPECT(condition) { if (!(condition) && !*failed) *failed = __COUNTER__ + 1; }\n"
   "#define VALUE(i) ((T)(((i) * 37 + group * 11) % 5))\n"
   "kernel void k(global int *failures) {\n"
   "   int size = get_local_size(0) * get_local_size(1), group = get_group_id(0);\n"
   "   int id = get_local_id(0) + get_local_size(0) * get_local_id(1);\n"
   "   global int *failed = &failures[group * size + id];\n";

static void
check_body(const char *body, const char *type, const char *standard)
{
   static const size_t shapes[][2] = {{1, 1}, {37, 1}, {128, 1}, {5, 7}};
   char *source, options[64];
   CHECK(asprintf(&source, "%s%s%s}", number_pragmas, prologue, body) > 0);
   snprintf(options, sizeof(options), "-cl-std=%s -DT=%s", standard, type);
   cl_kernel kernel = fixture_kernel(source, options);
   free(source);

   for (unsigned s = 0; s < ARRAY_SIZE(shapes); s++) {
      const size_t *local = shapes[s], global[] = {local[0] * NUM_GROUPS, local[1]};
      cl_int failures[128 * NUM_GROUPS];
      cl_mem buffer = fixture_buffer(sizeof(failures), NULL);
      SET_ARG(kernel, 0, buffer);
      CHECK_CL(clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 2, NULL, global, local, 0, NULL,
                                      NULL));
      fixture_read(buffer, failures, sizeof(failures));
      for (unsigned i = 0; i < ARRAY_SIZE(failures); i++) {
         CHECK_MSG(!failures[i], "%s, groups of %zu x %zu: expectation %d fails in item %u", type,
                   local[0], local[1], failures[i], i);
      }
   }
}

static void
check_types(const char *body, unsigned min_bits)
{
   for (const struct number_type *type = number_types; type < number_types + NUM_NUMBER_TYPES;
        type++) {
      if ((type->precision || (type->bits >= min_bits && type->is_signed)) &&
          number_is_supported(type))
         check_body(body, type->name, "CL3.0");
   }
}

/* clang-format off */

TEST(work_group_functions)
{
   if (!fixture_device_value(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT))
      test_skip("no work-group collectives");

   check_types(CL_SOURCE(
      T own = VALUE(id), before = 0, total = 0, least = own, most = own;
      for (int i = 0; i < size; i++) {
         total += VALUE(i);
         before += i < id ? VALUE(i) : 0;
         least = min(least, VALUE(i));
         most = i <= id ? max(most, VALUE(i)) : most;
      }
      for (int round = 0; round < 2; round++)
         EXPECT(work_group_reduce_add(own) == total);
      EXPECT(work_group_scan_exclusive_add(own) == before);
      EXPECT(work_group_scan_inclusive_max(own) == most);
      EXPECT(work_group_reduce_min(own) == least);
      EXPECT(work_group_broadcast(own, get_local_size(0) - 1, get_local_size(1) - 1) ==
             VALUE(size - 1));
      EXPECT(work_group_any(id == size / 2));
      EXPECT(!work_group_all(id != size - 1));
   ), 32);
}

#define SUB_GROUP_IDS                                                   \
   "int lane = get_sub_group_local_id(), lanes = get_sub_group_size();" \
   "int full = get_max_sub_group_size();"                               \
   "T own = VALUE(lane);"

TEST(sub_group_functions)
{
   if (!fixture_device_value(CL_DEVICE_MAX_NUM_SUB_GROUPS))
      test_skip("no sub-groups");

   check_types(SUB_GROUP_IDS CL_SOURCE(
      T before = 0, total = 0;
      for (int i = 0; i < lanes; i++) {
         total += VALUE(i);
         before += i < lane ? VALUE(i) : 0;
      }
      EXPECT(get_num_sub_groups() == (size + full - 1) / full);
      EXPECT(lanes == min(full, size - (int)get_sub_group_id() * full));
      EXPECT(sub_group_reduce_add(own) == total);
      EXPECT(sub_group_scan_exclusive_add(own) == before);
      EXPECT(sub_group_broadcast(own, lanes - 1) == VALUE(lanes - 1));
      EXPECT(sub_group_all(lane < lanes));
   ), 32);
}

TEST(sub_group_extensions)
{
   fixture_require_extension("cl_khr_subgroup_non_uniform_arithmetic");

   check_types(SUB_GROUP_IDS CL_SOURCE(
      EXPECT(sub_group_shuffle(own, lanes - 1 - lane) == VALUE(lanes - 1 - lane));
      EXPECT((sub_group_shuffle_up(own, 1) == VALUE(lane - 1)) | (lane == 0));
      EXPECT((sub_group_rotate(own, 3) == VALUE((lane + 3) % full)) | (lanes < full));
      EXPECT((sub_group_clustered_reduce_add(own, 2) == own + VALUE(lane ^ 1)) | (lanes % 2));
      if (lane % 3 == 1) {
         T total = 0;
         for (int i = 1; i < lanes; i += 3)
            total += VALUE(i);
         EXPECT(sub_group_non_uniform_reduce_add(own) == total);
         EXPECT(sub_group_broadcast_first(own) == VALUE(1));
         EXPECT(!sub_group_elect() == (lane != 1));
         EXPECT(sub_group_ballot_exclusive_scan(sub_group_ballot(1)) == lane / 3);
         EXPECT(sub_group_non_uniform_all_equal((T)group));
         EXPECT(!sub_group_non_uniform_scan_inclusive_logical_xor(1) == (lane / 3) % 2);
      }
   ), 8);
}

TEST(async_copies)
{
   static const char body[] = CL_SOURCE(
      local T staged[20], spread[60];
      global T *own = (global T *)&failures[group * size];
      int count = min(size * (int)sizeof(int) / (int)sizeof(T) / 3, 20);
      for (int i = id; i < count; i += size)
         staged[i] = (T)(i + 1);
      barrier(CLK_LOCAL_MEM_FENCE);

      /* Each group's own failure codes serve as its global memory. */
      if (size % 32 == 0) {
         event_t event = async_work_group_strided_copy(own, staged, count, 3, 0);
         wait_group_events(1, &event);
         event = async_work_group_copy(spread, own, 3 * count, 0);
         wait_group_events(1, &event);
         *failed = 0;
         for (int i = 0; i < 3 * count; i++)
            EXPECT(spread[i].y == (i % 3 ? 0 : i / 3 + 1));
      }
   );
   check_body(body, "uchar2", "CL1.2");
   check_body(body, "float3", "CL1.2");
   check_body(body, "ulong8", "CL1.2");
}

/* clang-format on */
