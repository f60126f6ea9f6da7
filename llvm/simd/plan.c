/* SPDX-License-Identifier: MIT */

#include "plan.h"

#include "lower.h"

/* Estimates are rough, so the other axis must promise clearly less time. */
#define TRANSPOSED_MARGIN 0.85f

static struct plan
make_plan(void *memory, const nir_shader *nir, const struct simd_request *request)
{
   struct plan plan = {.nir = nir_shader_clone(memory, nir)};

   gang_init(&plan.gang, plan.nir, request);
   simd_prepare(plan.nir, &plan.gang);
   unsigned row_pitch = plan.gang.row_pitch;
   gang_choose_width(&plan.gang, plan.nir);
   plan.cost = gang_estimate(&plan.gang, plan.nir);

   /* One lane needs no padding, and what helps lanes hides a scalar loop's nature from LLVM. */
   bool is_scalar = gang_is_solo(&plan.gang) || plan.gang.prefers_one_lane;
   if (plan.gang.row_pitch != row_pitch ||
       (is_scalar && (plan.cost.has_loops || plan.nir->scratch_size))) {
      plan.nir = nir_shader_clone(memory, nir);
      simd_prepare(plan.nir, &plan.gang);
      plan.cost = gang_estimate(&plan.gang, plan.nir);
   }
   return plan;
}

/* Many kernels have x count the rows of their matrices, so that neighbours in y are close. */
static bool
may_gain_along_y(const struct plan *plan, nir_shader *nir)
{
   const struct gang *gang = &plan->gang;

   return gang->traits.reads_y && !gang->traits.has_subgroups && !gang->key.is_rival &&
          gang->key.extents[1] == SIMD_EXTENT_LONG &&
          !simd_uses_intrinsic(nir, nir_intrinsic_load_local_invocation_index) &&
          (plan->cost.has_gathers || gang->lanes < simd_isa_lanes(gang->isa) ||
           gang->key.extents[0] >= SIMD_EXTENT_SHORT);
}

struct plan
plan_choose(void *memory, nir_shader *nir, const struct simd_request *request)
{
   struct plan along_x = make_plan(memory, nir, request);
   if (!may_gain_along_y(&along_x, nir))
      return along_x;

   struct simd_request swapped = *request;
   for (unsigned i = 0; i < 2; i++) {
      swapped.key.block[i] = request->key.block[!i];
      swapped.key.extents[i] = request->key.extents[!i];
   }
   NIR_PASS(_, nir, simd_transpose_ids);

   struct plan along_y = make_plan(memory, nir, &swapped);
   along_y.transposed = true;

   float limit = TRANSPOSED_MARGIN * gang_cycles_per_item(&along_x.gang, along_x.cost);
   return gang_cycles_per_item(&along_y.gang, along_y.cost) < limit ? along_y : along_x;
}

uint32_t
plan_longest_run(const struct plan *plan)
{
   /* Gathers find their cache lines again in the next row, if that comes soon. */
   bool tiled = plan->cost.has_gathers && plan->gang.merges_groups &&
                (plan->transposed || plan->gang.traits.reads_y);
   return tiled ? SIMD_MAX_GANG : INT32_MAX / 2;
}
