/* SPDX-License-Identifier: MIT */

#include "lower.h"

#include "compiler/nir/nir_builder.h"

static nir_def *
block_size(nir_builder *b, const struct gang *gang, unsigned axis)
{
   unsigned known = gang->key.block[axis];
   return known ? nir_imm_int(b, (int)known) : nir_channel(b, nir_load_workgroup_size(b), axis);
}

static nir_def *
block_pitch(nir_builder *b, const struct gang *gang, unsigned axis)
{
   return axis == 0 && gang->row_pitch ? nir_imm_int(b, (int)gang->row_pitch)
                                       : block_size(b, gang, axis);
}

static nir_def *
local_id(nir_builder *b, const struct gang *gang, unsigned axis)
{
   const uint16_t *block = gang->key.block;
   if (block[axis] == 1)
      return nir_imm_int(b, 0);

   nir_def *id = nir_load_local_invocation_index(b);
   if (gang->merges_groups) {
      return axis == 0 ? nir_umod(b, id, block_size(b, gang, 0))
                       : nir_channel(b, nir_load_local_invocation_id(b), axis);
   }

   bool is_last = true;
   for (unsigned i = 0; i < 3; i++) {
      if (i < axis)
         id = nir_udiv(b, id, block_pitch(b, gang, i));
      is_last &= i <= axis || block[i] == 1;
   }
   return is_last ? id : nir_umod(b, id, block_pitch(b, gang, axis));
}

/* With merged groups, load_workgroup_id gives the first one of the row. */
static nir_def *
group_id(nir_builder *b, const struct gang *gang, unsigned axis)
{
   nir_def *first = nir_channel(b, nir_load_workgroup_id(b), axis);
   if (!gang->merges_groups || axis > 0)
      return first;

   nir_def *index = nir_load_local_invocation_index(b);
   return nir_iadd(b, first, nir_udiv(b, index, block_size(b, gang, 0)));
}

static nir_def *
global_id(nir_builder *b, const struct gang *gang, unsigned axis)
{
   nir_def *group = nir_u2u64(b, nir_channel(b, nir_load_workgroup_id(b), axis));
   nir_def *first = nir_imul(b, group, nir_u2u64(b, block_size(b, gang, axis)));
   nir_def *within = gang->merges_groups && axis == 0 ? nir_load_local_invocation_index(b)
                                                      : local_id(b, gang, axis);
   return nir_iadd(b, first, nir_u2u64(b, within));
}

static nir_def *
each_axis(nir_builder *b, const struct gang *gang,
          nir_def *(*build)(nir_builder *, const struct gang *, unsigned))
{
   nir_def *axes[3];
   for (unsigned i = 0; i < 3; i++)
      axes[i] = build(b, gang, i);
   return nir_vec(b, axes, 3);
}

static nir_def *
local_index(nir_builder *b, const struct gang *gang)
{
   if (!gang->merges_groups && gang->row_pitch == gang->key.block[0])
      return nir_load_local_invocation_index(b);

   nir_def *index = local_id(b, gang, 2);
   for (int axis = 1; axis >= 0; axis--)
      index = nir_iadd(b, nir_imul(b, index, block_size(b, gang, axis)), local_id(b, gang, axis));
   return index;
}

static nir_def *
num_subgroups(nir_builder *b, const struct gang *gang)
{
   nir_def *size = nir_imul(b, block_size(b, gang, 0), block_size(b, gang, 1));
   size = nir_imul(b, size, block_size(b, gang, 2));
   return nir_udiv_imm(b, nir_iadd_imm(b, size, gang->lanes - 1), gang->lanes);
}

static nir_def *
build_id(nir_builder *b, const struct gang *gang, nir_intrinsic_op op)
{
   switch (op) {
   case nir_intrinsic_load_workgroup_size:
      return each_axis(b, gang, block_size);
   case nir_intrinsic_load_local_invocation_id:
      return each_axis(b, gang, local_id);
   case nir_intrinsic_load_workgroup_id:
      return each_axis(b, gang, group_id);
   case nir_intrinsic_load_global_invocation_id:
      return each_axis(b, gang, global_id);
   case nir_intrinsic_load_local_invocation_index:
      return local_index(b, gang);
   case nir_intrinsic_load_subgroup_size:
      return nir_imm_int(b, (int)gang->lanes);
   case nir_intrinsic_load_subgroup_id:
      return nir_udiv_imm(b, local_index(b, gang), gang->lanes);
   case nir_intrinsic_load_num_subgroups:
      return num_subgroups(b, gang);
   default:
      return NULL;
   }
}

static bool
lower_id(nir_builder *b, nir_intrinsic_instr *intr, void *gang)
{
   b->cursor = nir_before_instr(&intr->instr);

   nir_def *id = build_id(b, gang, intr->intrinsic);
   if (!id)
      return false;

   id = nir_trim_vector(b, id, intr->def.num_components);
   nir_def_replace(&intr->def, nir_u2uN(b, id, intr->def.bit_size));
   return true;
}

bool
simd_lower_ids(nir_shader *nir, const struct gang *gang)
{
   return nir_shader_intrinsics_pass(nir, lower_id, nir_metadata_control_flow, (void *)gang);
}

static bool
transpose_id(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_load_workgroup_size:
   case nir_intrinsic_load_num_workgroups:
   case nir_intrinsic_load_local_invocation_id:
   case nir_intrinsic_load_workgroup_id:
   case nir_intrinsic_load_global_invocation_id:
      break;
   default:
      return false;
   }

   b->cursor = nir_after_instr(&intr->instr);
   nir_def *swapped = nir_swizzle(b, &intr->def, (unsigned[]){1, 0, 2}, 3);
   nir_def_rewrite_uses_after_instr(&intr->def, swapped, nir_def_instr(swapped));
   return true;
}

bool
simd_transpose_ids(nir_shader *nir)
{
   return nir_shader_intrinsics_pass(nir, transpose_id, nir_metadata_control_flow, NULL);
}
