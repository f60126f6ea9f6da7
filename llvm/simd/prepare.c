/* SPDX-License-Identifier: MIT */

#include "lower.h"

#include "compiler/nir/nir_builder.h"
#include "util/compat.h"

/* Both sides of a branch up to this size cost less than a mask and a test. */
#define MAX_FLATTENED_INSTRS 8

/* Algebraic rules make vectors that scalarising takes apart again. */
#define MAX_ROUNDS 12

bool
simd_uses_intrinsic(nir_shader *nir, nir_intrinsic_op op)
{
   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      nir_foreach_instr (instr, block) {
         if (instr->type == nir_instr_type_intrinsic &&
             nir_instr_as_intrinsic(instr)->intrinsic == op)
            return true;
      }
   }
   return false;
}

static void
clean_up(nir_shader *nir)
{
   NIR_PASS(_, nir, nir_opt_copy_prop);
   NIR_PASS(_, nir, nir_opt_constant_folding);
   NIR_PASS(_, nir, nir_opt_cse);
   NIR_PASS(_, nir, nir_opt_dce);
}

static void
scalarize(nir_shader *nir)
{
   NIR_PASS(_, nir, nir_lower_pack);
   NIR_PASS(_, nir, nir_lower_alu_width, NULL, NULL);
   NIR_PASS(_, nir, nir_lower_all_phis_to_scalar);
   NIR_PASS(_, nir, nir_lower_load_const_to_scalar);
}

static void
optimize(nir_shader *nir)
{
   bool progress = true;

   for (unsigned round = 0; progress && round < MAX_ROUNDS; round++) {
      progress = false;
      scalarize(nir);
      clean_up(nir);
      NIR_PASS(progress, nir, nir_opt_remove_phis);
      NIR_PASS(progress, nir, nir_opt_dead_cf);
      NIR_PASS(progress, nir, nir_opt_if, nir_opt_if_optimize_phi_true_false);
      NIR_PASS(progress, nir, nir_opt_loop);
      NIR_PASS(progress, nir, compat_opt_peephole_select, MAX_FLATTENED_INSTRS, false, true);
      NIR_PASS(progress, nir, nir_opt_algebraic);
      NIR_PASS(progress, nir, nir_opt_undef);
      if (!progress)
         NIR_PASS(progress, nir, nir_opt_loop_unroll);
   }

   scalarize(nir);
   clean_up(nir);
}

static void
lower_subgroups(nir_shader *nir, const struct gang *gang)
{
   const nir_lower_subgroups_options options = {
      .subgroup_size = gang->lanes,
      .ballot_bit_size = 32,
      .ballot_components = 1,
      .lower_to_scalar = true,
      COMPAT_LOWER_VOTE_EQ,
      .lower_vote_bool_eq = true,
      .lower_first_invocation_to_ballot = true,
      .lower_subgroup_masks = true,
      .lower_relative_shuffle = true,
      .lower_quad = true,
      .lower_elect = true,
      .lower_rotate_to_shuffle = true,
      .lower_rotate_clustered_to_shuffle = true,
      .lower_inverse_ballot = true,
   };
   bool progress;
   do {
      progress = false;
      NIR_PASS(progress, nir, nir_lower_subgroups, &options);
   } while (progress);
}

/* A scalar sum waits less for an addition than for a fused operation. This comes before any
 * unrolling, so that a kernel and its rival round alike.
 */
static bool
unfuse_sum(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   if (alu->op != nir_op_ffma || nir_alu_instr_is_exact(alu) || alu->def.bit_size == 16 ||
       nir_def_instr(alu->src[2].src.ssa)->type != nir_instr_type_phi)
      return false;

   b->cursor = nir_before_instr(&alu->instr);
   nir_def *product = nir_fmul(b, nir_ssa_for_alu_src(b, alu, 0), nir_ssa_for_alu_src(b, alu, 1));
   nir_def_replace(&alu->def, nir_fadd(b, product, alu->src[2].src.ssa));
   return true;
}

/* A constant is the same whenever a lane leaves the loop. */
static bool
replace_constant_phi(nir_builder *b, nir_instr *instr, UNUSED void *data)
{
   if (instr->type != nir_instr_type_phi)
      return false;

   nir_phi_instr *phi = nir_instr_as_phi(instr);
   nir_def *only = NULL;
   nir_foreach_phi_src (src, phi) {
      if (!nir_src_is_const(src->src) || (only && only != src->src.ssa))
         return false;
      only = src->src.ssa;
   }
   if (!only)
      return false;

   b->cursor = nir_after_phis(instr->block);
   nir_instr *copy = nir_instr_clone(b->shader, nir_def_instr(only));
   nir_builder_instr_insert(b, copy);
   nir_def_replace(&phi->def, nir_instr_def(copy));
   return true;
}

/* Lanes leave a loop at different times, so what they take along passes through phis. */
static void
close_loops(nir_shader *nir)
{
   NIR_PASS(_, nir, nir_convert_to_lcssa, false, false);
   NIR_PASS(_, nir, nir_shader_instructions_pass, replace_constant_phi, nir_metadata_control_flow,
            NULL);
   NIR_PASS(_, nir, nir_lower_all_phis_to_scalar);
   nir_index_ssa_defs(nir_shader_get_entrypoint(nir));
}

void
simd_prepare(nir_shader *nir, const struct gang *gang)
{
   NIR_PASS(_, nir, nir_lower_continue_constructs);
   NIR_PASS(_, nir, nir_lower_frexp);
   NIR_PASS(_, nir, nir_lower_fp16_casts,
            nir_lower_fp16_rtz | nir_lower_fp16_ru | nir_lower_fp16_rd);
   lower_subgroups(nir, gang);
   scalarize(nir);
   clean_up(nir);

   if (gang->prefers_one_lane)
      NIR_PASS(_, nir, nir_shader_alu_pass, unfuse_sum, nir_metadata_control_flow, NULL);
   NIR_PASS(_, nir, simd_lower_ids, gang);
   scalarize(nir);
   clean_up(nir);
   NIR_PASS(_, nir, simd_opt_ranges, gang);
   optimize(nir);

   bool progress = false;
   if (!gang->key.huge_objects)
      NIR_PASS(progress, nir, simd_narrow_addresses, gang);
   clean_up(nir);
   NIR_PASS(progress, nir, simd_hoist_accesses, gang);
   scalarize(nir);
   clean_up(nir);
   NIR_PASS(progress, nir, simd_unroll_walks, gang, LONG_WALK);
   clean_up(nir);
   NIR_PASS(progress, nir, simd_unroll_walks, gang, SHORT_WALK);
   if (progress)
      optimize(nir);

   NIR_PASS(_, nir, compat_lower_wrmasks);
   NIR_PASS(_, nir, simd_lower_scratch, gang);
   scalarize(nir);
   clean_up(nir);

   NIR_PASS(_, nir, simd_regroup_accesses, gang);
   scalarize(nir);
   clean_up(nir);

   /* The pass must find the same bundles as the emitter will. */
   close_loops(nir);
   NIR_PASS(_, nir, simd_move_as_words, gang);
   scalarize(nir);
   clean_up(nir);
   close_loops(nir);
}
