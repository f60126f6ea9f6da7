/* SPDX-License-Identifier: MIT */

/* Decides how many work-items run side by side. */

#include "gang.h"

#include "cost.h"
#include "util/detect_arch.h"
#include "util/u_math.h"

/* Further slices must not grow the code past this, for the sake of the build time. */
#define MAX_UNROLLED_SIZE 2400

/* Up to this size, the processor overlaps one gang with the next by itself. */
#define MAX_OVERLAPPED_SIZE 48

/* Where lanes promise less than this, the estimate may be wrong. */
#define MAX_DOUBTFUL_GAIN 5.0f

/* Private memory of a gang should stay in the first-level cache. */
#define MAX_GANG_SCRATCH (24 * 1024)

static void
set_width(struct gang *gang, unsigned lanes, unsigned slices)
{
   gang->lanes = lanes;
   if (lanes == 1)
      gang->row_pitch = gang->key.block[0];
   gang->slices = slices;

   unsigned width = gang_width(gang), size = gang_group_size(gang);
   gang->takes_turns = gang->traits.has_barrier && (!size || size > width);

   if (gang->merges_groups) {
      bool whole_groups = gang->key.block[0] && gang->key.block[0] % width == 0;
      gang->has_tail = width > 1 && gang->key.extents[0] != SIMD_EXTENT_WHOLE && !whole_groups;
   } else {
      gang->has_tail =
         (width > 1 && (!size || size % width)) || gang->row_pitch != gang->key.block[0];
   }
}

static unsigned
choose_row_pitch(const struct gang *gang)
{
   const uint16_t *block = gang->key.block;
   unsigned lanes = simd_isa_lanes(gang->isa);

   if (gang->merges_groups || gang->traits.has_subgroups || block[1] * block[2] <= 1 ||
       block[0] <= 2)
      return block[0];
   return block[0] < lanes ? util_next_power_of_two(block[0])
                           : align(block[0], block[0] % 8 ? lanes : 8);
}

void
gang_init(struct gang *gang, nir_shader *nir, const struct simd_request *request)
{
   *gang = (struct gang){.isa = request->isa, .key = request->key, .traits = simd_traits_of(nir)};
   gang->merges_groups = !simd_items_cooperate(gang->traits);
   gang->row_pitch = choose_row_pitch(gang);
   set_width(gang, simd_isa_lanes(gang->isa), 1);
}

static bool
polls_memory(nir_instr *instr, bool loop_has_state)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   if (!nir_intrinsic_has_atomic_op(intr)) {
      return !loop_has_state && nir_intrinsic_infos[intr->intrinsic].has_dest &&
             nir_intrinsic_has_access(intr) &&
             nir_intrinsic_access(intr) & (ACCESS_VOLATILE | ACCESS_COHERENT);
   }

   nir_atomic_op op = nir_intrinsic_atomic_op(intr);
   nir_src value = intr->src[nir_intrinsic_infos[intr->intrinsic].num_srcs - 1];
   bool swaps = op == nir_atomic_op_xchg || op == nir_atomic_op_cmpxchg;
   return !nir_def_is_unused(&intr->def) && nir_src_is_const(value) && (swaps || !loop_has_state);
}

/* A lane that spins on a lock would keep the lane that holds it from running. */
static bool
may_spin(nir_function_impl *impl)
{
   nir_foreach_block (block, impl) {
      nir_loop *loop = enclosing_loop(&block->cf_node);
      nir_instr *first = loop ? nir_block_first_instr(nir_loop_first_block(loop)) : NULL;

      nir_foreach_instr (instr, block) {
         if (loop && polls_memory(instr, first && first->type == nir_instr_type_phi))
            return true;
      }
   }
   return false;
}

static struct cost
estimate(const struct gang *gang, nir_function_impl *impl)
{
   struct shapes *shapes = shapes_analyze(impl, gang);
   struct cost cost = cost_estimate(impl, shapes);
   ralloc_free(shapes);
   return cost;
}

/* How many work-items there are to fill a gang with. */
static unsigned
available_items(const struct gang *gang)
{
   if (!gang->merges_groups)
      return gang_group_size(gang) ? gang_group_size(gang) : SIMD_MAX_GANG;

   switch (gang->key.extents[0]) {
   case SIMD_EXTENT_SINGLE:
      return 1;
   case SIMD_EXTENT_SHORT:
      return simd_isa_lanes(gang->isa) / 2;
   case SIMD_EXTENT_MEDIUM:
      return simd_isa_lanes(gang->isa) * 2;
   default:
      return SIMD_MAX_GANG;
   }
}

float
gang_cycles_per_item(const struct gang *gang, struct cost cost)
{
   return cost.cycles / (float)MIN2(gang_width(gang), available_items(gang));
}

static unsigned
pressure_of(const struct gang *gang, nir_function_impl *impl)
{
   struct shapes *shapes = shapes_analyze(impl, gang);
   unsigned pressure = cost_register_pressure(impl, shapes);
   ralloc_free(shapes);
   return pressure;
}

