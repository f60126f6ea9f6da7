/* SPDX-License-Identifier: MIT */

/* size_t makes every index 64 bits wide, even one into local or private memory. */

#include "nir/passes.h"
#include "util/compat.h"

static bool
is_truncation(const nir_alu_instr *alu)
{
   return (alu->op == nir_op_u2u32 || alu->op == nir_op_i2i32 ||
           alu->op == nir_op_unpack_64_2x32_split_x) &&
          alu->src[0].src.ssa->bit_size == 64 && alu->src[0].src.ssa->num_components == 1 &&
          alu->def.num_components == 1;
}

static bool
is_only_truncated(nir_def *def)
{
   nir_foreach_use_including_if (use, def) {
      if (nir_src_is_if(use) || nir_src_parent_instr(use)->type != nir_instr_type_alu ||
          !is_truncation(nir_instr_as_alu(nir_src_parent_instr(use))))
         return false;
   }
   return true;
}

static bool
keeps_low_half_apart(const nir_alu_instr *alu)
{
   switch (alu->op) {
   case nir_op_iadd:
   case nir_op_isub:
   case nir_op_ineg:
   case nir_op_imul:
   case nir_op_amul:
   case nir_op_iand:
   case nir_op_ior:
   case nir_op_ixor:
   case nir_op_bcsel:
      return true;
   case nir_op_ishl:
      return nir_src_is_const(alu->src[1].src) && nir_alu_src_as_uint(alu->src[1]) < 32;
   default:
      return false;
   }
}

static nir_def *
narrow(nir_builder *b, nir_alu_instr *alu)
{
   if (alu->op == nir_op_pack_64_2x32_split)
      return nir_ssa_for_alu_src(b, alu, 0);
   if (!keeps_low_half_apart(alu) || !is_only_truncated(&alu->def))
      return NULL;

   nir_def *sources[3];
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      sources[i] = nir_ssa_for_alu_src(b, alu, i);
      if (sources[i]->bit_size == 64)
         sources[i] = nir_u2u32(b, sources[i]);
   }
   return nir_build_alu_src_arr(b, alu->op, sources);
}

static bool
narrow_instruction(nir_builder *b, nir_alu_instr *alu)
{
   if (alu->def.bit_size != 64 || alu->def.num_components != 1)
      return false;

   bool truncated = false;
   nir_foreach_use (use, &alu->def) {
      nir_instr *user = nir_src_parent_instr(use);
      truncated |= user->type == nir_instr_type_alu && is_truncation(nir_instr_as_alu(user));
   }

   b->cursor = nir_after_instr(&alu->instr);
   nir_def *low = truncated ? narrow(b, alu) : NULL;
   if (!low)
      return false;

   nir_foreach_use_safe (use, &alu->def) {
      nir_instr *user = nir_src_parent_instr(use);
      if (user->type == nir_instr_type_alu && is_truncation(nir_instr_as_alu(user)))
         nir_def_replace(&nir_instr_as_alu(user)->def, low);
   }
   if (nir_def_is_unused(&alu->def))
      nir_instr_remove(&alu->instr);
   return true;
}

bool
kernel_narrow_integers(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_builder b = nir_builder_create(impl);
   bool progress = false;

   /* Backwards, so that a whole expression is done in one pass. */
   nir_foreach_block_reverse (block, impl) {
      nir_foreach_instr_reverse_safe (instr, block) {
         if (instr->type == nir_instr_type_alu)
            progress |= narrow_instruction(&b, nir_instr_as_alu(instr));
      }
   }
   nir_progress(true, impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
