/* SPDX-License-Identifier: MIT */

#include "compiler/nir/nir_serialize.h"

#include "nir/builtins.h"
#include "nir/passes.h"
#include "nir/spirv_module.h"
#include "util/argument_load.h"
#include "util/compat.h"

/* Drivers pick from a smaller one with selects. */
#define MAX_PRIVATE_TABLE_SIZE 16

/* Each choice between generic pointers that is split doubles the accesses through them. */
#define MAX_SPLIT_CHOICES 2

struct lowering {
   struct spirv_module *module;
   const struct lower_target *target;
   nir_shader *nir;

   struct kernel_info kernel;
   const struct arg_info *args;
   uint8_t *arg_uses;

   struct kernel_needs needs;
   struct bytes constants;
};

static bool
is_data(nir_variable *var, void *unused)
{
   return !glsl_type_is_image(var->type) && !glsl_type_is_texture(var->type) &&
          !glsl_type_is_sampler(var->type);
}

/* Images and samplers stay, since their bindings are counted in the order of the arguments. */
static void
remove_dead_data(nir_shader *nir)
{
   const nir_remove_dead_variables_options options = {.can_remove_var = is_data};

   NIR_PASS(_, nir, nir_remove_dead_variables,
            nir_var_uniform | nir_var_mem_constant | nir_var_mem_generic, &options);
}

static void
lower_system_values(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;

   NIR_PASS(_, nir, nir_opt_deref);
   NIR_PASS(_, nir, nir_split_var_copies);
   NIR_PASS(_, nir, nir_lower_vars_to_ssa);
   NIR_PASS(_, nir, nir_opt_copy_prop);
   NIR_PASS(_, nir, nir_opt_deref);
   NIR_PASS(_, nir, kernel_lower_hidden_args, lowering->args);
   NIR_PASS(_, nir, nir_opt_dce);
   NIR_PASS(_, nir, nir_lower_system_values);
   NIR_PASS(_, nir, nir_lower_compute_system_values, NULL);
   NIR_PASS(_, nir, builtins_lower_subgroups, lowering->target->subgroup_size);
}

static bool
uses_chosen_image(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_deref)
      return false;

   const nir_deref_instr *deref = nir_instr_as_deref(instr);
   return deref->deref_type != nir_deref_type_var &&
          (glsl_type_is_image(deref->type) || glsl_type_is_texture(deref->type) ||
           glsl_type_is_sampler(deref->type));
}

static bool
lower_images(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;
   struct kernel_needs *needs = &lowering->needs;

   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      nir_foreach_instr (instr, block) {
         if (uses_chosen_image(instr)) {
            return spirv_fail(lowering->module, "kernel '%s' picks an image or sampler at run time",
                              nir->info.name);
         }
      }
   }

   NIR_PASS(_, nir, kernel_lower_hidden_args, lowering->args);
   NIR_PASS(_, nir, nir_dedup_inline_samplers);
   nir_foreach_uniform_variable (var, nir) {
      if (!glsl_type_is_sampler(var->type) || !var->data.sampler.is_inline_sampler)
         continue;

      var->data.location = (int)(lowering->kernel.num_args + needs->num_inline_samplers);
      needs->inline_samplers[needs->num_inline_samplers++] = (struct inline_sampler){
         .addressing = var->data.sampler.addressing_mode,
         .filter = var->data.sampler.filter_mode,
         .normalized = var->data.sampler.normalized_coordinates,
      };
   }

   NIR_PASS(_, nir, nir_lower_readonly_images_to_tex, true);
   NIR_PASS(_, nir, nir_lower_cl_images, !lowering->target->images_as_deref,
            !lowering->target->samplers_as_deref);
   if (lowering->target->normalizes_volumes)
      NIR_PASS(_, nir, kernel_normalize_coords, &needs->normalized_samplers);
   return true;
}

/* In floating point, because NIR's sizes wrap at 32 bits. */
static double
type_size(const struct glsl_type *type)
{
   if (glsl_type_is_array(type))
      return glsl_get_length(type) * type_size(glsl_get_array_element(type));
   if (!glsl_type_is_struct(type))
      return glsl_get_cl_size(type);

   double size = 0;
   for (unsigned i = 0; i < glsl_get_length(type); i++)
      size += type_size(glsl_get_struct_field(type, i));
   return size;
}

static bool
check_size(struct lowering *lowering, struct exec_list *variables, nir_variable_mode mode,
           const char *space, unsigned limit)
{
   double size = 0;

   nir_foreach_variable_in_list (var, variables) {
      if (var->data.mode == mode && is_data(var, NULL))
         size += type_size(var->type);
   }
   return size <= limit ||
          spirv_fail(lowering->module, "kernel '%s' needs more than %u MiB of %s memory",
                     lowering->nir->info.name, limit >> 20, space);
}

