/* SPDX-License-Identifier: MIT */

/* Loads and stores: finds each slice's addresses, and picks the way to move its data. */

#include "emit.h"

static LLVMValueRef
ubo_pointer(struct emitter *e, const nir_src *index)
{
   struct ir *ir = &e->ir;
   LLVMValueRef slot =
      ir_mul(ir, value_scalar(e, src_scalar(index), 0), ir_int(ir, 32, sizeof(void *)));
   LLVMValueRef ubos = ir_offset_imm(ir, e->launch, offsetof(struct simd_launch, ubos));
   return ir_load(ir, ir->ptr, ir_offset(ir, ubos, slot));
}

LLVMValueRef
access_address(struct emitter *e, LLVMValueRef base, LLVMValueRef offset)
{
   /* Merged with what made the base, a gather's offsets would need 64 bits. */
   if (base)
      return ir_offset(&e->ir, ir_length(offset) ? LLVMBuildFreeze(e->ir.b, base, "") : base,
                       offset);
   /* LLVM's loop passes follow offsets from a pointer, but no arithmetic on integers. */
   if (!ir_length(offset) && LLVMIsABinaryOperator(offset) &&
       LLVMGetInstructionOpcode(offset) == LLVMAdd) {
      for (unsigned i = 0; i < 2; i++) {
         LLVMValueRef pointer = LLVMGetOperand(offset, i);
         if (LLVMIsALoadInst(pointer))
            return ir_offset(&e->ir, access_address(e, NULL, pointer), LLVMGetOperand(offset, !i));
      }
   }
   return LLVMBuildIntToPtr(e->ir.b, offset, ir_type_like(e->ir.ptr, offset), "");
}

/* Seldom does a pointer come to differ between lanes after it has been narrowed. */
static struct shape
base_shape(struct emitter *e, const struct access *access)
{
   bool is_scalar = shape_is_lane_uniform(shape_of(e->shapes, access->base));
   return (struct shape){.kind = is_scalar ? SHAPE_AFFINE : SHAPE_VARYING};
}

LLVMValueRef
access_base(struct emitter *e, const struct access *access, unsigned slice)
{
   switch (access->space) {
   case SPACE_SHARED:
      return ir_offset_imm(&e->ir, e->shared, nir_intrinsic_base(access->intr));
   case SPACE_CONSTANT:
      return ir_offset_imm(&e->ir, e->constants, nir_intrinsic_base(access->intr));
   case SPACE_UBO:
      return ubo_pointer(e, &access->intr->src[0]);
   case SPACE_BUFFER:
      return access_address(e, NULL, value_as(e, access->base, slice, base_shape(e, access)));
   default:
      return NULL;
   }
}

static LLVMValueRef
first_address(struct emitter *e, const struct access *access, unsigned slice)
{
   struct shape shape = access->shape;
   LLVMValueRef base = access_base(e, access, slice);

   /* Near slices share an address register. */
   if (shape.slices_in_step && llabs(shape.slice_stride) < 1 << 24) {
      LLVMValueRef first = access_address(e, base, value_scalar(e, access->offset, 0));
      return ir_offset_imm(&e->ir, first, slice * shape.slice_stride);
   }
   return access_address(e, base, value_scalar(e, access->offset, slice));
}

/* A slice with no lane to run may have any address. */
static LLVMValueRef
address_or_sink(struct emitter *e, LLVMValueRef address, LLVMValueRef mask)
{
   return mask ? ir_select(&e->ir, ir_any(&e->ir, mask), address, e->workspace) : address;
}

static LLVMValueRef
load_component(struct emitter *e, const struct access *access, LLVMValueRef address, unsigned index)
{
   struct ir *ir = &e->ir;
   LLVMValueRef value = ir_load(ir, ir_int_type(ir, access->element_bytes * 8),
                                ir_offset_imm(ir, address, (int64_t)index * access->element_bytes));

   if (access->space == SPACE_UBO || access->space == SPACE_CONSTANT)
      ir_annotate(ir, value, "invariant.load", NULL);
   return value;
}

