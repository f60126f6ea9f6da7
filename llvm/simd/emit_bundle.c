/* SPDX-License-Identifier: MIT */

/* Computes a bundle (see bundle.h) as one long vector, in the order of memory. Its members get
 * their values from shuffles, which LLVM removes where only other bundles and stores read them.
 */

#include "emit.h"
#include "util/compat.h"

static LLVMValueRef
repeat_pattern(struct emitter *e, const struct tuple *tuple, unsigned slice)
{
   struct ir *ir = &e->ir;
   LLVMValueRef record = ir_splat(ir, value_scalar(e, tuple->members[0], slice), tuple->size);
   int indices[IR_MAX_LENGTH];

   for (unsigned c = 1; c < tuple->size; c++) {
      if (!nir_scalar_equal(tuple->members[c], tuple->members[0])) {
         record = LLVMBuildInsertElement(ir->b, record, value_scalar(e, tuple->members[c], slice),
                                         ir_int(ir, 32, c), "");
      }
   }
   for (unsigned i = 0; i < tuple->size * e->gang->lanes; i++)
      indices[i] = (int)(i % tuple->size);
   return ir_shuffle(ir, record, NULL, indices, tuple->size * e->gang->lanes);
}

static LLVMValueRef
repeat_lanes(struct emitter *e, const struct tuple *tuple, unsigned slice)
{
   int indices[IR_MAX_LENGTH];
   for (unsigned i = 0; i < tuple->size * e->gang->lanes; i++)
      indices[i] = (int)(i / tuple->size);
   return ir_shuffle(&e->ir, value_vector(e, tuple->members[0], slice), NULL, indices,
                     tuple->size * e->gang->lanes);
}

LLVMValueRef
tuple_records(struct emitter *e, const struct tuple *tuple, unsigned slice)
{
   switch (tuple_classify(e->shapes, tuple)) {
   case TUPLE_PATTERN:
      return repeat_pattern(e, tuple, slice);
   case TUPLE_REPEATED:
      return repeat_lanes(e, tuple, slice);
   default:
      break;
   }

   struct transfer t = {.access = &(struct access){.components = tuple->size}};
   for (unsigned c = 0; c < tuple->size; c++)
      t.data[c] = value_vector(e, tuple->members[c], slice);
   return interleave(e, &t, tuple->size);
}

void
bundle_set(struct emitter *e, const struct bundle *bundle, const struct parts *records)
{
   const struct tuple *tuple = &bundle->tuple;
   struct transfer t = {.access = &(struct access){.components = tuple->size}};
   struct parts members[NIR_MAX_VEC_COMPONENTS] = {0};

   for (unsigned s = 0; s < e->gang->slices; s++) {
      deinterleave(e, &t, records->part[s], tuple->size);
      for (unsigned c = 0; c < tuple->size; c++)
         members[c].part[s] = t.data[c];
   }
   for (unsigned c = 0; c < tuple->size; c++)
      value_set(e, tuple->members[c].def, 0, &members[c]);
}

void
emit_bundle(struct emitter *e, const struct bundle *bundle)
{
   const nir_alu_instr *alu = nir_instr_as_alu(bundle->last);
   struct parts records = {0};

   for (unsigned s = 0; s < e->gang->slices; s++) {
      LLVMValueRef operands[NIR_ALU_MAX_INPUTS] = {0};
      for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
         struct tuple operand = bundle_operand(bundle, i);
         operands[i] = tuple_records(e, &operand, s);
      }
      records.part[s] =
         emit_op(e, alu->op, nir_alu_instr_is_exact(alu), alu->def.bit_size, operands);
   }
   bundle_set(e, bundle, &records);
}
