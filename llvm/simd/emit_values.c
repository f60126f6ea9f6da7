/* SPDX-License-Identifier: MIT */

/* Where values live, and their conversion between scalars and vectors. */

#include "emit.h"
#include "util/compat.h"

/* Booleans are stored as bits, or as a byte. */
static LLVMTypeRef
stored_type(struct emitter *e, LLVMTypeRef type)
{
   LLVMValueRef sample = LLVMGetUndef(type);
   return ir_bits(sample) == 1 ? ir_int_type(&e->ir, MAX2(ir_length(sample), 8)) : type;
}

static unsigned
stored_size(struct emitter *e, LLVMTypeRef type)
{
   LLVMValueRef sample = LLVMGetUndef(stored_type(e, type));
   return MAX2(ir_length(sample), 1) * ir_bits(sample) / 8;
}

void
variable_init(struct emitter *e, struct variable *var, LLVMTypeRef type, unsigned num_parts,
              bool per_gang)
{
   *var = (struct variable){.type = type, .num_parts = num_parts, .per_gang = per_gang};

   if (per_gang)
      var->offset = gangs_reserve(e, (uint64_t)num_parts * stored_size(e, type));
   for (unsigned i = 0; !per_gang && i < num_parts; i++)
      var->allocas.part[i] = ir_alloca(&e->ir, type);
}

static LLVMValueRef
workspace_address(struct emitter *e, const struct variable *var, unsigned part)
{
   uint64_t size = stored_size(e, var->type);
   return gangs_own_part(e, var->offset + part * size, var->num_parts * size);
}

LLVMValueRef
variable_read(struct emitter *e, const struct variable *var, unsigned part)
{
   struct ir *ir = &e->ir;
   if (!var->per_gang)
      return ir_read(ir, var->allocas.part[part]);

   LLVMValueRef value = ir_load(ir, stored_type(e, var->type), workspace_address(e, var, part));
   if (LLVMTypeOf(value) == var->type)
      return value;

   unsigned bits = MAX2(ir_length(LLVMGetUndef(var->type)), 1);
   return LLVMBuildBitCast(ir->b, ir_resize(ir, value, bits, false), var->type, "");
}

void
variable_write(struct emitter *e, const struct variable *var, unsigned part, LLVMValueRef value)
{
   struct ir *ir = &e->ir;
   if (!var->per_gang) {
      ir_write(ir, var->allocas.part[part], value);
      return;
   }

   LLVMValueRef address = workspace_address(e, var, part);
   if (ir_bits(value) == 1) {
      value = ir_length(value) ? ir_mask_bits(ir, value) : value;
      value = LLVMBuildIntCast2(ir->b, value, stored_type(e, var->type), false, "");
   }
   ir_store(ir, address, value);
}

LLVMTypeRef
value_type(struct emitter *e, const nir_def *def)
{
   LLVMTypeRef element = ir_int_type(&e->ir, def->bit_size);
   return e->shapes->of_def[def->index].kind == SHAPE_VARYING
             ? LLVMVectorType(element, e->gang->lanes)
             : element;
}

void
value_set(struct emitter *e, nir_def *def, unsigned component, const struct parts *parts)
{
   struct def *state = &e->defs[def->index];
   enum def_storage storage = e->stretches->storage[def->index];

   if (!state->values)
      state->values = rzalloc_array(e->defs, struct parts, def->num_components);
   state->values[component] = *parts;

   if (storage != STORAGE_LOCAL && storage != STORAGE_PER_GANG)
      return;

   if (!state->homes)
      state->homes = rzalloc_array(e->defs, struct variable, def->num_components);

   struct variable *home = &state->homes[component];
   if (!home->type)
      variable_init(e, home, value_type(e, def),
                    shape_num_parts(e->shapes->of_def[def->index], e->gang),
                    storage == STORAGE_PER_GANG);
   for (unsigned i = 0; i < home->num_parts; i++)
      variable_write(e, home, i, parts->part[i]);
}

static LLVMValueRef
value_part(struct emitter *e, nir_scalar value, unsigned part)
{
   nir_instr *instr = nir_def_instr(value.def);
   if (instr->type == nir_instr_type_load_const)
      return ir_int(&e->ir, value.def->bit_size, nir_scalar_as_uint(value));
   if (instr->type == nir_instr_type_undef)
      return ir_int(&e->ir, value.def->bit_size, 0);

   const struct def *state = &e->defs[value.def->index];
   if (e->stretches->storage[value.def->index] == STORAGE_RECOMPUTED ||
       (e->recomputing && shape_of(e->shapes, value).kind != SHAPE_UNIFORM)) {
      e->recomputing++;
      LLVMValueRef result = emit_pure(e, instr, part);
      e->recomputing--;
      return result;
   }

   if (state->homes)
      return variable_read(e, &state->homes[value.comp], part);
   return state->values[value.comp].part[part];
}

LLVMValueRef
value_scalar(struct emitter *e, nir_scalar value, unsigned slice)
{
   struct shape shape = shape_of(e->shapes, value);
   assert(shape.kind != SHAPE_VARYING);

   if (shape.kind == SHAPE_AFFINE)
      gangs_enter(e);
   if (!shape.slices_in_step)
      return value_part(e, value, slice);

   LLVMValueRef first = value_part(e, value, 0);
   uint64_t distance = slice * (uint64_t)shape.slice_stride;
   return distance ? ir_add(&e->ir, first, ir_const(&e->ir, first, distance)) : first;
}

LLVMValueRef
value_vector(struct emitter *e, nir_scalar value, unsigned slice)
{
   struct ir *ir = &e->ir;
   struct shape shape = shape_of(e->shapes, value);

   gangs_enter(e);
   if (shape.kind == SHAPE_VARYING)
      return value_part(e, value, slice);

   /* Slices that are in step share one broadcast. */
   LLVMValueRef first = value_scalar(e, value, shape.slices_in_step ? 0 : slice);
   LLVMValueRef vector = ir_splat(ir, first, e->gang->lanes);
   uint64_t distance = slice * (uint64_t)shape.slice_stride;
   if (!shape.lane_stride && !distance)
      return vector;

   LLVMValueRef steps = ir_steps(ir, value.def->bit_size, e->gang->lanes, shape.lane_stride);
   return ir_add(ir, vector, ir_add(ir, steps, ir_const(ir, steps, distance)));
}

LLVMValueRef
value_as(struct emitter *e, nir_scalar value, unsigned slice, struct shape shape)
{
   return shape.kind == SHAPE_VARYING ? value_vector(e, value, slice)
                                      : value_scalar(e, value, slice);
}