static void
load_scalars(struct emitter *e, const struct access *access)
{
   nir_def *def = &access->intr->def;
   struct shape shape = e->shapes->of_def[def->index];
   struct parts values[NIR_MAX_VEC_COMPONENTS] = {0};

   for (unsigned s = 0; s < shape_num_parts(shape, e->gang); s++) {
      LLVMValueRef address = first_address(e, access, s);
      if (!shape.slices_in_step)
         address = address_or_sink(e, address, active_lanes(e, s));
      else if (shape.kind != SHAPE_UNIFORM && gang_may_be_idle(e))
         address = ir_select(&e->ir, any_in_gang(e), address, e->workspace);

      for (unsigned c = 0; c < access->components; c++)
         values[c].part[s] = load_component(e, access, address, c);
   }

   for (unsigned c = 0; c < access->components; c++)
      value_set(e, def, c, &values[c]);
}

/* Where lanes store to one address, the first that runs wins. */
static void
store_scalars(struct emitter *e, const struct access *access, unsigned slice)
{
   struct ir *ir = &e->ir;
   LLVMValueRef mask = active_lanes(e, slice), lane = ir_int(ir, 32, 0);
   struct ir_if guard = {0};

   if (mask) {
      guard = ir_begin_if(ir, ir_any(ir, mask));
      lane = ir_trailing_zeros(ir, ir_mask_bits(ir, mask));
   }

   LLVMValueRef address = first_address(e, access, slice);
   for (unsigned c = 0; c < access->components; c++) {
      nir_scalar data = nir_scalar_resolved(access->intr->src[0].ssa, c);
      LLVMValueRef value = shape_is_lane_uniform(shape_of(e->shapes, data))
                              ? value_scalar(e, data, slice)
                              : ir_lane(ir, value_vector(e, data, slice), lane);
      ir_store(ir, ir_offset_imm(ir, address, (int64_t)c * access->element_bytes), value);
   }

   if (mask)
      ir_end_if(ir, &guard);
}

void
paths_begin(struct emitter *e, struct transfer_paths *paths, LLVMValueRef likely)
{
   *paths = (struct transfer_paths){.branch = ir_begin_likely_if(&e->ir, likely)};
}

/* Loaded records are merged as they lie, and taken apart once. */
static unsigned
record_length(const struct transfer *t)
{
   return t->access->pattern == PATTERN_DENSE &&
                t->access->shape.lane_stride ==
                   (int64_t)t->access->components * t->access->element_bytes
             ? t->access->components
             : util_next_power_of_two(t->access->components);
}

static void
keep_results(struct emitter *e, struct transfer_paths *paths, const struct transfer *t)
{
   if (t->is_store)
      return;

   LLVMValueRef records = interleave(e, t, record_length(t));
   if (!paths->result)
      paths->result = ir_alloca(&e->ir, LLVMTypeOf(records));
   ir_write(&e->ir, paths->result, records);
}

void
paths_else(struct emitter *e, struct transfer_paths *paths, struct transfer *t)
{
   keep_results(e, paths, t);
   ir_else(&e->ir, &paths->branch);
}

void
paths_end(struct emitter *e, struct transfer_paths *paths, struct transfer *t)
{
   keep_results(e, paths, t);
   ir_end_if(&e->ir, &paths->branch);

   if (!t->is_store)
      deinterleave(e, t, ir_read(&e->ir, paths->result), record_length(t));
}

