/* SPDX-License-Identifier: MIT */

/* A launch may be several grids to the driver, so whatever describes the whole of it comes from
 * struct hidden_args.
 */

#include "nir/builtins.h"
#include "nir/passes.h"
#include "nir/spirv_module.h"

nir_def *
kernel_load_input(nir_builder *b, unsigned offset, unsigned components, unsigned bits)
{
   nir_def *values[NIR_MAX_VEC_COMPONENTS];

   for (unsigned i = 0; i < components; i++) {
      values[i] = nir_load_kernel_input(b, 1, bits, nir_imm_int(b, offset + i * bits / 8),
                                        .range = ~0u, .align_mul = bits / 8);
   }
   return nir_vec(b, values, components);
}

static nir_def *
load_global_id(nir_builder *b)
{
   nir_def *id;

   if (b->shader->options->has_cs_global_id) {
      id = nir_load_global_invocation_id(b, 64);
   } else {
      /* No grid that we launch has 2^32 work-items along one axis. */
      nir_def *first = nir_imul(b, nir_load_workgroup_id(b), nir_load_workgroup_size(b));
      id = nir_u2u64(b, nir_iadd(b, first, nir_load_local_invocation_id(b)));
   }
   return nir_iadd(b, id, kernel_load_hidden(b, first_item, 3));
}

static nir_def *
load_global_linear_id(nir_builder *b)
{
   nir_def *id = nir_isub(b, load_global_id(b), kernel_load_hidden(b, global_offset, 3));
   nir_def *size = kernel_load_hidden(b, global_size, 3);
   nir_def *index = nir_channel(b, id, 2);

   for (int axis = 1; axis >= 0; axis--)
      index = nir_iadd(b, nir_imul(b, index, nir_channel(b, size, axis)), nir_channel(b, id, axis));
   return index;
}

static nir_def *
load_own_subgroup_size(nir_builder *b)
{
   nir_def *width = nir_load_subgroup_size(b);
   nir_def *before = nir_imul(b, nir_load_subgroup_id(b), width);

   return nir_umin(b, nir_isub(b, builtins_build_volume(b, nir_load_workgroup_size(b)), before),
                   width);
}

static nir_def *
load_enqueued_subgroups(nir_builder *b)
{
   nir_def *items = builtins_build_volume(b, kernel_load_hidden(b, enqueued_size, 3));
   nir_def *width = nir_load_subgroup_size(b);

   return nir_udiv(b, nir_iadd(b, items, nir_iadd_imm(b, width, -1)), width);
}

static bool
has_name(const nir_variable *var, const char *prefix)
{
   return var->name && strncmp(var->name, prefix, strlen(prefix)) == 0;
}

static nir_def *
load_system_value(nir_builder *b, const nir_variable *var)
{
   if (has_name(var, SPIRV_NAME_ENQUEUED_SIZE))
      return kernel_load_hidden(b, enqueued_size, 3);
   if (has_name(var, SPIRV_NAME_ENQUEUED_SUBGROUPS))
      return load_enqueued_subgroups(b);
   if (has_name(var, SPIRV_NAME_OWN_SUBGROUP_SIZE))
      return load_own_subgroup_size(b);

   switch (var->data.location) {
   case SYSTEM_VALUE_GLOBAL_INVOCATION_ID:
      return load_global_id(b);
   case SYSTEM_VALUE_GLOBAL_INVOCATION_INDEX:
      return load_global_linear_id(b);
   case SYSTEM_VALUE_BASE_GLOBAL_INVOCATION_ID:
      return kernel_load_hidden(b, global_offset, 3);
   case SYSTEM_VALUE_GLOBAL_GROUP_SIZE:
      return kernel_load_hidden(b, global_size, 3);
   case SYSTEM_VALUE_NUM_WORKGROUPS:
      return kernel_load_hidden(b, num_groups, 3);
   case SYSTEM_VALUE_WORKGROUP_ID:
      return nir_iadd(b, nir_u2u64(b, nir_load_workgroup_id(b)),
                      kernel_load_hidden(b, first_group, 3));
   case SYSTEM_VALUE_WORK_DIM:
      return kernel_load_hidden(b, work_dim, 1);
   default:
      return NULL;
   }
}

static nir_def *
lower_load(nir_builder *b, nir_intrinsic_instr *load)
{
   nir_deref_instr *deref = nir_src_as_deref(load->src[0]);
   const nir_variable *var = nir_deref_instr_get_variable(deref);
   if (!var || var->data.mode != nir_var_system_value)
      return NULL;

   nir_def *value = load_system_value(b, var);
   if (!value)
      return NULL;

   if (deref->deref_type == nir_deref_type_array)
      value = nir_vector_extract(b, value, deref->arr.index.ssa);
   return nir_u2uN(b, value, load->def.bit_size);
}

static nir_def *
lower_image_query(nir_builder *b, nir_intrinsic_instr *query, const struct arg_info *args)
{
   const nir_variable *image = nir_intrinsic_get_var(query, 0);
   if (!image)
      return NULL;

   const unsigned field = query->intrinsic == nir_intrinsic_image_deref_format
                             ? offsetof(struct image_arg, data_type)
                             : offsetof(struct image_arg, channel_order);
   nir_def *value = kernel_load_input(b, args[image->data.location].offset + field, 1, 32);
   return nir_u2uN(b, value, query->def.bit_size);
}

