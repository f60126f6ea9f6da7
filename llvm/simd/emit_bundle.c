/* SPDX-License-Identifier: MIT */

/* Computes a bundle (see bundle.h) as one long vector, in the order of memory. */

#include "bundle.h"
#include "emit.h"

static LLVMValueRef
repeat_pattern(struct emitter *e, const struct bundle *bundle, unsigned slice)
{
   struct ir *ir = &e->ir;
   LLVMValueRef record = ir_splat(ir, value_scalar(e, bundle->members[0], slice), bundle->size);
   int indices[IR_MAX_LENGTH];

   for (unsigned c = 1; c < bundle->size; c++) {
      if (!nir_scalar_equal(bundle->members[c], bundle->members[0])) {
         record = LLVMBuildInsertElement(ir->b, record, value_scalar(e, bundle->members[c], slice),
                                         ir_int(ir, 32, c), "");
      }
   }
   for (unsigned i = 0; i < bundle->size * e->gang->lanes; i++)
      indices[i] = (int)(i % bundle->size);
   return ir_shuffle(ir, record, NULL, indices, bundle->size * e->gang->lanes);
}

static LLVMValueRef
repeat_lanes(struct emitter *e, const struct bundle *bundle, unsigned slice)
{
   int indices[IR_MAX_LENGTH];
   for (unsigned i = 0; i < bundle->size * e->gang->lanes; i++)
      indices[i] = (int)(i / bundle->size);
   return ir_shuffle(&e->ir, value_vector(e, bundle->members[0], slice), NULL, indices,
                     bundle->size * e->gang->lanes);
}

static LLVMValueRef
as_loaded(struct emitter *e, const struct bundle *bundle, unsigned slice)
{
   struct access load;
   struct transfer t = {.access = &load};

   access_init(&load, e->shapes, nir_def_instr(bundle->members[0].def));
   for (unsigned c = 0; c < bundle->size; c++)
      t.data[c] = value_vector(e, bundle->members[c], slice);
   return interleave(e, &t, bundle->size);
}

static LLVMValueRef
emit_bundle(struct emitter *e, const struct bundle *bundle, unsigned slice)
{
   switch (bundle_classify(e->shapes, bundle)) {
   case BUNDLE_PATTERN:
      return repeat_pattern(e, bundle, slice);
   case BUNDLE_REPEATED:
      return repeat_lanes(e, bundle, slice);
   case BUNDLE_LOADED:
      return as_loaded(e, bundle, slice);
   default:
      break;
   }

   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(bundle->members[0].def));
   LLVMValueRef operands[NIR_ALU_MAX_INPUTS] = {0};

   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      struct bundle operand = bundle_operand(bundle, i);
      operands[i] = emit_bundle(e, &operand, slice);
   }
   return emit_op(e, alu->op, nir_alu_instr_is_exact(alu), alu->def.bit_size, operands);
}

void
bundle_emit_data(struct emitter *e, struct transfer *t, unsigned slice)
{
   struct bundle data = bundle_of_store(t->access->intr);

   /* The store puts these together again, and so makes no use of them. */
   deinterleave(e, t, emit_bundle(e, &data, slice), data.size);
}
