/* SPDX-License-Identifier: MIT */

/* Private memory, in which word w of lane l is word w * lanes + l of its slice. */

#include "emit.h"

static LLVMValueRef
slice_base(struct emitter *e, unsigned slice)
{
   uint64_t size = (uint64_t)e->nir->scratch_size * e->gang->lanes;
   return gangs_own_part(e, e->scratch_offset + slice * size, size * e->gang->slices);
}

/* A wild index is the kernel's fault, but an idle lane may have any. */
static LLVMValueRef
tamed(struct emitter *e, const struct access *access, LLVMValueRef offset)
{
   LLVMValueRef last = ir_const(&e->ir, offset, e->nir->scratch_size - access->element_bytes);
   return ir_math(&e->ir, "llvm.umin", offset, last, NULL);
}

static LLVMValueRef
interleaved(struct emitter *e, LLVMValueRef offset)
{
   return ir_mul(&e->ir, offset, ir_const(&e->ir, offset, e->gang->lanes));
}

static void
move_word(struct emitter *e, struct transfer *t, LLVMValueRef address, LLVMValueRef mask)
{
   struct ir *ir = &e->ir;
   LLVMValueRef old = ir_load(ir, LLVMVectorType(t->element, e->gang->lanes), address);

   if (t->is_store)
      ir_store(ir, address, mask ? ir_select(ir, mask, t->data[0], old) : t->data[0]);
   else
      t->data[0] = mask ? ir_select(ir, mask, old, t->data[0]) : old;
}

static void
move_same_word(struct emitter *e, struct transfer *t, unsigned slice)
{
   LLVMValueRef offset = value_scalar(e, t->access->offset, slice);
   if (t->access->shape.kind != SHAPE_UNIFORM)
      offset = tamed(e, t->access, offset);

   move_word(e, t, ir_offset(&e->ir, slice_base(e, slice), interleaved(e, offset)), t->mask);
}

static void
try_every_word(struct emitter *e, struct transfer *t, unsigned slice)
{
   struct ir *ir = &e->ir;
   LLVMValueRef offsets = value_vector(e, t->access->offset, slice), base = slice_base(e, slice);

   for (unsigned offset = 0; offset < e->nir->scratch_size; offset += t->access->element_bytes) {
      LLVMValueRef lanes = ir_icmp(ir, LLVMIntEQ, offsets, ir_const(ir, offsets, offset));
      move_word(e, t, ir_offset_imm(ir, base, (int64_t)offset * e->gang->lanes),
                t->mask      ? ir_and(ir, lanes, t->mask)
                : t->data[0] ? lanes
                             : NULL);
   }
}

static void
move_any_word(struct emitter *e, struct transfer *t, unsigned slice)
{
   struct ir *ir = &e->ir;
   LLVMValueRef offsets = tamed(e, t->access, value_vector(e, t->access->offset, slice));
   LLVMValueRef lanes = ir_steps(ir, 32, e->gang->lanes, t->access->element_bytes);

   transfer_scattered(e, t, slice_base(e, slice), ir_add(ir, interleaved(e, offsets), lanes));
}

void
emit_scratch(struct emitter *e, const struct access *access)
{
   struct parts loaded = {0};

   for (unsigned s = 0; s < e->gang->slices; s++) {
      struct transfer t = {
         .access = access,
         .is_store = access->kind == ACCESS_STORE,
         .element = ir_int_type(&e->ir, access->element_bytes * 8),
      };

      /* Lanes past the end of the row have words of their own. */
      if (t.is_store) {
         t.data[0] = value_vector(e, src_scalar(&access->intr->src[0]), s);
         t.mask = e->mask ? active_lanes(e, s) : NULL;
      }

      if (access->pattern == PATTERN_BROADCAST)
         move_same_word(e, &t, s);
      else if (scratch_is_tiny(e->nir, access))
         try_every_word(e, &t, s);
      else
         move_any_word(e, &t, s);
      loaded.part[s] = t.data[0];
   }

   if (access->kind != ACCESS_STORE)
      value_set(e, &access->intr->def, 0, &loaded);
}
