/* SPDX-License-Identifier: MIT */

/* GPUs divide through a reciprocal, and estimate roots from the upper half of a double. */

#include "nir/passes.h"
#include "util/compat.h"

static bool
guard(nir_builder *b, nir_alu_instr *alu, UNUSED void *data)
{
   b->cursor = nir_after_instr(&alu->instr);
   compat_builder_set_exact(b, true);

   if (alu->op == nir_op_fdiv && alu->def.bit_size == 16) {
      nir_def *dividend = nir_f2f32(b, nir_ssa_for_alu_src(b, alu, 0));
      nir_def *divisor = nir_f2f32(b, nir_ssa_for_alu_src(b, alu, 1));
      nir_def_replace(&alu->def, nir_f2f16(b, nir_fdiv(b, dividend, divisor)));
      return true;
   }

   if (alu->op == nir_op_frsq && alu->def.bit_size == 64) {
      nir_def *x = nir_ssa_for_alu_src(b, alu, 0);
      nir_def *root = nir_bcsel(b, nir_fneu(b, x, x), x, &alu->def);
      nir_def_rewrite_uses_after_instr(&alu->def, root, nir_def_instr(root));
      return true;
   }
   return false;
}

bool
kernel_guard_precision(nir_shader *nir)
{
   const bool scaled = nir_scale_fdiv(nir);
   return nir_shader_alu_pass(nir, guard, nir_metadata_control_flow, NULL) || scaled;
}
