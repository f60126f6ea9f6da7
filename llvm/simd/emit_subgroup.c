/* SPDX-License-Identifier: MIT */

/* Operations across lanes. A subgroup is one slice. */

#include "emit.h"

static LLVMValueRef
identity(struct emitter *e, nir_op op, LLVMValueRef like)
{
   unsigned bits = ir_bits(like);
   return ir_const(&e->ir, like, nir_const_value_as_uint(nir_alu_binop_identity(op, bits), bits));
}

static LLVMValueRef
combine(struct emitter *e, nir_op op, LLVMValueRef a, LLVMValueRef b)
{
   return emit_op(e, op, true, ir_bits(a), (LLVMValueRef[]){a, b});
}

LLVMValueRef
subgroup_reduce(struct emitter *e, nir_op op, LLVMValueRef vector, LLVMValueRef mask,
                unsigned cluster)
{
   vector = ir_select(&e->ir, mask, vector, identity(e, op, vector));

   for (unsigned distance = 1; distance < cluster; distance *= 2) {
      int partners[MAX_LANES];
      for (unsigned i = 0; i < e->gang->lanes; i++)
         partners[i] = (int)(i ^ distance);
      vector = combine(e, op, vector, ir_shuffle(&e->ir, vector, NULL, partners, e->gang->lanes));
   }
   return vector;
}

static LLVMValueRef
shift_up(struct emitter *e, nir_op op, LLVMValueRef vector, unsigned distance)
{
   unsigned lanes = e->gang->lanes;
   return ir_pick(&e->ir, identity(e, op, vector), vector, (int)(lanes - distance), 1, lanes);
}

LLVMValueRef
subgroup_scan(struct emitter *e, nir_op op, LLVMValueRef vector, LLVMValueRef mask, bool inclusive)
{
   vector = ir_select(&e->ir, mask, vector, identity(e, op, vector));

   for (unsigned distance = 1; distance < e->gang->lanes; distance *= 2)
      vector = combine(e, op, shift_up(e, op, vector, distance), vector);
   return inclusive ? vector : shift_up(e, op, vector, 1);
}

static LLVMValueRef
valid_lane(struct emitter *e, LLVMValueRef lane)
{
   return ir_and(&e->ir, lane, ir_const(&e->ir, lane, e->gang->lanes - 1));
}

/* LLVM makes one permutation of this where the processor has it. */
static LLVMValueRef
shuffle(struct emitter *e, LLVMValueRef vector, nir_scalar source, unsigned slice)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes;

   if (shape_is_lane_uniform(shape_of(e->shapes, source)))
      return ir_splat(ir, ir_lane(ir, vector, valid_lane(e, value_scalar(e, source, slice))),
                      lanes);

   LLVMValueRef sources = valid_lane(e, value_vector(e, source, slice)), result = vector;
   for (unsigned i = 0; i < lanes; i++) {
      LLVMValueRef lane = ir_int(ir, 32, i);
      result = LLVMBuildInsertElement(ir->b, result,
                                      ir_lane(ir, vector, ir_lane(ir, sources, lane)), lane, "");
   }
   return result;
}

static LLVMValueRef
emit_slice(struct emitter *e, nir_intrinsic_instr *intr, unsigned slice)
{
   struct ir *ir = &e->ir;
   LLVMValueRef vector = value_vector(e, src_scalar(&intr->src[0]), slice);
   LLVMValueRef mask = active_lanes_or_all(e, slice);

   switch (intr->intrinsic) {
   case nir_intrinsic_ballot:
      return ir_resize(ir, ir_mask_bits(ir, ir_and(ir, vector, mask)), intr->def.bit_size, false);
   case nir_intrinsic_vote_any:
      return ir_any(ir, ir_and(ir, vector, mask));
   case nir_intrinsic_vote_all:
      return ir_not(ir, ir_any(ir, ir_and(ir, ir_not(ir, vector), mask)));
   case nir_intrinsic_read_first_invocation:
      return ir_lane(ir, vector, valid_lane(e, ir_trailing_zeros(ir, ir_mask_bits(ir, mask))));
   case nir_intrinsic_reduce: {
      unsigned cluster = nir_intrinsic_cluster_size(intr), lanes = e->gang->lanes;
      vector = subgroup_reduce(e, nir_intrinsic_reduction_op(intr), vector, mask,
                               cluster ? MIN2(cluster, lanes) : lanes);
      return cluster ? vector : ir_lane(ir, vector, ir_int(ir, 32, 0));
   }
   case nir_intrinsic_inclusive_scan:
   case nir_intrinsic_exclusive_scan:
      return subgroup_scan(e, nir_intrinsic_reduction_op(intr), vector, mask,
                           intr->intrinsic == nir_intrinsic_inclusive_scan);
   default:
      return shuffle(e, vector, src_scalar(&intr->src[1]), slice);
   }
}

bool
emit_subgroup(struct emitter *e, nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_ballot:
   case nir_intrinsic_vote_any:
   case nir_intrinsic_vote_all:
   case nir_intrinsic_read_first_invocation:
   case nir_intrinsic_read_invocation:
   case nir_intrinsic_shuffle:
   case nir_intrinsic_reduce:
   case nir_intrinsic_inclusive_scan:
   case nir_intrinsic_exclusive_scan:
      break;
   default:
      return false;
   }

   struct parts results = {0};
   for (unsigned s = 0; s < e->gang->slices; s++)
      results.part[s] = emit_slice(e, intr, s);
   value_set(e, &intr->def, 0, &results);
   return true;
}
