/* SPDX-License-Identifier: MIT */

/* The simd_function round a kernel, and the instructions that need no file of their own. */

#include "emit.h"

#include "lower.h"

enum {
   PARAM_LAUNCH,
   PARAM_WORKSPACE,
   PARAM_SHARED,
   PARAM_X_BEGIN,
   PARAM_X_END,
   PARAM_Y,
   PARAM_Z
};

static LLVMValueRef
launch_word(struct emitter *e, size_t array, unsigned index)
{
   struct ir *ir = &e->ir;
   return ir_load(ir, ir_int_type(ir, 32),
                  ir_offset_imm(ir, e->launch, (int64_t)(array + index * sizeof(uint32_t))));
}

static LLVMValueRef
block_size(struct emitter *e, unsigned axis)
{
   unsigned known = e->gang->key.block[axis];
   return known ? ir_int(&e->ir, 32, known)
                : launch_word(e, offsetof(struct simd_launch, block), axis);
}

static LLVMValueRef
launch_items(struct emitter *e, unsigned num_axes)
{
   struct ir *ir = &e->ir;
   LLVMValueRef items = ir_int(ir, 64, 1);

   for (unsigned axis = 0; axis < num_axes; axis++) {
      LLVMValueRef groups = launch_word(e, offsetof(struct simd_launch, grid), axis);
      items = ir_mul(ir, items, ir_resize(ir, groups, 64, false));
      items = ir_mul(ir, items, ir_resize(ir, block_size(e, axis), 64, false));
   }
   return items;
}

static LLVMValueRef
address_of(struct emitter *e, LLVMValueRef pointer)
{
   return LLVMBuildPtrToInt(e->ir.b, pointer, ir_int_type(&e->ir, 64), "");
}

static LLVMValueRef
system_value(struct emitter *e, nir_intrinsic_op op, unsigned component, unsigned part)
{
   struct ir *ir = &e->ir;

   switch (op) {
   case nir_intrinsic_load_local_invocation_index:
      gangs_enter(e);
      return ir_add(ir, e->gang_loop.counter, ir_int(ir, 32, (uint64_t)part * e->gang->lanes));
   case nir_intrinsic_load_subgroup_invocation:
      return ir_int(ir, 32, 0);
   case nir_intrinsic_load_local_invocation_id:
      return e->local_id[component];
   case nir_intrinsic_load_workgroup_id:
      return e->group_id[component];
   case nir_intrinsic_load_workgroup_size:
      return block_size(e, component);
   case nir_intrinsic_load_num_workgroups:
      return launch_word(e, offsetof(struct simd_launch, grid), component);
   case nir_intrinsic_load_shared_base_ptr:
      return address_of(e, e->shared);
   case nir_intrinsic_load_constant_base_ptr:
      return address_of(e, e->constants);
   case nir_intrinsic_load_scratch_base_ptr:
      return address_of(e, ir_offset_imm(ir, e->workspace, (int64_t)e->scratch_offset));
   default:
      return NULL;
   }
}

LLVMValueRef
emit_pure(struct emitter *e, nir_instr *instr, unsigned part)
{
   if (instr->type == nir_instr_type_alu)
      return emit_alu(e, nir_instr_as_alu(instr), part);
   return system_value(e, nir_instr_as_intrinsic(instr)->intrinsic, 0, part);
}

static void
emit_barrier(struct emitter *e, nir_intrinsic_instr *intr)
{
   /* Acquiring or releasing alone costs nothing on x86. */
   const bool is_full =
      (nir_intrinsic_memory_semantics(intr) & NIR_MEMORY_ACQ_REL) == NIR_MEMORY_ACQ_REL;
   if (is_device_fence(&intr->instr))
      LLVMBuildFence(
         e->ir.b,
         is_full ? LLVMAtomicOrderingSequentiallyConsistent : LLVMAtomicOrderingAcquireRelease,
         false, "");

   if (e->gang->takes_turns && is_group_barrier(&intr->instr))
      gangs_leave(e);
}