static unsigned
num_registers(const struct gang *gang)
{
   return gang->isa == SIMD_ISA_AVX512 || DETECT_ARCH_AARCH64 ? 32 : 16;
}

/* A 64-bit value takes two registers. With half the lanes, many of them fit again. */
static bool
is_crowded_by_wide_values(struct gang gang, nir_function_impl *impl)
{
   unsigned full = pressure_of(&gang, impl);
   set_width(&gang, gang.lanes / 2, 1);
   return 2 * full > 3 * num_registers(&gang) && pressure_of(&gang, impl) * 3 < full * 2;
}

static float
cycles_with_lanes(struct gang gang, nir_function_impl *impl, unsigned lanes)
{
   set_width(&gang, lanes, 1);
   return gang_cycles_per_item(&gang, estimate(&gang, impl));
}

/* The best number above one. */
static unsigned
choose_lanes(struct gang gang, nir_function_impl *impl)
{
   if (is_crowded_by_wide_values(gang, impl))
      set_width(&gang, gang.lanes / 2, 1);
   unsigned best = gang.lanes;
   float lowest = cycles_with_lanes(gang, impl, best);

   /* Fewer lanes pay if they fit a group's rows. */
   for (unsigned lanes = best / 2; lanes > 2; lanes /= 2) {
      if (gang.row_pitch % lanes != 0 || gang.row_pitch % (2 * lanes) == 0)
         continue;

      float cycles = cycles_with_lanes(gang, impl, lanes);
      if (cycles < lowest) {
         lowest = cycles;
         best = lanes;
      }
   }
   return best;
}

/* Up to a point, values in memory cost less than waiting for each result. */
static unsigned
slices_for_registers(const struct gang *gang, nir_function_impl *impl)
{
   struct shapes *shapes = shapes_analyze(impl, gang);
   unsigned pressure = cost_register_pressure(impl, shapes);
   unsigned busy = (unsigned)(2.0f * cost_latency_ratio(impl, shapes));
   ralloc_free(shapes);

   unsigned registers = num_registers(gang);
   return MAX2(registers / pressure, MIN3(busy, 4, 4 * registers / pressure));
}

static unsigned
choose_slices(struct gang gang, nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct cost single = estimate(&gang, impl);
   if (gang.lanes == 1 || (!single.has_loops && single.size <= MAX_OVERLAPPED_SIZE))
      return 1;

   unsigned most = single.has_loops && !single.hot_loop_is_masked ? MAX_SLICES : 4;
   most = MIN2(most, DIV_ROUND_UP(available_items(&gang), gang.lanes));

   most = MIN2(most, slices_for_registers(&gang, impl));
   if (nir->scratch_size)
      most = MIN2(most, MAX_GANG_SCRATCH / gang.lanes / nir->scratch_size);

   for (unsigned slices = 1u << util_logbase2(MAX2(most, 1)); slices > 1; slices /= 2) {
      bool had_tail = gang.has_tail;
      struct gang wider = gang;
      set_width(&wider, gang.lanes, slices);

      /* More slices are not worth masks, nor values that stop being uniform. */
      struct cost cost = estimate(&wider, impl);
      if (cost.size <= MAX_UNROLLED_SIZE && wider.has_tail == had_tail &&
          cost.cycles <= single.cycles * (float)slices * 1.1f)
         return slices;
   }
   return 1;
}

struct cost
gang_estimate(const struct gang *gang, nir_shader *nir)
{
   return estimate(gang, nir_shader_get_entrypoint(nir));
}

static unsigned
choose_one_lane_or_many(struct gang *gang, nir_function_impl *impl)
{
   if (available_items(gang) == 1 || may_spin(impl)) {
      gang->prefers_one_lane = true;
      return 1;
   }

   /* So few items must have long loops, which LLVM may vectorise instead. */
   struct cost cost = estimate(gang, impl);
   bool few_long_walks =
      gang->key.extents[0] == SIMD_EXTENT_SHORT && cost.has_loops && cost.has_gathers;

   unsigned many = choose_lanes(*gang, impl);
   float gain = cycles_with_lanes(*gang, impl, 1) / cycles_with_lanes(*gang, impl, many);

   gang->prefers_one_lane = few_long_walks || gain < 1;
   gang->has_rival = gang->merges_groups && (gang->prefers_one_lane || gain < MAX_DOUBTFUL_GAIN);
   return gang->prefers_one_lane != gang->key.is_rival ? 1 : many;
}

void
gang_choose_width(struct gang *gang, nir_shader *nir)
{
   if (!gang->traits.has_subgroups)
      set_width(gang, choose_one_lane_or_many(gang, nir_shader_get_entrypoint(nir)), 1);
   set_width(gang, gang->lanes, choose_slices(*gang, nir));
}
