/* SPDX-License-Identifier: MIT */

/* Finds for each pointer the set of objects that it may point into, by following it through
 * derefs, selects and phis. One that comes from memory or from an integer may point anywhere.
 */

#include <CL/cl.h>

#include "nir/passes.h"

/* The low bits stand for the first arguments. */
#define TRACED_ARGS         61
#define ORIGIN_OTHER_GLOBAL BITFIELD64_BIT(61)
#define ORIGIN_LOCAL        BITFIELD64_BIT(62)
#define ORIGIN_PRIVATE      BITFIELD64_BIT(63)
#define ORIGIN_GLOBAL       BITFIELD64_MASK(62)
#define ORIGIN_ANY          UINT64_MAX

struct tracer {
   const struct arg_info *args;
   uint64_t *origins; /* by SSA index */
   uint64_t written, restricted;
};

static uint64_t
arg_origin(unsigned index)
{
   return index < TRACED_ARGS ? BITFIELD64_BIT(index) : ORIGIN_OTHER_GLOBAL;
}

static uint64_t
origins_of_modes(nir_variable_mode modes)
{
   return (modes & (nir_var_mem_global | nir_var_mem_constant) ? ORIGIN_GLOBAL : 0) |
          (modes & nir_var_mem_shared ? ORIGIN_LOCAL : 0) |
          (modes & (nir_var_function_temp | nir_var_shader_temp) ? ORIGIN_PRIVATE : 0);
}

static uint64_t
trace_deref(const struct tracer *tracer, const nir_deref_instr *deref)
{
   const uint64_t possible = origins_of_modes(deref->modes);

   if (deref->deref_type == nir_deref_type_var)
      return possible & (ORIGIN_OTHER_GLOBAL | ORIGIN_LOCAL | ORIGIN_PRIVATE);
   return possible & tracer->origins[deref->parent.ssa->index];
}

static uint64_t
trace_intrinsic(const struct tracer *tracer, nir_intrinsic_instr *load)
{
   if (load->intrinsic != nir_intrinsic_load_deref)
      return ORIGIN_ANY;

   const nir_deref_instr *deref = nir_src_as_deref(load->src[0]);
   if (deref->deref_type != nir_deref_type_var || deref->modes != nir_var_uniform)
      return ORIGIN_ANY;

   const unsigned index = deref->var->data.location;
   switch (tracer->args[index].kind) {
   case ARG_GLOBAL:
   case ARG_CONSTANT:
      return arg_origin(index);
   case ARG_LOCAL:
      return ORIGIN_LOCAL;
   default:
      return ORIGIN_ANY;
   }
}

static uint64_t
trace_instruction(const struct tracer *tracer, nir_instr *instr)
{
   uint64_t origins = 0;

   switch (instr->type) {
   case nir_instr_type_deref:
      return trace_deref(tracer, nir_instr_as_deref(instr));
   case nir_instr_type_intrinsic:
      return trace_intrinsic(tracer, nir_instr_as_intrinsic(instr));
   case nir_instr_type_phi:
      nir_foreach_phi_src (source, nir_instr_as_phi(instr))
         origins |= tracer->origins[source->src.ssa->index];
      return origins;
   case nir_instr_type_alu: {
      const nir_alu_instr *alu = nir_instr_as_alu(instr);
      if (alu->op == nir_op_mov)
         return tracer->origins[alu->src[0].src.ssa->index];
      if (alu->op != nir_op_bcsel)
         return ORIGIN_ANY;
      return tracer->origins[alu->src[1].src.ssa->index] |
             tracer->origins[alu->src[2].src.ssa->index];
   }
   case nir_instr_type_load_const: {
      const nir_load_const_instr *constant = nir_instr_as_load_const(instr);
      const bool is_null = constant->def.num_components == 1 && !constant->value[0].u64;
      return is_null ? 0 : ORIGIN_ANY;
   }
   case nir_instr_type_undef:
      return 0;
   default:
      return ORIGIN_ANY;
   }
}

