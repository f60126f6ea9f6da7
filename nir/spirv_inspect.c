/* SPDX-License-Identifier: MIT */

#include "nir/spirv_module.h"

#include <CL/cl.h>

#include "util/compat.h"
#include "util/hash_table.h"
#include "util/u_math.h"

/* No driver promises more for a constant buffer. */
#define MAX_SLOT_ALIGNMENT 16
#define MAX_INPUT_SIZE     65536

static cl_mem_object_type
image_type(const uint32_t *w)
{
   const bool arrayed = w[5];

   switch (w[3]) {
   case SpvDim1D:
      return arrayed ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
   case SpvDim2D:
      return arrayed ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
   case SpvDimBuffer:
      return CL_MEM_OBJECT_IMAGE1D_BUFFER;
   default:
      return CL_MEM_OBJECT_IMAGE3D;
   }
}

static cl_kernel_arg_access_qualifier
access_qualifier(SpvAccessQualifier access)
{
   switch (access) {
   case SpvAccessQualifierReadOnly:
      return CL_KERNEL_ARG_ACCESS_READ_ONLY;
   case SpvAccessQualifierWriteOnly:
      return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
   default:
      return CL_KERNEL_ARG_ACCESS_READ_WRITE;
   }
}

static enum arg_kind
pointer_kind(SpvStorageClass storage)
{
   switch (storage) {
   case SpvStorageClassFunction:
      return ARG_VALUE;
   case SpvStorageClassUniformConstant:
      return ARG_CONSTANT;
   case SpvStorageClassWorkgroup:
      return ARG_LOCAL;
   default:
      return ARG_GLOBAL;
   }
}

/* Fills in all but the slot, and returns the type of what the slot holds. */
static const struct spirv_id *
describe_arg(const struct spirv_module *module, const uint32_t *parameter, struct arg_info *arg)
{
   const struct spirv_id *type = spirv_type_of(module, parameter);
   const uint32_t *w = type->def;

   *arg = (struct arg_info){.kind = ARG_VALUE, .access_qualifier = CL_KERNEL_ARG_ACCESS_NONE};
   if (spirv_id(module, parameter[2])->decorations.no_alias)
      arg->type_qualifier = CL_KERNEL_ARG_TYPE_RESTRICT;

   switch (spirv_op(w)) {
   case SpvOpTypePointer:
      arg->kind = pointer_kind(w[2]);
      arg->alignment = spirv_pointee(module, type)->alignment;
      return arg->kind == ARG_VALUE ? spirv_pointee(module, type) : type;
   case SpvOpTypeImage:
      arg->kind = ARG_IMAGE;
      arg->image_type = image_type(w);
      arg->access_qualifier = access_qualifier(spirv_length(w) > 9 ? w[9] : 0);
      break;
   case SpvOpTypeSampler:
      arg->kind = ARG_SAMPLER;
      break;
   case SpvOpTypePipe:
      arg->kind = ARG_PIPE;
      arg->access_qualifier = access_qualifier(w[2]);
      break;
   case SpvOpTypeQueue:
      arg->kind = ARG_QUEUE;
      break;
   default:
      break;
   }
   return type;
}

bool
spirv_lay_out_args(struct spirv_module *module, const uint32_t *entry_point,
                   struct kernel_info *kernel, struct util_dynarray *args)
{
   const struct spirv_id *function = spirv_id(module, entry_point[2]);
   const char *name = (const char *)&entry_point[3];
   uint64_t end = sizeof(struct hidden_args);

   if (entry_point[1] != SpvExecutionModelKernel || spirv_op(function->def) != SpvOpFunction)
      return spirv_fail(module, "entry point '%s' is not a kernel", name);

   kernel->first_arg = util_dynarray_num_elements(args, struct arg_info);
   spirv_foreach (w, function->def, function->end) {
      if (spirv_op(w) == SpvOpLabel)
         break;
      if (spirv_op(w) != SpvOpFunctionParameter)
         continue;

      struct arg_info arg;
      const struct spirv_id *type = describe_arg(module, w, &arg);
      arg.offset = align64(end, CLAMP(type->alignment, 1, MAX_SLOT_ALIGNMENT));
      arg.size = type->size;
      end = arg.offset + type->size;
      if (end > MAX_INPUT_SIZE)
         return spirv_fail(module, "the arguments of kernel '%s' are too large", name);

      util_dynarray_append_typed(args, struct arg_info, arg);
      kernel->num_args++;
   }
   kernel->input_size = align64(end, MAX_SLOT_ALIGNMENT);
   return true;
}

struct inspection {
   struct spirv_module *module;
   struct util_dynarray kernels, args, spec_constants, strings;
   /* Indices into `kernels`, plus one. */
   struct hash_table *by_name;
   struct hash_table_u64 *by_function;
};

static uint32_t
add_string(struct inspection *inspection, const char *string)
{
   const uint32_t offset = inspection->strings.size;
   const size_t size = strlen(string) + 1;

   memcpy(util_dynarray_grow_bytes(&inspection->strings, size, 1), string, size);
   return offset;
}

static struct kernel_info *
kernel_at(struct inspection *inspection, const void *entry)
{
   if (!entry)
      return NULL;
   return util_dynarray_element(&inspection->kernels, struct kernel_info, (uintptr_t)entry - 1);
}