static void
transfer_guessed(struct emitter *e, struct transfer *t, LLVMValueRef base, LLVMValueRef offsets)
{
   struct ir *ir = &e->ir;
   const struct access *access = t->access;
   int64_t stride = access->shape.lane_stride;
   unsigned lanes = e->gang->lanes;

   LLVMValueRef first = ir_lane(ir, offsets, ir_int(ir, 32, 0));
   LLVMValueRef expected =
      ir_add(ir, ir_splat(ir, first, lanes), ir_steps(ir, ir_bits(first), lanes, stride));
   LLVMValueRef wrong = ir_icmp(ir, LLVMIntNE, offsets, expected);

   struct transfer_paths paths;
   paths_begin(e, &paths, ir_not(ir, ir_any(ir, t->mask ? ir_and(ir, wrong, t->mask) : wrong)));

   LLVMValueRef address = access_address(e, base, first);
   if (access->pattern == PATTERN_DENSE) {
      transfer_dense(e, t, address, stride);
   } else {
      address = address_or_sink(e, address, t->mask);
      for (unsigned c = 0; c < access->components; c++)
         t->data[c] = ir_splat(ir, load_component(e, access, address, c), lanes);
   }

   paths_else(e, &paths, t);
   transfer_scattered(e, t, base, offsets);
   paths_end(e, &paths, t);
}

static void
transfer_slice(struct emitter *e, struct transfer *t, unsigned slice)
{
   const struct access *access = t->access;
   struct shape shape = access->shape;

   if (shape.kind != SHAPE_VARYING && streaming_may_help(e, access)) {
      transfer_streaming(e, t, first_address(e, access, slice));
   } else if (shape.kind != SHAPE_VARYING && access->pattern == PATTERN_DENSE) {
      streaming_prefetch(e, access, first_address(e, access, slice));
      transfer_dense(e, t, first_address(e, access, slice), shape.lane_stride);
   } else if (shape.kind != SHAPE_VARYING && llabs(shape.lane_stride) < 1 << 24) {
      transfer_strided(e, t, first_address(e, access, slice), shape.lane_stride);
   } else {
      LLVMValueRef base = access_base(e, access, slice);
      LLVMValueRef offsets = value_vector(e, access->offset, slice);
      (access->needs_test ? transfer_guessed : transfer_scattered)(e, t, base, offsets);
   }
}

static void
transfer_vectors(struct emitter *e, const struct access *access)
{
   nir_intrinsic_instr *intr = access->intr;
   struct parts loaded[NIR_MAX_VEC_COMPONENTS] = {0};
   struct transfer t = {
      .access = access,
      .is_store = access->kind == ACCESS_STORE,
      .element = ir_int_type(&e->ir, access->element_bytes * 8),
   };

   for (unsigned s = 0; s < e->gang->slices; s++) {
      t.mask = active_lanes(e, s);
      for (unsigned c = 0; t.is_store && c < access->components; c++)
         t.data[c] = value_vector(e, nir_scalar_resolved(intr->src[0].ssa, c), s);

      transfer_slice(e, &t, s);
      for (unsigned c = 0; c < access->components; c++)
         loaded[c].part[s] = t.data[c];
   }

   for (unsigned c = 0; !t.is_store && c < access->components; c++)
      value_set(e, &intr->def, c, &loaded[c]);
}

void
emit_access(struct emitter *e, const struct access *access)
{
   nir_intrinsic_instr *intr = access->intr;
   bool is_load = access->kind == ACCESS_LOAD;
   enum shape_kind kind = is_load ? e->shapes->of_def[intr->def.index].kind : SHAPE_VARYING;

   if (kind != SHAPE_UNIFORM)
      gangs_enter(e);
   if (access->kind != ACCESS_MODIFY && access_is_volatile(access))
      LLVMBuildFence(e->ir.b, LLVMAtomicOrderingSequentiallyConsistent, true, "");

   if (access->space == SPACE_SCRATCH) {
      emit_scratch(e, access);
   } else if (access->kind == ACCESS_MODIFY) {
      emit_atomic(e, access);
   } else if (kind != SHAPE_VARYING) {
      load_scalars(e, access);
   } else if (!is_load && access->pattern == PATTERN_BROADCAST) {
      for (unsigned s = 0; s < e->gang->slices; s++)
         store_scalars(e, access, s);
   } else {
      transfer_vectors(e, access);
   }
}