static void
set_unsupported(struct emitter *e, nir_instr *instr, const char *name)
{
   nir_def *def = nir_instr_def(instr);
   e->unsupported = name;

   for (unsigned c = 0; def && c < def->num_components; c++) {
      struct parts parts;
      for (unsigned i = 0; i < MAX_SLICES; i++)
         parts.part[i] = LLVMGetUndef(value_type(e, def));
      value_set(e, def, c, &parts);
   }
}

static bool
emit_system_value(struct emitter *e, nir_intrinsic_instr *intr)
{
   if (!nir_intrinsic_infos[intr->intrinsic].has_dest)
      return false;

   for (unsigned c = 0; c < intr->def.num_components; c++) {
      LLVMValueRef value = system_value(e, intr->intrinsic, c, 0);
      if (!value)
         return false;
      value_set(e, &intr->def, c,
                &(struct parts){{ir_resize(&e->ir, value, intr->def.bit_size, false)}});
   }
   return true;
}

static void
emit_intrinsic(struct emitter *e, nir_intrinsic_instr *intr)
{
   struct access access;

   if (access_init(&access, e->shapes, &intr->instr))
      emit_access(e, &access);
   else if (intr->intrinsic == nir_intrinsic_barrier)
      emit_barrier(e, intr);
   else if (!emit_system_value(e, intr) && !emit_subgroup(e, intr))
      set_unsupported(e, &intr->instr, nir_intrinsic_infos[intr->intrinsic].name);
}

void
emit_instr(struct emitter *e, nir_instr *instr)
{
   if (instr->type == nir_instr_type_intrinsic) {
      emit_intrinsic(e, nir_instr_as_intrinsic(instr));
   } else if (instr->type == nir_instr_type_alu) {
      nir_alu_instr *alu = nir_instr_as_alu(instr);
      const struct bundle *bundle = e->bundles->of_def[alu->def.index];
      if (bundle && bundle->last == instr)
         emit_bundle(e, bundle);
      if (bundle || nir_op_is_vec_or_mov(alu->op))
         return;

      struct parts parts = {0};
      for (unsigned i = 0; i < shape_num_parts(e->shapes->of_def[alu->def.index], e->gang); i++)
         parts.part[i] = emit_alu(e, alu, i);
      value_set(e, &alu->def, 0, &parts);
   } else if (instr->type != nir_instr_type_load_const && instr->type != nir_instr_type_undef) {
      set_unsupported(e, instr, "a call, a texture or a variable");
   }
}

static void
add_attribute(struct ir *ir, LLVMAttributeIndex index, const char *name)
{
   unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
   LLVMAddAttributeAtIndex(ir->function, index, LLVMCreateEnumAttribute(ir->context, kind, 0));
}

static void
begin_function(struct emitter *e)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef word = ir_int_type(ir, 32);
   LLVMTypeRef params[] = {ir->ptr, ir->ptr, ir->ptr, word, word, word, word};
   LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(ir->context), params, ARRAY_SIZE(params), false);

   ir->function = LLVMAddFunction(ir->module, ENTRY_POINT, type);
   add_attribute(ir, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, "nounwind");
   for (unsigned i = PARAM_LAUNCH; i <= PARAM_SHARED; i++)
      add_attribute(ir, i + 1, "noalias");

   LLVMPositionBuilderAtEnd(ir->entry, ir_block(ir));
   LLVMBasicBlockRef start = ir_block(ir);
   LLVMPositionBuilderBefore(ir->entry, LLVMBuildBr(ir->entry, start));
   LLVMPositionBuilderAtEnd(ir->b, start);

   e->launch = LLVMGetParam(ir->function, PARAM_LAUNCH);
   e->workspace = LLVMGetParam(ir->function, PARAM_WORKSPACE);
   e->shared = LLVMGetParam(ir->function, PARAM_SHARED);
   e->group_id[1] = LLVMGetParam(ir->function, PARAM_Y);
   e->group_id[2] = LLVMGetParam(ir->function, PARAM_Z);
}

static void
add_constants(struct emitter *e)
{
   const char *bytes = e->nir->constant_data ? e->nir->constant_data : "";
   LLVMValueRef data =
      LLVMConstStringInContext(e->ir.context, bytes, e->nir->constant_data_size, true);

   e->constants = LLVMAddGlobal(e->ir.module, LLVMTypeOf(data), "constants");
   LLVMSetInitializer(e->constants, data);
   LLVMSetGlobalConstant(e->constants, true);
   LLVMSetLinkage(e->constants, LLVMPrivateLinkage);
   LLVMSetAlignment(e->constants, SIMD_ALIGNMENT);
}