static bool
add_kernel(struct inspection *inspection, const uint32_t *w)
{
   const char *name = (const char *)&w[3];
   struct kernel_info kernel = {.name = add_string(inspection, name)};

   if (_mesa_hash_table_search(inspection->by_name, name))
      return spirv_fail(inspection->module, "kernel '%s' is defined twice", name);
   if (!spirv_lay_out_args(inspection->module, w, &kernel, &inspection->args))
      return false;

   util_dynarray_append_typed(&inspection->kernels, struct kernel_info, kernel);
   void *entry = (void *)util_dynarray_num_elements(&inspection->kernels, struct kernel_info);
   _mesa_hash_table_insert(inspection->by_name, name, entry);
   _mesa_hash_table_u64_insert(inspection->by_function, w[2], entry);
   return true;
}

static void
read_execution_mode(struct inspection *inspection, const uint32_t *w)
{
   struct kernel_info *kernel =
      kernel_at(inspection, _mesa_hash_table_u64_search(inspection->by_function, w[1]));
   if (!kernel)
      return;

   uint32_t values[3];
   for (unsigned i = 0; i < 3; i++) {
      values[i] = spirv_op(w) == SpvOpExecutionModeId
                     ? spirv_constant_value(inspection->module, w[3 + i])
                     : w[3 + i];
   }

   switch (w[2]) {
   case SpvExecutionModeLocalSize:
   case SpvExecutionModeLocalSizeId:
      memcpy(kernel->required_size, values, sizeof(values));
      break;
   case SpvExecutionModeLocalSizeHint:
   case SpvExecutionModeLocalSizeHintId:
      memcpy(kernel->size_hint, values, sizeof(values));
      break;
   case SpvExecutionModeSubgroupSize:
      kernel->required_subgroup_size = values[0];
      break;
   case SpvExecutionModeSubgroupsPerWorkgroup:
   case SpvExecutionModeSubgroupsPerWorkgroupId:
      kernel->required_subgroups = values[0];
      break;
   default:
      break;
   }
}

static uint32_t
type_qualifier(const char *words)
{
   return (strstr(words, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
          (strstr(words, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
          (strstr(words, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
          (strstr(words, "pipe") ? CL_KERNEL_ARG_TYPE_PIPE : 0);
}

static const char *
next_line(char **text)
{
   return *text ? strsep(text, "\n") : "";
}

static void
read_kernel_note(struct inspection *inspection, const char *note)
{
   char *text = ralloc_strdup(inspection->module, note);
   const struct hash_entry *entry = _mesa_hash_table_search(inspection->by_name, next_line(&text));
   if (!entry)
      return;

   struct kernel_info *kernel = kernel_at(inspection, entry->data);
   kernel->attributes = add_string(inspection, next_line(&text));
   for (uint32_t i = 0; i < kernel->num_args && text && *text; i++) {
      struct arg_info *arg =
         util_dynarray_element(&inspection->args, struct arg_info, kernel->first_arg + i);
      arg->name = add_string(inspection, next_line(&text));
      arg->type_name = add_string(inspection, next_line(&text));
      arg->type_qualifier = type_qualifier(next_line(&text));
      kernel->has_arg_names = true;
   }
}

static void
add_spec_constant(struct inspection *inspection, const uint32_t *w)
{
   const struct spirv_module *module = inspection->module;
   const struct spirv_decorations *decorations = &spirv_id(module, w[2])->decorations;
   const struct spec_constant constant = {
      .id = decorations->spec_id,
      .size = spirv_op(w) == SpvOpSpecConstant ? spirv_type_of(module, w)->size : 0,
      .word = w - module->words,
   };

   if (decorations->has_spec_id)
      util_dynarray_append_typed(&inspection->spec_constants, struct spec_constant, constant);
}

static bool
inspect_instruction(struct inspection *inspection, const uint32_t *w)
{
   switch (spirv_op(w)) {

   case SpvOpExecutionMode:
   case SpvOpExecutionModeId:
      read_execution_mode(inspection, w);
      break;
   case SpvOpString:
      if (strncmp((const char *)&w[2], SPIRV_KERNEL_NOTE, strlen(SPIRV_KERNEL_NOTE)) == 0)
         read_kernel_note(inspection, (const char *)&w[2] + strlen(SPIRV_KERNEL_NOTE));
      break;
   case SpvOpSpecConstantTrue:
   case SpvOpSpecConstantFalse:
   case SpvOpSpecConstant:
      add_spec_constant(inspection, w);
      break;
   default:
      break;
   }
   return true;
}

static bool
add_kernels(struct inspection *inspection, bool of_blocks)
{
   spirv_foreach_global (w, inspection->module) {
      if (spirv_op(w) == SpvOpEntryPoint && is_block_kernel((const char *)&w[3]) == of_blocks &&
          !add_kernel(inspection, w))
         return false;
   }
   return true;
}

bool
spirv_inspect(struct spirv_module *module, struct blob *reply)
{
   struct inspection inspection = {
      .module = module,
      .by_name = _mesa_hash_table_create(module, _mesa_hash_string, _mesa_key_string_equal),
      .by_function = _mesa_hash_table_u64_create(module),
   };
   struct util_dynarray data, relocations;
   struct util_dynarray *arrays[] = {
      &inspection.kernels, &inspection.args, &inspection.spec_constants, &inspection.strings, &data,
      &relocations,
   };

   for (unsigned i = 0; i < ARRAY_SIZE(arrays); i++)
      util_dynarray_init(arrays[i], module);
   add_string(&inspection, "");

   if (!add_kernels(&inspection, false) || !add_kernels(&inspection, true))
      return false;
   spirv_foreach_global (w, module) {
      if (!inspect_instruction(&inspection, w))
         return false;
   }
   if (!spirv_write_program_data(module, &data, &relocations))
      return false;

   for (unsigned i = 0; i < ARRAY_SIZE(arrays); i++)
      blob_write_counted(reply, arrays[i]->data, arrays[i]->size);
   blob_write_uint64(reply, module->data_size);
   return true;
}
