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

/* Offsets from a base, which are in memory or else evenly spaced. */
struct lane_addresses {
   LLVMValueRef base;
   LLVMValueRef spilled_offsets;
   int64_t stride;
};

/* Each is fetched just before its use, since there are too few registers for all. */
static LLVMValueRef
lane_address(struct emitter *e, struct lane_addresses addresses, unsigned lane)
{
   if (!addresses.spilled_offsets)
      return ir_offset_imm(&e->ir, addresses.base, lane * addresses.stride);
   return access_address(e, addresses.base,
                         lanes_get(e, addresses.spilled_offsets, ir_int(&e->ir, 32, lane)));
}

/* Each lane moves all its components at once, and shuffles sort them. */
static void
move_lanes(struct emitter *e, struct transfer *t, struct lane_addresses addresses)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes, components = t->access->components;
   unsigned step = util_next_power_of_two(components);

   if (t->is_store) {
      LLVMValueRef wide = interleave(e, t, step);
      const unsigned bits = t->access->element_bytes * 8;

      /* A record that fits an integer is sooner fetched from memory than from a register. */
      LLVMValueRef spilled = NULL;
      if (step * bits <= 64) {
         LLVMTypeRef records = LLVMVectorType(ir_int_type(ir, step * bits), lanes);
         spilled = lanes_spill(e, LLVMBuildBitCast(ir->b, wide, records, ""));
      }

      for (unsigned i = 0; i < lanes; i++) {
         ir_store(ir, lane_address(e, addresses, i),
                  spilled ? ir_resize(ir, lanes_get(e, spilled, ir_int(ir, 32, i)),
                                      components * bits, false)
                          : ir_pick(ir, wide, NULL, (int)(i * step), 1, components));
      }
   } else if (components == 1) {
      t->data[0] = LLVMGetUndef(LLVMVectorType(t->element, lanes));
      for (unsigned i = 0; i < lanes; i++) {
         t->data[0] = LLVMBuildInsertElement(ir->b, t->data[0],
                                             ir_load(ir, t->element, lane_address(e, addresses, i)),
                                             ir_int(ir, 32, i), "");
      }
   } else {
      LLVMValueRef pieces[MAX_LANES];
      for (unsigned i = 0; i < lanes; i++) {
         pieces[i] =
            ir_load(ir, LLVMVectorType(t->element, components), lane_address(e, addresses, i));
         pieces[i] = ir_pick(ir, pieces[i], NULL, 0, 1, step);
      }
      deinterleave(e, t, ir_concat(ir, pieces, lanes), step);
   }
}

void
transfer_by_loop(struct emitter *e, struct transfer *t, LLVMValueRef first, unsigned step)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef record = LLVMVectorType(t->element, t->access->components);
   LLVMValueRef zero = LLVMConstNull(LLVMVectorType(t->element, step * e->gang->lanes));
   LLVMValueRef spilled = lanes_spill(e, t->is_store ? interleave(e, t, step) : zero);

   struct ir_bit_loop loop = ir_begin_bit_loop(ir, ir_mask_bits(ir, t->mask));
   LLVMValueRef offset =
      ir_mul(ir, loop.bit, ir_int(ir, 32, (uint64_t)step * t->access->element_bytes));
   LLVMValueRef memory = ir_offset(ir, first, offset), lane = ir_offset(ir, spilled, offset);
   ir_store(ir, t->is_store ? memory : lane, ir_load(ir, record, t->is_store ? lane : memory));
   ir_end_bit_loop(ir, &loop);

   if (!t->is_store)
      deinterleave(e, t, ir_read(ir, spilled), step);
}

static unsigned
record_bytes(const struct access *access)
{
   return access->components * access->element_bytes;
}

static bool
has_gather_for(const struct emitter *e, const struct transfer *t)
{
   return !t->is_store && e->gang->isa >= SIMD_ISA_AVX2 && e->gang->lanes >= 8 &&
          (t->access->components == 1 || record_bytes(t->access) < 4);
}

static bool
has_scatter_for(const struct emitter *e, const struct transfer *t)
{
   return t->is_store && e->gang->isa == SIMD_ISA_AVX512 && e->gang->lanes >= 8 &&
          t->access->components == 1 && t->access->element_bytes >= 4;
}

static LLVMValueRef
mask_or_all(struct ir *ir, LLVMValueRef mask, LLVMValueRef like)
{
   return mask ? mask : LLVMConstAllOnes(ir_type_like(ir_int_type(ir, 1), like));
}

