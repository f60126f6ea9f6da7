/* SPDX-License-Identifier: MIT */

/* Lanes whose data lie close together move them as whole vectors. */

#include "emit.h"

#include "util/u_math.h"

#define SMALLEST_PAGE 4096

/* Masks for longer records take more code than they are worth. */
#define MAX_MASKED_STEP 4

/* Splitting even from odd elements, once for each bit of the step, takes fewer
 * shuffles than picking each component out of all registers.
 */
static void
unzip(struct ir *ir, LLVMValueRef *vectors, unsigned count)
{
   unsigned length = ir_length(vectors[0]);

   for (unsigned round = 1; round < count; round *= 2) {
      LLVMValueRef next[NIR_MAX_VEC_COMPONENTS];
      for (unsigned i = 0; i < count; i++) {
         unsigned pair = 2 * i % count;
         next[i] = ir_pick(ir, vectors[pair], vectors[pair + 1], i >= count / 2, 2, length);
      }
      memcpy(vectors, next, count * sizeof(LLVMValueRef));
   }
}

static void
zip(struct ir *ir, LLVMValueRef *vectors, unsigned count)
{
   unsigned length = ir_length(vectors[0]);

   for (unsigned round = 1; round < count; round *= 2) {
      LLVMValueRef next[NIR_MAX_VEC_COMPONENTS];
      for (unsigned i = 0; i < count; i++) {
         int indices[MAX_LANES];
         for (unsigned j = 0; j < length; j++) {
            unsigned position = i % 2 * length + j;
            indices[j] = (int)(position / 2 + position % 2 * length);
         }
         next[i] = ir_shuffle(ir, vectors[i / 2], vectors[i / 2 + count / 2], indices, length);
      }
      memcpy(vectors, next, count * sizeof(LLVMValueRef));
   }
}

static void
pick_components(struct emitter *e, struct transfer *t, LLVMValueRef wide, unsigned step)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes;

   if (!util_is_power_of_two_nonzero(step)) {
      for (unsigned c = 0; c < t->access->components; c++)
         t->data[c] = ir_pick(ir, wide, NULL, (int)c, (int)step, lanes);
      return;
   }

   for (unsigned i = 0; i < step; i++)
      t->data[i] = ir_pick(ir, wide, NULL, (int)(i * lanes), 1, lanes);
   unzip(ir, t->data, step);
}

/* What components were taken from, so that a plain copy needs no shuffle. */
struct loaded_records {
   LLVMValueRef wide;
   LLVMValueRef components[NIR_MAX_VEC_COMPONENTS];
};

void
deinterleave(struct emitter *e, struct transfer *t, LLVMValueRef wide, unsigned step)
{
   pick_components(e, t, wide, step);

   struct loaded_records *records = rzalloc(e->records, struct loaded_records);
   records->wide = wide;
   memcpy(records->components, t->data, t->access->components * sizeof(LLVMValueRef));
   _mesa_hash_table_insert(e->records, t->data[0], records);
}

static LLVMValueRef
as_loaded(struct emitter *e, const struct transfer *t, unsigned step)
{
   struct hash_entry *entry = _mesa_hash_table_search(e->records, t->data[0]);
   const struct loaded_records *records = entry ? entry->data : NULL;

   bool is_copy =
      records && ir_length(records->wide) == step * e->gang->lanes &&
      !memcmp(records->components, t->data, t->access->components * sizeof(LLVMValueRef));
   return is_copy ? records->wide : NULL;
}

LLVMValueRef
interleave(struct emitter *e, const struct transfer *t, unsigned step)
{
   if (as_loaded(e, t, step))
      return as_loaded(e, t, step);
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes, components = t->access->components;
   LLVMValueRef vectors[NIR_MAX_VEC_COMPONENTS];

   for (unsigned i = 0; i < step; i++)
      vectors[i] = i < components ? t->data[i] : LLVMGetUndef(LLVMTypeOf(t->data[0]));

   if (util_is_power_of_two_nonzero(step)) {
      zip(ir, vectors, step);
      return ir_concat(ir, vectors, step);
   }

   int indices[IR_MAX_LENGTH];
   for (unsigned i = 0; i < step * lanes; i++)
      indices[i] = (int)(i % step * lanes + i / step);
   return ir_shuffle(ir, ir_concat(ir, vectors, step), NULL, indices, step * lanes);
}

/* The elements that lanes own. */
static LLVMValueRef
element_mask(struct emitter *e, const struct transfer *t, unsigned step)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes;
   LLVMTypeRef type = LLVMVectorType(ir_int_type(ir, 1), lanes);
   int indices[IR_MAX_LENGTH];

   for (unsigned i = 0; i < step * lanes; i++)
      indices[i] = (int)(i % step < t->access->components ? i / step : lanes);
   return ir_shuffle(ir, t->mask ? t->mask : LLVMConstAllOnes(type), LLVMConstNull(type), indices,
                     step * lanes);
}

static void
move_masked(struct emitter *e, struct transfer *t, LLVMValueRef first, unsigned step)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef types[] = {LLVMVectorType(t->element, step * e->gang->lanes), ir->ptr};
   LLVMValueRef mask = element_mask(e, t, step), alignment = ir_int(ir, 32, 1);

   if (t->is_store) {
      LLVMValueRef args[] = {interleave(e, t, step), first, alignment, mask};
      ir_call(ir, "llvm.masked.store", types, 2, args, 4);
   } else {
      LLVMValueRef args[] = {first, alignment, mask, LLVMConstNull(types[0])};
      deinterleave(e, t, ir_call(ir, "llvm.masked.load", types, 2, args, 4), step);
   }
}

