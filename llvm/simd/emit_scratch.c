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
interleaved_offset(struct emitter *e, LLVMValueRef offset, bool may_be_wild)
{
   struct ir *ir = &e->ir;
   if (may_be_wild)
      offset =
         ir_math(ir, "llvm.umin", offset, ir_const(ir, offset, e->nir->scratch_size - 4), NULL);
   return ir_mul(ir, offset, ir_const(ir, offset, e->gang->lanes));
}

static LLVMValueRef
access_same_word(struct emitter *e, const struct access *access, unsigned slice, LLVMTypeRef type,
                 LLVMValueRef value)
{
   struct ir *ir = &e->ir;
   LLVMValueRef offset = value_scalar(e, access->offset, slice);
   bool may_be_wild = access->shape.kind != SHAPE_UNIFORM;
   LLVMValueRef address =
      ir_offset(ir, slice_base(e, slice), interleaved_offset(e, offset, may_be_wild));

   if (!value)
      return ir_load(ir, type, address);

   /* Lanes past the end of the row have words of their own. */
   if (e->mask)
      value = ir_select(ir, active_lanes(e, slice), value, ir_load(ir, type, address));
   ir_store(ir, address, value);
   return NULL;
}

static LLVMValueRef
access_any_word(struct emitter *e, const struct access *access, unsigned slice, LLVMValueRef value)
{
   struct ir *ir = &e->ir;
   struct transfer t = {
      .access = access,
      .is_store = value,
      .mask = value && e->mask ? active_lanes(e, slice) : NULL,
      .element = ir_int_type(ir, 32),
      .data = {value},
   };

   LLVMValueRef offsets = interleaved_offset(e, value_vector(e, access->offset, slice), true);
   transfer_scattered(e, &t, slice_base(e, slice),
                      ir_add(ir, offsets, ir_steps(ir, 32, e->gang->lanes, 4)));
   return t.data[0];
}

void
emit_scratch(struct emitter *e, const struct access *access)
{
   bool is_store = access->kind == ACCESS_STORE;
   struct shape held = {.kind = gang_is_solo(e->gang) ? SHAPE_UNIFORM : SHAPE_VARYING};
   struct parts loaded = {0};

   for (unsigned s = 0; s < e->gang->slices; s++) {
      LLVMValueRef value =
         is_store ? value_as(e, src_scalar(&access->intr->src[0]), s, held) : NULL;
      LLVMTypeRef type = is_store ? LLVMTypeOf(value) : value_type(e, &access->intr->def);

      loaded.part[s] = access->pattern == PATTERN_BROADCAST
                          ? access_same_word(e, access, s, type, value)
                          : access_any_word(e, access, s, value);
   }

   if (!is_store)
      value_set(e, &access->intr->def, 0, &loaded);
}
