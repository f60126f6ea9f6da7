/* SPDX-License-Identifier: MIT */

/* Lanes whose data lie far apart move them one by one. */

#include "emit.h"

#include "util/u_math.h"

LLVMValueRef
lanes_spill(struct emitter *e, LLVMValueRef vector)
{
   /* Volatile, or LLVM would take the lanes from the register, which is slower. */
   LLVMValueRef spilled = ir_alloca(&e->ir, LLVMTypeOf(vector));
   LLVMSetVolatile(LLVMBuildStore(e->ir.b, vector, spilled), true);
   return spilled;
}

LLVMValueRef
lanes_address(struct emitter *e, LLVMValueRef spilled, LLVMValueRef lane)
{
   LLVMTypeRef element = LLVMGetElementType(LLVMGetAllocatedType(spilled));
   return LLVMBuildGEP2(e->ir.b, element, spilled, &lane, 1, "");
}

LLVMValueRef
lanes_get(struct emitter *e, LLVMValueRef spilled, LLVMValueRef lane)
{
   LLVMTypeRef element = LLVMGetElementType(LLVMGetAllocatedType(spilled));
   LLVMValueRef value = ir_load(&e->ir, element, lanes_address(e, spilled, lane));
   LLVMSetVolatile(value, true);
   return value;
}

/* Each lane moves all its components at once, and shuffles sort them. */
static void
move_lanes(struct emitter *e, struct transfer *t, const LLVMValueRef *addresses)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes, components = t->access->components;
   unsigned step = util_next_power_of_two(components);

   if (t->is_store) {
      LLVMValueRef wide = interleave(e, t, step);
      LLVMValueRef spilled = components == 1 ? lanes_spill(e, wide) : NULL;

      for (unsigned i = 0; i < lanes; i++) {
         ir_store(ir, addresses[i],
                  spilled ? lanes_get(e, spilled, ir_int(ir, 32, i))
                          : ir_pick(ir, wide, NULL, (int)(i * step), 1, components));
      }
   } else if (components == 1) {
      t->data[0] = LLVMGetUndef(LLVMVectorType(t->element, lanes));
      for (unsigned i = 0; i < lanes; i++) {
         t->data[0] = LLVMBuildInsertElement(
            ir->b, t->data[0], ir_load(ir, t->element, addresses[i]), ir_int(ir, 32, i), "");
      }
   } else {
      LLVMValueRef pieces[MAX_LANES];
      for (unsigned i = 0; i < lanes; i++) {
         pieces[i] = ir_load(ir, LLVMVectorType(t->element, components), addresses[i]);
         pieces[i] = ir_pick(ir, pieces[i], NULL, 0, 1, step);
      }
      deinterleave(e, t, ir_concat(ir, pieces, lanes), step);
   }
}

void
transfer_by_loop(struct emitter *e, struct transfer *t, LLVMValueRef base, LLVMValueRef offsets)
{
   struct ir *ir = &e->ir;
   unsigned components = t->access->components;
   LLVMValueRef zero = LLVMConstNull(LLVMVectorType(t->element, e->gang->lanes));
   LLVMValueRef spilled[NIR_MAX_VEC_COMPONENTS];

   offsets = lanes_spill(e, offsets);
   for (unsigned c = 0; c < components; c++)
      spilled[c] = lanes_spill(e, t->is_store ? t->data[c] : zero);

   struct ir_bit_loop loop = ir_begin_bit_loop(ir, ir_mask_bits(ir, t->mask));
   LLVMValueRef address = access_address(e, base, lanes_get(e, offsets, loop.bit));
   for (unsigned c = 0; c < components; c++) {
      LLVMValueRef memory = ir_offset_imm(ir, address, (int64_t)c * t->access->element_bytes);
      LLVMValueRef lane = lanes_address(e, spilled[c], loop.bit);
      ir_store(ir, t->is_store ? memory : lane,
               ir_load(ir, t->element, t->is_store ? lane : memory));
   }
   ir_end_bit_loop(ir, &loop);

   for (unsigned c = 0; !t->is_store && c < components; c++)
      t->data[c] = ir_read(ir, spilled[c]);
}

static bool
prefers_gather(const struct emitter *e, const struct transfer *t)
{
   return !t->is_store && e->gang->isa >= SIMD_ISA_AVX2 && t->access->components == 1 &&
          t->access->element_bytes >= 4 && e->gang->lanes >= 8;
}

void
transfer_strided(struct emitter *e, struct transfer *t, LLVMValueRef first, int64_t stride)
{
   struct ir *ir = &e->ir;
   if (t->mask || (prefers_gather(e, t) && getenv("SIMD_G"))) {
      transfer_scattered(e, t, first, ir_steps(ir, 32, e->gang->lanes, stride));
      return;
   }

   LLVMValueRef addresses[MAX_LANES];
   for (unsigned i = 0; i < e->gang->lanes; i++)
      addresses[i] = ir_offset_imm(ir, first, i * stride);

   e->num_gathers++;
   move_lanes(e, t, addresses);
}

static LLVMValueRef
gather(struct emitter *e, const struct transfer *t, LLVMValueRef addresses)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef types[] = {ir_type_like(t->element, addresses), LLVMTypeOf(addresses)};
   LLVMValueRef all = LLVMConstAllOnes(ir_type_like(ir_int_type(ir, 1), addresses));
   LLVMValueRef args[] = {addresses, ir_int(ir, 32, t->access->element_bytes),
                          t->mask ? t->mask : all, LLVMConstNull(types[0])};
   return ir_call(ir, "llvm.masked.gather", types, 2, args, 4);
}

void
transfer_scattered(struct emitter *e, struct transfer *t, LLVMValueRef base, LLVMValueRef offsets)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes;

   e->num_gathers++;
   if (prefers_gather(e, t)) {
      t->data[0] = gather(e, t, access_address(e, base, offsets));
      return;
   }

   if (t->mask || (base && ir_length(base))) {
      offsets = access_address(e, base, offsets);
      if (t->mask)
         offsets = ir_select(ir, t->mask, offsets, ir_splat(ir, e->workspace, lanes));
      offsets = LLVMBuildPtrToInt(ir->b, offsets, ir_type_like(ir_int_type(ir, 64), offsets), "");
      base = NULL;
   }

   LLVMValueRef spilled = lanes_spill(e, offsets), addresses[MAX_LANES];
   for (unsigned i = 0; i < lanes; i++)
      addresses[i] = access_address(e, base, lanes_get(e, spilled, ir_int(ir, 32, i)));
   move_lanes(e, t, addresses);
}
