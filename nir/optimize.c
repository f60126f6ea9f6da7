/* SPDX-License-Identifier: MIT */

#include "nir/passes.h"
#include "util/compat.h"

/* Passes can undo each other's work for ever. */
#define MAX_ROUNDS 24

#define MAX_FORWARDING_COST        4000000
#define MAX_FLATTENED_INSTRUCTIONS 8

/* nir_opt_copy_prop_vars keeps for each block a copy of all that it knows of memory. */
static bool
can_afford_forwarding(nir_shader *nir)
{
   uint64_t blocks = 0, accesses = 0;

   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      blocks++;
      nir_foreach_instr (instr, block)
         accesses += instr->type == nir_instr_type_intrinsic;
   }
   return blocks * accesses <= MAX_FORWARDING_COST;
}

static bool
optimize_variables(nir_shader *nir, enum kernel_stage stage)
{
   bool progress = false;

   NIR_PASS(progress, nir, nir_opt_deref);
   if (stage == KERNEL_HAS_LAYOUT)
      NIR_PASS(progress, nir, nir_opt_memcpy);
   NIR_PASS(_, nir, nir_split_var_copies);
   NIR_PASS(progress, nir, nir_lower_vars_to_ssa);

   /* While copies are whole, one of a constant or an argument that is only read can go. But NIR
    * would also join two copies through a temporary whose ends overlap.
    */
   NIR_PASS(progress, nir, kernel_lower_copies, false);
   if (can_afford_forwarding(nir))
      NIR_PASS(progress, nir, nir_opt_copy_prop_vars);
   NIR_PASS(progress, nir, nir_opt_dead_write_vars);
   NIR_PASS(_, nir, nir_opt_dce);
   NIR_PASS(progress, nir, nir_remove_dead_variables, nir_var_function_temp, NULL);

   NIR_PASS(progress, nir, kernel_lower_copies, true);
   NIR_PASS(progress, nir, nir_lower_vec3_to_vec4, nir_var_mem_generic | nir_var_uniform);
   return progress;
}

static bool
optimize_arithmetic(nir_shader *nir)
{
   bool progress = false;

   if (nir->options->lower_to_scalar) {
      NIR_PASS(_, nir, nir_lower_alu_to_scalar, NULL, NULL);
      NIR_PASS(_, nir, compat_lower_phis_to_scalar);
   }
   NIR_PASS(_, nir, nir_lower_alu);
   NIR_PASS(progress, nir, nir_opt_copy_prop);
   NIR_PASS(progress, nir, nir_opt_constant_folding);
   NIR_PASS(progress, nir, nir_opt_dce);
   NIR_PASS(progress, nir, nir_opt_cse);
   NIR_PASS(progress, nir, nir_opt_algebraic);
   return progress;
}

static bool
optimize_control_flow(nir_shader *nir)
{
   bool progress = false;

   NIR_PASS(progress, nir, nir_opt_remove_phis);
   NIR_PASS(progress, nir, nir_opt_dead_cf);
   NIR_PASS(progress, nir, nir_opt_if, nir_opt_if_optimize_phi_true_false);
   NIR_PASS(progress, nir, nir_opt_loop);
   NIR_PASS(progress, nir, nir_opt_copy_prop);
   NIR_PASS(progress, nir, nir_opt_remove_phis);
   NIR_PASS(progress, nir, nir_opt_dce);
   NIR_PASS(progress, nir, compat_opt_peephole_select, MAX_FLATTENED_INSTRUCTIONS, false, true);
   return progress;
}

void
kernel_optimize(nir_shader *nir, enum kernel_stage stage)
{
   bool progress = true;

   for (unsigned round = 0; progress && round < MAX_ROUNDS; round++) {
      progress = false;
      if (stage == KERNEL_HAS_ADDRESSES)
         NIR_PASS(progress, nir, kernel_narrow_integers);
      else
         progress |= optimize_variables(nir, stage);

      progress |= optimize_arithmetic(nir);
      progress |= optimize_control_flow(nir);
      if (stage != KERNEL_HAS_ADDRESSES)
         NIR_PASS(progress, nir, nir_opt_loop_unroll);
   }
   nir_sweep(nir);
}

void
kernel_inline(nir_shader *nir)
{
   NIR_PASS(_, nir, nir_lower_variable_initializers, nir_var_function_temp);
   NIR_PASS(_, nir, nir_lower_returns);

   /* What is cleaned up now is not copied to each call. */
   NIR_PASS(_, nir, nir_split_var_copies);
   NIR_PASS(_, nir, nir_lower_vars_to_ssa);
   NIR_PASS(_, nir, nir_opt_copy_prop);
   NIR_PASS(_, nir, nir_opt_dce);
   NIR_PASS(_, nir, nir_remove_dead_variables, nir_var_function_temp, NULL);

   nir_foreach_function (function, nir)
      function->dont_inline = false;
   NIR_PASS(_, nir, nir_inline_functions);
   nir_remove_non_entrypoints(nir);
   NIR_PASS(_, nir, nir_opt_copy_prop);
}
