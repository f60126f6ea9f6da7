/* SPDX-License-Identifier: MIT */

#include "compiler/spirv/nir_spirv.h"

#include "nir/builtins.h"
#include "nir/passes.h"
#include "nir/spirv_module.h"
#include "util/compat.h"

static void
report_vtn_error(void *data, enum nir_spirv_debug_level level, size_t offset, const char *message)
{
   if (level == NIR_SPIRV_DEBUG_LEVEL_ERROR)
      spirv_fail(data, "%s", message);
}

/* The data is the options as builtins_configure_vtn() left them. */
static bool
translate_instruction(const void *data, struct vtn_builder *b, const uint32_t *w, unsigned count)
{
   const struct spirv_to_nir_options *builtins = data;

   return kernel_translate_printf(b, w, count) ||
          builtins->instruction_hook.func(builtins->instruction_hook.data, b, w, count);
}

static unsigned
float_controls(const struct lower_target *target)
{
   const bool flush = !target->ieee_fp32 || (target->module_flags & MODULE_DENORMS_ARE_ZERO);
   unsigned special = 0;

   /* Later versions of Mesa say this for each instruction alone. */
   if (!(target->module_flags & MODULE_UNSAFE_MATH))
      special = 0 IF_MESA_25(| COMPAT_PRESERVE_SPECIAL_VALUES);

   return special | FLOAT_CONTROLS_DENORM_PRESERVE_FP16 | FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP16 |
          FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP32 | FLOAT_CONTROLS_ROUNDING_MODE_RTE_FP64 |
          (flush ? FLOAT_CONTROLS_DENORM_FLUSH_TO_ZERO_FP32 : FLOAT_CONTROLS_DENORM_PRESERVE_FP32);
}

/* An ffma that is not exact by now came from mad() or a contraction, and a device may split it. */
static bool
make_exact(nir_builder *b, nir_alu_instr *alu, void *data)
{
   compat_alu_restrict(alu, alu->op != nir_op_ffma);
   return true;
}

static bool
holds_union(const struct glsl_type *type)
{
   type = glsl_without_array(type);
   if (!glsl_type_is_struct(type))
      return false;

   for (unsigned i = 0; i < glsl_get_length(type); i++) {
      if (holds_union(glsl_get_struct_field(type, i)))
         return true;
   }
   return strcmp(glsl_get_type_name(type), SPIRV_NAME_UNION) == 0;
}

/* A union has the type of one member, whose padding may be another member's data. vtn copies what
 * is passed by value field by field.
 */
static bool
copy_union_bytes(nir_builder *b, nir_intrinsic_instr *copy, void *data)
{
   if (copy->intrinsic != nir_intrinsic_copy_deref)
      return false;

   nir_deref_instr *dst = nir_src_as_deref(copy->src[0]);
   if (!holds_union(dst->type))
      return false;

   b->cursor = nir_before_instr(&copy->instr);
   nir_memcpy_deref(b, dst, nir_src_as_deref(copy->src[1]),
                    nir_imm_int64(b, glsl_get_cl_size(dst->type)));
   nir_instr_remove(&copy->instr);
   return true;
}

nir_shader *
kernel_from_spirv(struct spirv_module *module, const uint32_t *entry_point,
                  const struct lower_target *target)
{
   /* Local and private pointers carry a tag, so that NULL is 0 and any pointer can be generic. */
   struct spirv_to_nir_options base = {
      .environment = NIR_SPIRV_OPENCL,
      .float_controls_execution_mode = float_controls(target),
      .global_addr_format = nir_address_format_64bit_global,
      .constant_addr_format = nir_address_format_64bit_global,
      .shared_addr_format = nir_address_format_62bit_generic,
      .temp_addr_format = nir_address_format_62bit_generic,
      .debug = {report_vtn_error, module},
      .skip_os_break_in_debug_build = true,
   };
   const struct builtins_options builtins = {
      .native_transcendentals = target->native_transcendentals,
      .relaxed_math = target->module_flags & MODULE_RELAXED_MATH,
      .max_workgroup_size = target->max_workgroup_size,
      .subgroup_size = target->subgroup_size,
   };
   builtins_configure_vtn(&base, &builtins);

   struct spirv_to_nir_options options = base;
   options.instruction_hook.func = translate_instruction;
   options.instruction_hook.data = &base;

   struct util_dynarray words;
   util_dynarray_init(&words, module);
   spirv_extract_kernel(module, entry_point, &words);

   const char *name = (const char *)&entry_point[3];
   nir_shader *nir = spirv_to_nir(words.data, words.size / sizeof(uint32_t), NULL, 0,
                                  MESA_SHADER_KERNEL, name, &options, &target->nir);
   if (!nir) {
      spirv_fail(module, "kernel '%s' cannot be translated", name);
      return NULL;
   }
   ralloc_steal(module, nir);
   nir->info.name = ralloc_strdup(nir, name);

   /* The last group may be smaller than the required size. */
   if (target->module_flags & MODULE_NON_UNIFORM_GROUPS)
      memset(nir->info.workgroup_size, 0, sizeof(nir->info.workgroup_size));
   nir->info.workgroup_size_variable = !nir->info.workgroup_size[0];

   /* It would keep drivers from finding the same kernel of another program in their caches. */
   memset(nir->info.source_blake3, 0, sizeof(nir->info.source_blake3));

   if (!(target->module_flags & MODULE_UNSAFE_MATH))
      nir_shader_alu_pass(nir, make_exact, nir_metadata_all, NULL);
   nir_shader_intrinsics_pass(nir, copy_union_bytes, nir_metadata_control_flow, NULL);
   builtins_link(nir);
   if (!target->float_atomics)
      builtins_lower_float_atomics(nir);
   return nir;
}