static void
reserve_scratch(struct emitter *e)
{
   const struct gang *gang = e->gang;
   uint64_t size = (uint64_t)e->nir->scratch_size * gang_width(gang);

   /* See simd_lower_scratch(). */
   if (simd_uses_intrinsic(e->nir, nir_intrinsic_load_scratch_base_ptr) && !gang->takes_turns &&
       !gang_is_solo(gang))
      size = (uint64_t)e->nir->scratch_size * SIMD_MAX_GANG;

   e->scratch_offset = gangs_reserve(e, size);
}

static void
emit_merged_groups(struct emitter *e, LLVMValueRef x_begin, LLVMValueRef x_end)
{
   struct ir *ir = &e->ir;
   LLVMValueRef zero = ir_int(ir, 32, 0);
   LLVMValueRef height = block_size(e, 1), depth = block_size(e, 2);

   e->group_id[0] = x_begin;
   e->num_items = ir_mul(ir, ir_sub(ir, x_end, x_begin), block_size(e, 0));

   struct ir_loop z = ir_begin_loop(ir, zero), y = ir_begin_loop(ir, zero);
   e->local_id[0] = zero;
   e->local_id[1] = y.counter;
   e->local_id[2] = z.counter;

   emit_body(e, nir_shader_get_entrypoint(e->nir));
   ir_end_loop(ir, &y, 1, height);
   ir_end_loop(ir, &z, 1, depth);
}

static void
emit_groups(struct emitter *e, LLVMValueRef x_begin, LLVMValueRef x_end)
{
   struct ir *ir = &e->ir;
   LLVMValueRef pitch = e->gang->row_pitch ? ir_int(ir, 32, e->gang->row_pitch) : block_size(e, 0);
   e->num_items = ir_mul(ir, ir_mul(ir, pitch, block_size(e, 1)), block_size(e, 2));

   struct ir_loop x = ir_begin_loop(ir, x_begin);
   e->group_id[0] = x.counter;

   emit_body(e, nir_shader_get_entrypoint(e->nir));
   ir_end_loop(ir, &x, 1, x_end);
}

struct emitted
emit_kernel(LLVMModuleRef module, nir_shader *nir, const struct gang *gang)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct shapes *shapes = shapes_analyze(impl, gang);
   LLVMContextRef context = LLVMGetModuleContext(module);

   struct emitter e = {
      .ir.context = context,
      .ir.module = module,
      .ir.b = LLVMCreateBuilderInContext(context),
      .ir.entry = LLVMCreateBuilderInContext(context),
      .ir.ptr = LLVMPointerTypeInContext(context, 0),
      .nir = nir,
      .gang = gang,
      .shapes = shapes,
      .origins = origins_analyze(impl, shapes),
      .stretches = stretches_analyze(impl, shapes),
      .defs = rzalloc_array(shapes, struct def, impl->ssa_alloc),
      .records = _mesa_pointer_hash_table_create(shapes),
      .workspace_size = SINK_SIZE,
   };

   e.bundles = bundles_analyze(impl, shapes, e.stretches);

   begin_function(&e);
   add_constants(&e);
   reserve_scratch(&e);

   LLVMValueRef x_begin = LLVMGetParam(e.ir.function, PARAM_X_BEGIN);
   LLVMValueRef x_end = LLVMGetParam(e.ir.function, PARAM_X_END);
   tally_init(&e, x_begin, x_end);
   streaming_init(&e, launch_items(&e, 3), launch_items(&e, 1));
   (gang->merges_groups ? emit_merged_groups : emit_groups)(&e, x_begin, x_end);
   streaming_finish(&e);
   LLVMBuildRetVoid(e.ir.b);

   LLVMDisposeBuilder(e.ir.b);
   LLVMDisposeBuilder(e.ir.entry);
   ralloc_free(shapes);
   return (struct emitted){e.workspace_size, e.num_gathers, e.tally, e.unsupported};
}