static bool
check_sizes(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;
   struct exec_list *locals = &nir_shader_get_entrypoint(nir)->locals;

   remove_dead_data(nir);
   return check_size(lowering, locals, nir_var_function_temp, "private", MAX_PRIVATE_SIZE) &&
          check_size(lowering, &nir->variables, nir_var_mem_shared, "local", MAX_LOCAL_SIZE) &&
          check_size(lowering, &nir->variables, nir_var_mem_constant, "constant",
                     MAX_CONSTANT_SIZE);
}

static void
lay_out(nir_shader *nir, unsigned constants_start)
{
   remove_dead_data(nir);
   nir->scratch_size = nir->info.shared_size = 0;
   nir->constant_data_size = constants_start;
   NIR_PASS(_, nir, nir_lower_vars_to_explicit_types, nir_var_mem_generic | nir_var_mem_constant,
            glsl_get_cl_type_size_align);
}

/* First come the private arrays that turned out constant, then the constant variables. */
static void
extract_constants(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;

   nir->constant_data_size = 0;
   NIR_PASS(_, nir, nir_opt_large_constants, glsl_get_cl_type_size_align, MAX_PRIVATE_TABLE_SIZE);
   const unsigned tables_size = nir->constant_data_size;
   lay_out(nir, tables_size);

   void *data = rzalloc_size(lowering->module, nir->constant_data_size);
   if (tables_size)
      memcpy(data, nir->constant_data, tables_size);
   nir_gather_explicit_io_initializers(nir, data, nir->constant_data_size, nir_var_mem_constant);
   lowering->constants = (struct bytes){data, nir->constant_data_size};
   nir->constant_data = NULL;
   nir->constant_data_size = 0;
}

static void
place_args(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;
   bool *live = rzalloc_array(lowering->module, bool, lowering->kernel.num_args);

   nir->info.cs.has_variable_shared_mem = false;
   nir_foreach_uniform_variable (var, nir) {
      if (!is_data(var, NULL))
         continue;

      const struct arg_info *arg = &lowering->args[var->data.location];
      var->data.driver_location = arg->offset;
      live[var->data.location] = true;
      nir->info.cs.has_variable_shared_mem |= arg->kind == ARG_LOCAL;
   }

   for (unsigned i = 0; i < lowering->kernel.num_args; i++) {
      if (!live[i])
         lowering->arg_uses[i] = ARG_UNUSED;
   }
}

/* A generic pointer may be tested for private memory in a kernel that has none. */
static bool
remove_access_to_nothing(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (b->shader->scratch_size || (intr->intrinsic != nir_intrinsic_load_scratch &&
                                   intr->intrinsic != nir_intrinsic_store_scratch))
      return false;

   b->cursor = nir_instr_remove(&intr->instr);
   if (intr->intrinsic == nir_intrinsic_load_scratch)
      nir_def_rewrite_uses(&intr->def, nir_undef(b, intr->def.num_components, intr->def.bit_size));
   return true;
}

static void
trace_pointers(struct lowering *lowering)
{
   bool progress = true;

   for (unsigned round = 0; progress; round++) {
      lowering->needs.follows_pointers = kernel_trace_pointers(
         lowering->nir, lowering->args, lowering->kernel.num_args, lowering->arg_uses);

      progress = false;
      if (round < MAX_SPLIT_CHOICES)
         NIR_PASS(progress, lowering->nir, kernel_split_generic_accesses);
   }
}

static void
promote_punned(nir_shader *nir)
{
   bool progress = false;

   NIR_PASS(progress, nir, kernel_promote_punned);
   if (progress) {
      NIR_PASS(_, nir, nir_lower_vars_to_ssa);
      NIR_PASS(_, nir, nir_opt_dce);
      NIR_PASS(_, nir, nir_remove_dead_variables, nir_var_function_temp, NULL);
   }
}