/* Gaps between lanes belong to the same object, but what follows the last may
 * not. So the last register is loaded from further down, and shifted.
 */
static LLVMValueRef
load_with_gaps(struct emitter *e, const struct transfer *t, LLVMValueRef first, unsigned step)
{
   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes, gap = step - t->access->components;
   LLVMValueRef vectors[NIR_MAX_VEC_COMPONENTS];

   for (unsigned i = 0; i < step; i++) {
      unsigned shift = i == step - 1 ? gap : 0;
      int64_t offset = (int64_t)(i * lanes - shift) * t->access->element_bytes;
      vectors[i] = ir_load(ir, LLVMVectorType(t->element, lanes), ir_offset_imm(ir, first, offset));
      /* Or LLVM reads some streams backwards, which throws the processor's prefetcher off. */
      LLVMSetVolatile(vectors[i], t->access->space <= SPACE_BUFFER && step >= 4 &&
                                     t->access->element_bytes >= 4);
      vectors[i] = ir_pick(ir, vectors[i], NULL, (int)shift, 1, lanes);
   }
   return ir_concat(ir, vectors, step);
}

static bool
has_masked_moves(const struct emitter *e, const struct transfer *t)
{
   return e->gang->isa == SIMD_ISA_AVX512 ||
          (e->gang->isa == SIMD_ISA_AVX2 && t->access->element_bytes >= 4);
}

static void
move_all_lanes(struct emitter *e, struct transfer *t, LLVMValueRef first, unsigned step)
{
   unsigned gap = step - t->access->components;

   if (!t->is_store && gap < e->gang->lanes)
      deinterleave(e, t, load_with_gaps(e, t, first, step), step);
   else if (!gap)
      ir_store(&e->ir, first, interleave(e, t, step));
   else if (e->gang->isa == SIMD_ISA_AVX512)
      move_masked(e, t, first, step);
   else
      transfer_strided(e, t, first, (int64_t)step * t->access->element_bytes);
}

/* Without masked loads, idle lanes may read from a page that another lane reads. */
static LLVMValueRef
can_move_all_lanes(struct emitter *e, const struct transfer *t, LLVMValueRef first, unsigned step)
{
   struct ir *ir = &e->ir;
   if (t->is_store || (has_masked_moves(e, t) && step <= MAX_MASKED_STEP))
      return ir_all(ir, t->mask);

   unsigned size = step * e->gang->lanes * t->access->element_bytes;
   LLVMValueRef address = LLVMBuildPtrToInt(ir->b, first, ir_int_type(ir, 32), "");
   LLVMValueRef in_page = ir_and(ir, address, ir_int(ir, 32, SMALLEST_PAGE - 1));
   LLVMValueRef one_page = ir_icmp(ir, LLVMIntULE, in_page, ir_int(ir, 32, SMALLEST_PAGE - size));
   return ir_or(ir, ir_all(ir, t->mask), ir_and(ir, one_page, ir_any(ir, t->mask)));
}

static void
move_ascending(struct emitter *e, struct transfer *t, LLVMValueRef first, unsigned step)
{
   LLVMValueRef mask = t->mask;
   if (!mask) {
      move_all_lanes(e, t, first, step);
      return;
   }

   /* AVX2's masked stores are very slow on some processors. */
   if (step == 1 && has_masked_moves(e, t) && (!t->is_store || e->gang->isa == SIMD_ISA_AVX512)) {
      move_masked(e, t, first, step);
      return;
   }

   struct transfer_paths paths;
   paths_begin(e, &paths, can_move_all_lanes(e, t, first, step));
   t->mask = NULL;
   move_all_lanes(e, t, first, step);
   t->mask = mask;

   paths_else(e, &paths, t);
   if (has_masked_moves(e, t) && step <= MAX_MASKED_STEP)
      move_masked(e, t, first, step);
   else
      transfer_by_loop(e, t, first, step);
   paths_end(e, &paths, t);
}

static LLVMValueRef
reverse(struct ir *ir, LLVMValueRef vector)
{
   return vector ? ir_pick(ir, vector, NULL, (int)ir_length(vector) - 1, -1, ir_length(vector))
                 : NULL;
}

void
transfer_dense(struct emitter *e, struct transfer *t, LLVMValueRef first, int64_t stride)
{
   struct ir *ir = &e->ir;
   if (stride > 0) {
      move_ascending(e, t, first, stride / t->access->element_bytes);
      return;
   }

   struct transfer mirrored = *t;
   mirrored.mask = reverse(ir, t->mask);
   for (unsigned c = 0; t->is_store && c < t->access->components; c++)
      mirrored.data[c] = reverse(ir, t->data[c]);

   move_ascending(e, &mirrored, ir_offset_imm(ir, first, (e->gang->lanes - 1) * stride),
                  -stride / t->access->element_bytes);
   for (unsigned c = 0; !t->is_store && c < t->access->components; c++)
      t->data[c] = reverse(ir, mirrored.data[c]);
}