static void
trace(struct tracer *tracer, nir_function_impl *impl)
{
   for (bool changed = true; changed;) {
      changed = false;
      nir_foreach_block (block, impl) {
         nir_foreach_instr (instr, block) {
            const nir_def *def = nir_instr_def(instr);
            if (!def)
               continue;

            const uint64_t origins = trace_instruction(tracer, instr);
            changed |= origins != tracer->origins[def->index];
            tracer->origins[def->index] = origins;
         }
      }
   }
}

static void
narrow_modes(const struct tracer *tracer, nir_deref_instr *deref)
{
   const uint64_t origins = tracer->origins[deref->def.index];
   const nir_variable_mode modes =
      deref->modes & ((origins & ORIGIN_GLOBAL ? nir_var_mem_global : 0) |
                      (origins & ORIGIN_LOCAL ? nir_var_mem_shared : 0) |
                      (origins & ORIGIN_PRIVATE ? nir_var_function_temp : 0));

   if (modes && util_bitcount(deref->modes) > 1)
      deref->modes = modes;
}

static void
note_writes(struct tracer *tracer, const nir_intrinsic_instr *intrinsic)
{
   switch (intrinsic->intrinsic) {
   case nir_intrinsic_store_deref:
   case nir_intrinsic_copy_deref:
   case nir_intrinsic_memcpy_deref:
   case nir_intrinsic_deref_atomic:
   case nir_intrinsic_deref_atomic_swap:
      tracer->written |= tracer->origins[intrinsic->src[0].ssa->index] & ORIGIN_GLOBAL;
      break;
   case nir_intrinsic_store_global:
   case nir_intrinsic_global_atomic:
   case nir_intrinsic_global_atomic_swap:
      tracer->written = ORIGIN_GLOBAL;
      break;
   default:
      break;
   }
}

static bool
flag_load(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   const struct tracer *tracer = data;
   if (load->intrinsic != nir_intrinsic_load_deref)
      return false;

   const uint64_t origins = tracer->origins[load->src[0].ssa->index];
   const enum gl_access_qualifier access = nir_intrinsic_access(load);
   if (!origins || (origins & ~tracer->restricted) || (origins & tracer->written) ||
       (access & (ACCESS_VOLATILE | ACCESS_COHERENT)))
      return false;

   nir_intrinsic_set_access(load,
                            access | ACCESS_RESTRICT | ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER);
   return true;
}

bool
kernel_trace_pointers(nir_shader *nir, const struct arg_info *args, unsigned num_args,
                      uint8_t *arg_uses)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_index_ssa_defs(impl);

   struct tracer tracer = {args, rzalloc_array(NULL, uint64_t, impl->ssa_alloc)};
   trace(&tracer, impl);

   bool follows_pointers = false;
   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (instr->type == nir_instr_type_deref) {
            nir_deref_instr *deref = nir_instr_as_deref(instr);
            narrow_modes(&tracer, deref);
            follows_pointers |= (tracer.origins[deref->def.index] & ORIGIN_GLOBAL) == ORIGIN_GLOBAL;
         } else if (instr->type == nir_instr_type_intrinsic) {
            note_writes(&tracer, nir_instr_as_intrinsic(instr));
         }
      }
   }

   for (unsigned i = 0; i < num_args; i++) {
      if (i < TRACED_ARGS && (args[i].type_qualifier & CL_KERNEL_ARG_TYPE_RESTRICT))
         tracer.restricted |= arg_origin(i);
      const bool written = args[i].kind != ARG_CONSTANT && (tracer.written & arg_origin(i));
      arg_uses[i] = written ? ARG_WRITTEN : ARG_READ;
   }

   nir_shader_intrinsics_pass(nir, flag_load, nir_metadata_all, &tracer);
   ralloc_free(tracer.origins);
   return follows_pointers;
}