static nir_def *
lower_variable(nir_builder *b, nir_deref_instr *deref)
{
   if (deref->deref_type != nir_deref_type_var || !has_name(deref->var, SPIRV_NAME_PROGRAM_DATA))
      return NULL;

   const unsigned offset = strtoul(deref->var->name + strlen(SPIRV_NAME_PROGRAM_DATA), NULL, 10);
   nir_def *address = nir_iadd_imm(b, kernel_load_hidden(b, program_data, 1), offset);
   return &nir_build_deref_cast(b, address, deref->modes, deref->type, 0)->def;
}

static bool
lower_instruction(nir_builder *b, nir_instr *instr, void *args)
{
   nir_def *value = NULL;

   b->cursor = nir_before_instr(instr);
   if (instr->type == nir_instr_type_deref) {
      value = lower_variable(b, nir_instr_as_deref(instr));
   } else if (instr->type == nir_instr_type_intrinsic) {
      nir_intrinsic_instr *intrinsic = nir_instr_as_intrinsic(instr);
      if (intrinsic->intrinsic == nir_intrinsic_load_deref)
         value = lower_load(b, intrinsic);
      else if (intrinsic->intrinsic == nir_intrinsic_image_deref_format ||
               intrinsic->intrinsic == nir_intrinsic_image_deref_order)
         value = lower_image_query(b, intrinsic, args);
   }

   if (value)
      nir_def_replace(nir_instr_def(instr), value);
   return value;
}

bool
kernel_lower_hidden_args(nir_shader *nir, const struct arg_info *args)
{
   return nir_shader_instructions_pass(nir, lower_instruction, nir_metadata_control_flow,
                                       (void *)args);
}

static nir_def *
load_from_ubo(nir_builder *b, unsigned count, unsigned bit_size, nir_def *offset,
              unsigned alignment)
{
   if (8 * alignment >= bit_size) {
      return nir_load_ubo(b, count, bit_size, nir_imm_int(b, 0), offset,
                          .access = ACCESS_CAN_REORDER | ACCESS_NON_WRITEABLE,
                          .align_mul = MIN2(alignment, 16), .range = ~0u);
   }

   /* A member of a packed struct. Some drivers would round its offset down. */
   nir_def *pieces[NIR_MAX_VEC_COMPONENTS * sizeof(uint64_t)];
   const unsigned num_pieces = count * bit_size / (8 * alignment);
   for (unsigned i = 0; i < num_pieces; i++) {
      nir_def *at = nir_iadd_imm(b, offset, (uint64_t)i * alignment);
      pieces[i] = load_from_ubo(b, 1, 8 * alignment, at, alignment);
   }
   return nir_extract_bits(b, pieces, num_pieces, 0, count, bit_size);
}

static bool
lower_constant(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   if (load->intrinsic != nir_intrinsic_load_constant)
      return false;

   /* Out of range it is undefined, but must not fault. */
   b->cursor = nir_before_instr(&load->instr);
   const unsigned size = load->def.num_components * load->def.bit_size / 8;
   const unsigned last = ROUND_DOWN_TO(nir_intrinsic_range(load) - size, nir_intrinsic_align(load));
   nir_def *offset =
      nir_iadd_imm(b, nir_umin_imm(b, load->src[0].ssa, last), nir_intrinsic_base(load));
   nir_def *address = nir_iadd(b, kernel_load_hidden(b, constants, 1), nir_u2u64(b, offset));

   nir_def_replace(&load->def,
                   nir_build_load_global_constant(b, load->def.num_components, load->def.bit_size,
                                                  address, .align_mul = nir_intrinsic_align(load)));
   return true;
}

static bool
lower_input(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   nir_def *offset;
   unsigned alignment = sizeof(uint64_t);

   b->cursor = nir_before_instr(&load->instr);
   if (load->intrinsic == nir_intrinsic_load_kernel_input) {
      offset = nir_iadd_imm(b, load->src[0].ssa, nir_intrinsic_base(load));
      alignment = nir_intrinsic_align(load);

      /* With LLVM 19's translator, a packed member may claim more alignment than it has. */
      if (nir_src_is_const(load->src[0])) {
         const unsigned place = nir_src_as_uint(load->src[0]) + nir_intrinsic_base(load);
         alignment = nir_combined_align(alignment, place % alignment);
      }
   } else if (load->intrinsic == nir_intrinsic_load_constant_base_ptr) {
      offset = nir_imm_int(b, offsetof(struct hidden_args, constants));
   } else {
      return false;
   }

   nir_def_replace(&load->def, load_from_ubo(b, load->def.num_components, load->def.bit_size,
                                             offset, alignment));
   return true;
}

bool
kernel_lower_input(nir_shader *nir, unsigned input_size)
{
   const struct glsl_type *type = glsl_array_type(glsl_uint8_t_type(), input_size, 1);

   nir_variable_create(nir, nir_var_mem_ubo, type, "input")->data.explicit_binding = true;
   nir->num_uniforms = input_size;
   nir->info.num_ubos = 1;
   nir->info.first_ubo_is_default_ubo = true;

   nir_shader_intrinsics_pass(nir, lower_constant, nir_metadata_control_flow, NULL);
   nir_shader_intrinsics_pass(nir, lower_input, nir_metadata_control_flow, NULL);
   return true;
}