static void
scatter(struct emitter *e, const struct transfer *t, LLVMValueRef addresses)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef types[] = {LLVMTypeOf(t->data[0]), LLVMTypeOf(addresses)};
   LLVMValueRef args[] = {t->data[0], addresses, ir_int(ir, 32, t->access->element_bytes),
                          mask_or_all(ir, t->mask, addresses)};
   ir_call(ir, "llvm.masked.scatter", types, 2, args, 4);
}

static LLVMValueRef
gather(struct emitter *e, LLVMValueRef addresses, LLVMValueRef mask, unsigned bytes)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef types[] = {ir_type_like(ir_int_type(ir, bytes * 8), addresses),
                          LLVMTypeOf(addresses)};
   LLVMValueRef args[] = {addresses, ir_int(ir, 32, bytes), mask_or_all(ir, mask, addresses),
                          LLVMConstNull(types[0])};
   return ir_call(ir, "llvm.masked.gather", types, 2, args, 4);
}

/* Takes records of up to three bytes from words round them. Each word is aligned if the record lies
 * within an aligned one, and starts with the record otherwise, so it reaches no other page.
 */
static void
gather_from_words(struct emitter *e, struct transfer *t, LLVMValueRef base, LLVMValueRef offsets)
{
   struct ir *ir = &e->ir;
   const struct access *access = t->access;
   LLVMValueRef skew = ir_resize(ir, offsets, 32, false);

   if (base) {
      LLVMValueRef low =
         LLVMBuildPtrToInt(ir->b, base, ir_type_like(ir_int_type(ir, 32), base), "");
      skew = ir_add(ir, skew, ir_length(low) ? low : ir_splat(ir, low, e->gang->lanes));
   }
   skew = ir_and(ir, skew, ir_const(ir, skew, 3));
   if (nir_intrinsic_align(access->intr) < record_bytes(access)) {
      LLVMValueRef fits =
         ir_icmp(ir, LLVMIntULE, skew, ir_const(ir, skew, 4 - record_bytes(access)));
      skew = ir_select(ir, fits, skew, ir_const(ir, skew, 0));
   }

   offsets = ir_sub(ir, offsets, ir_resize(ir, skew, ir_bits(offsets), false));
   LLVMValueRef words = gather(e, access_address(e, base, offsets), t->mask, 4);
   words = ir_ushr(ir, words, ir_shl(ir, skew, ir_const(ir, skew, 3)));

   const unsigned bits = access->element_bytes * 8;
   for (unsigned c = 0; c < access->components; c++)
      t->data[c] =
         ir_resize(ir, ir_ushr(ir, words, ir_const(ir, words, (uint64_t)c * bits)), bits, false);
}

void
transfer_scattered(struct emitter *e, struct transfer *t, LLVMValueRef base, LLVMValueRef offsets)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes, bytes = t->access->element_bytes;

   e->num_gathers++;
   if (has_gather_for(e, t)) {
      if (bytes < 4)
         gather_from_words(e, t, base, offsets);
      else
         t->data[0] = gather(e, access_address(e, base, offsets), t->mask, bytes);
      return;
   }
   if (has_scatter_for(e, t)) {
      scatter(e, t, access_address(e, base, offsets));
      return;
   }

   if (t->mask || (base && ir_length(base))) {
      offsets = access_address(e, base, offsets);
      if (t->mask)
         offsets = ir_select(ir, t->mask, offsets, ir_splat(ir, e->workspace, lanes));
      offsets = LLVMBuildPtrToInt(ir->b, offsets, ir_type_like(ir_int_type(ir, 64), offsets), "");
      base = NULL;
   }

   move_lanes(e, t, (struct lane_addresses){base, lanes_spill(e, offsets)});
}

void
transfer_strided(struct emitter *e, struct transfer *t, LLVMValueRef first, int64_t stride)
{
   struct ir *ir = &e->ir;
   const struct lane_addresses evenly = {.base = first, .stride = stride};
   LLVMValueRef offsets = ir_steps(ir, 32, e->gang->lanes, stride);

   if (t->mask ? has_gather_for(e, t) || has_scatter_for(e, t)
               : has_gather_for(e, t) && t->access->components > 1) {
      transfer_scattered(e, t, first, offsets);
   } else if (!t->mask) {
      e->num_gathers++;
      move_lanes(e, t, evenly);
   } else {
      struct transfer_paths paths;
      paths_begin(e, &paths, ir_all(ir, t->mask));
      move_lanes(e, t, evenly);
      paths_else(e, &paths, t);
      transfer_scattered(e, t, first, offsets);
      paths_end(e, &paths, t);
   }
}