static void
lower_memory(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;

   /* Copies can be made into loads and stores only once types have their layout. That frees more
    * variables, so the rest are placed again.
    */
   NIR_PASS(_, nir, nir_lower_vars_to_explicit_types, nir_var_uniform, glsl_get_cl_type_size_align);
   lay_out(nir, 0);
   kernel_optimize(nir, KERNEL_HAS_LAYOUT);

   bool made_loops = false;
   NIR_PASS(made_loops, nir, kernel_loop_large_memcpys);
   if (made_loops)
      kernel_optimize(nir, KERNEL_HAS_LAYOUT);

   trace_pointers(lowering);
   NIR_PASS(_, nir, nir_lower_memcpy);
   promote_punned(nir);
   extract_constants(lowering);
   place_args(lowering);

   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_mem_constant, nir_address_format_64bit_global);
   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_mem_generic, nir_address_format_62bit_generic);
   NIR_PASS(_, nir, nir_shader_intrinsics_pass, remove_access_to_nothing, nir_metadata_control_flow,
            NULL);
   NIR_PASS(_, nir, nir_lower_explicit_io, nir_var_uniform,
            nir_address_format_32bit_offset_as_64bit);
   remove_dead_data(nir);
   NIR_PASS(_, nir, nir_opt_constant_folding);
   NIR_PASS(_, nir, kernel_lower_input, lowering->kernel.input_size);
}

static void
lower_arithmetic(struct lowering *lowering)
{
   nir_shader *nir = lowering->nir;

   kernel_optimize(nir, KERNEL_HAS_ADDRESSES);

   bool progress = false;
   NIR_PASS(progress, nir, kernel_fuse_float_adds, lowering->target);
   if (progress) {
      NIR_PASS(_, nir, nir_opt_dead_cf);
      NIR_PASS(_, nir, nir_opt_loop_unroll);
   }

   if (nir->options->lower_int64_options && !nir->options->late_lower_int64)
      NIR_PASS(progress, nir, nir_lower_int64);
   if (progress)
      kernel_optimize(nir, KERNEL_HAS_ADDRESSES);
}

static void
note_needs(struct kernel_needs *needs, const nir_intrinsic_instr *load)
{
   if (!is_argument_load(load))
      return;

   const uint64_t offset = nir_src_as_uint(load->src[1]);
   needs->uses_program_data |= offset == offsetof(struct hidden_args, program_data);
   needs->enqueues |= offset == offsetof(struct hidden_args, device_work);
   needs->uses_printf |= offset == offsetof(struct hidden_args, printf_buffer);
}

static void
write_reply(struct lowering *lowering, struct blob *reply)
{
   nir_shader *nir = lowering->nir;
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);

   nir_shader_gather_info(nir, impl);
   lowering->needs.local_size = nir->info.shared_size;
   lowering->needs.private_size = nir->scratch_size;
   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (instr->type == nir_instr_type_intrinsic)
            note_needs(&lowering->needs, nir_instr_as_intrinsic(instr));
      }
   }
   if (lowering->target->print_nir)
      nir_print_shader(nir, stderr);

   struct blob serialized;
   blob_init(&serialized);
   nir_serialize(&serialized, nir, false);

   blob_write_counted(reply, &lowering->needs, sizeof(lowering->needs));
   blob_write_counted(reply, lowering->arg_uses, lowering->kernel.num_args);
   blob_write_counted(reply, lowering->constants.data, lowering->constants.size);
   blob_write_counted(reply, serialized.data, serialized.size);
   reply->out_of_memory |= serialized.out_of_memory;
   blob_finish(&serialized);
}

bool
lower_kernel(struct spirv_module *module, const char *name, const struct lower_target *target,
             struct blob *reply)
{
   const uint32_t *entry_point = spirv_find_kernel(module, name);
   if (!entry_point)
      return spirv_fail(module, "there is no kernel '%s'", name);

   /* Unrolling is what turns private arrays into registers, whatever the driver makes of loops. */
   struct lower_target own = *target;
   own.nir.driver_functions = false;
   own.nir.max_unroll_iterations = MAX2(own.nir.max_unroll_iterations, 32);
   own.nir.force_indirect_unrolling |= nir_var_function_temp;

   struct lowering lowering = {.module = module, .target = &own};
   struct util_dynarray args;
   util_dynarray_init(&args, module);
   if (!spirv_lay_out_args(module, entry_point, &lowering.kernel, &args))
      return false;
   lowering.args = args.data;
   lowering.arg_uses = rzalloc_array(module, uint8_t, lowering.kernel.num_args);

   nir_shader *nir = lowering.nir = kernel_from_spirv(module, entry_point, &own);
   if (!nir)
      return false;

   if (!own.ieee_fp32)
      NIR_PASS(_, nir, kernel_guard_precision);
   kernel_inline(nir);
   if (!check_sizes(&lowering))
      return false;

   lower_system_values(&lowering);
   kernel_optimize(nir, KERNEL_HAS_VARIABLES);
   if (!lower_images(&lowering))
      return false;

   lower_memory(&lowering);
   lower_arithmetic(&lowering);
   if (own.hint_unrolling)
      kernel_hint_unrolling(nir);
   write_reply(&lowering, reply);
   return true;
}
