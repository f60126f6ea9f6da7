/* SPDX-License-Identifier: MIT */

#include "nir/spirv_module.h"

#include <stdarg.h>

#include "util/compat.h"
#include "util/u_math.h"

/* SPIR-V's own limit. */
#define MAX_ID_BOUND 4194303

/* Zeros after the module end its last string, and stand in for the operands of an instruction
 * that is too short.
 */
#define PADDING_WORDS 16

/* Sizes stop growing here, so that none overflows. */
#define HUGE_TYPE_SIZE (UINT64_C(1) << 40)

bool
spirv_fail(struct spirv_module *module, const char *format, ...)
{
   va_list arguments;

   va_start(arguments, format);
   const char *line = ralloc_vasprintf(module, format, arguments);
   va_end(arguments);

   module->error =
      ralloc_asprintf(module, "%serror: %s\n", module->error ? module->error : "", line);
   return false;
}

static void
decorate(struct spirv_decorations *target, const uint32_t *w)
{
   switch (w[2]) {
   case SpvDecorationAlignment:
      target->alignment = util_is_power_of_two_nonzero(w[3]) ? w[3] : 0;
      break;
   case SpvDecorationSpecId:
      target->has_spec_id = true;
      target->spec_id = w[3];
      break;
   case SpvDecorationBuiltIn:
      target->builtin = w[3];
      break;
   case SpvDecorationCPacked:
      target->packed = true;
      break;
   case SpvDecorationRestrict:
      target->no_alias = true;
      break;
   case SpvDecorationFuncParamAttr:
      target->no_alias |= w[3] == SpvFunctionParameterAttributeNoAlias;
      break;
   case SpvDecorationLinkageAttributes:
      target->linkage_name = (const char *)&w[3];
      target->imported = w[spirv_length(w) - 1] == SpvLinkageTypeImport;
      break;
   default:
      break;
   }
}

static void
decorate_group(struct spirv_module *module, const uint32_t *w)
{
   const struct spirv_decorations *group = &spirv_id(module, w[1])->decorations;

   for (unsigned i = 2; i < spirv_length(w); i++) {
      struct spirv_decorations *target = &spirv_id(module, w[i])->decorations;
      target->alignment = MAX2(target->alignment, group->alignment);
      target->packed |= group->packed;
      target->no_alias |= group->no_alias;
   }
}

static uint64_t
place_member(const struct spirv_id *type, const struct spirv_id *member, uint64_t offset)
{
   return type->decorations.packed ? offset : align64(offset, MAX2(member->alignment, 1));
}

struct spirv_id *
spirv_member(const struct spirv_module *module, const struct spirv_id *type, uint64_t index,
             uint64_t *offset)
{
   const SpvOp op = spirv_op(type->def);

   if (op == SpvOpTypeVector || op == SpvOpTypeArray) {
      struct spirv_id *element = spirv_id(module, type->def[2]);
      *offset += index * element->size;
      return element;
   }
   if (op != SpvOpTypeStruct || index >= spirv_length(type->def) - 2)
      return spirv_id(module, 0);

   uint64_t end = 0;
   for (unsigned i = 0;; i++) {
      struct spirv_id *member = spirv_id(module, type->def[2 + i]);
      end = place_member(type, member, end);
      if (i == index) {
         *offset += end;
         return member;
      }
      end += member->size;
   }
}

static void
measure_struct(const struct spirv_module *module, struct spirv_id *type)
{
   type->alignment = 1;
   for (unsigned i = 2; i < spirv_length(type->def); i++) {
      const struct spirv_id *member = spirv_id(module, type->def[i]);
      type->size = place_member(type, member, type->size) + member->size;
      if (!type->decorations.packed)
         type->alignment = MAX2(type->alignment, member->alignment);
   }
   type->size = align64(type->size, type->alignment);
}

static void
measure_type(const struct spirv_module *module, struct spirv_id *type)
{
   const uint32_t *w = type->def;
   const struct spirv_id *element = spirv_id(module, w[2]);

   switch (spirv_op(w)) {
   case SpvOpTypeBool:
      /* As NIR stores it. */
      type->size = type->alignment = 4;
      break;
   case SpvOpTypeInt:
   case SpvOpTypeFloat:
      type->size = type->alignment = util_next_power_of_two(MIN2(w[2], 64) / 8);
      break;
   case SpvOpTypeVector:
      type->size = type->alignment =
         MAX2(element->alignment, 1) * util_next_power_of_two(MIN2(w[3], 16));
      break;
   case SpvOpTypeArray:
      type->alignment = element->alignment;
      if (__builtin_mul_overflow(element->size, (uint64_t)spirv_constant_value(module, w[3]),
                                 &type->size))
         type->size = HUGE_TYPE_SIZE;
      break;
   case SpvOpTypeStruct:
      measure_struct(module, type);
      break;
   default:
      type->size = type->alignment = sizeof(uint64_t);
      break;
   }
   type->size = MIN2(type->size, HUGE_TYPE_SIZE);
}

/* Where the operands that are ids start and end. */
static bool
constant_uses_address(const struct spirv_module *module, const uint32_t *w)
{
   unsigned first = 3, end = spirv_length(w);

   if (spirv_op(w) == SpvOpSpecConstantOp) {
      first = 4;
      if (w[3] == SpvOpCompositeExtract)
         end = 5;
      else if (w[3] == SpvOpCompositeInsert || w[3] == SpvOpVectorShuffle)
         end = 6;
   } else if (spirv_op(w) != SpvOpConstantComposite && spirv_op(w) != SpvOpSpecConstantComposite) {
      return false;
   }

   for (unsigned i = first; i < end; i++) {
      if (spirv_id(module, w[i])->is_address)
         return true;
   }
   return false;
}

static struct spirv_id *
define(struct spirv_module *module, uint32_t id, const uint32_t *w)
{
   struct spirv_id *entry = spirv_id(module, id);

   if (entry == module->ids || entry->def)
      spirv_fail(module, "SPIR-V id %u is out of range or defined twice", id);
   entry->def = w;
   return entry;
}

static void
index_global(struct spirv_module *module, const uint32_t *w)
{
   const SpvOp op = spirv_op(w);

   if (op == SpvOpName) {
      spirv_id(module, w[1])->name = (const char *)&w[2];
   } else if (op == SpvOpDecorate) {
      decorate(&spirv_id(module, w[1])->decorations, w);
   } else if (op == SpvOpGroupDecorate) {
      decorate_group(module, w);
   } else if (op == SpvOpTypeForwardPointer) {
      struct spirv_id *type = spirv_id(module, w[1]);
      type->size = type->alignment = sizeof(uint64_t);
   } else if (op >= SpvOpTypeVoid && op <= SpvOpTypePipe) {
      measure_type(module, define(module, w[1], w));
   } else if (spirv_op_is_constant(op) || op == SpvOpVariable) {
      define(module, w[2], w)->is_address = op == SpvOpVariable || constant_uses_address(module, w);
   } else if (op == SpvOpMemoryModel && w[1] != SpvAddressingModelPhysical64) {
      spirv_fail(module, "the SPIR-V module's addressing model is not Physical64");
   }
}

static void
index_functions(struct spirv_module *module)
{
   struct spirv_id *function = NULL;

   spirv_foreach (w, module->functions, module->end) {
      if (spirv_op(w) == SpvOpFunction && !function) {
         function = define(module, w[2], w);
         function->first_call = util_dynarray_num_elements(&module->calls, uint32_t);
      }
      if (!function)
         continue;

      function->num_instructions++;
      if (spirv_op(w) == SpvOpFunctionCall) {
         util_dynarray_append_typed(&module->calls, uint32_t, w[3]);
         function->num_calls++;
      } else if (spirv_op(w) == SpvOpFunctionEnd) {
         function->end = w + 1;
         function = NULL;
      }
   }
   if (function)
      spirv_fail(module, "the SPIR-V module ends inside a function");
}

static bool
find_sections(struct spirv_module *module)
{
   module->functions = module->end;
   spirv_foreach (w, module->words + SPIRV_HEADER_WORDS, module->end) {
      if (!spirv_length(w) || spirv_length(w) > module->end - w)
         return spirv_fail(module, "SPIR-V word %td has a bad length", w - module->words);
      if (spirv_op(w) == SpvOpFunction)
         module->functions = MIN2(module->functions, w);
   }
   return true;
}

struct spirv_module *
spirv_module_create(struct bytes spirv)
{
   struct spirv_module *module = rzalloc(NULL, struct spirv_module);
   const size_t count = spirv.size / sizeof(uint32_t);
   uint32_t *words = rzalloc_array(module, uint32_t, count + PADDING_WORDS);

   if (count)
      memcpy(words, spirv.data, count * sizeof(uint32_t));
   module->words = words;
   module->end = words + count;
   module->bound = words[3];
   util_dynarray_init(&module->calls, module);

   if (count < SPIRV_HEADER_WORDS || spirv.size % sizeof(uint32_t) || words[0] != SpvMagicNumber ||
       !module->bound || module->bound > MAX_ID_BOUND) {
      spirv_fail(module, "the SPIR-V module has a bad header");
      return module;
   }
   if (!find_sections(module))
      return module;

   module->ids = rzalloc_array(module, struct spirv_id, module->bound);
   spirv_foreach_global (w, module) {
      index_global(module, w);
      if (module->error)
         return module;
   }
   index_functions(module);
   if (!module->error)
      spirv_place_program_data(module);
   return module;
}

const uint32_t *
spirv_find_kernel(const struct spirv_module *module, const char *name)
{
   spirv_foreach_global (w, module) {
      if (spirv_op(w) == SpvOpEntryPoint && strcmp((const char *)&w[3], name) == 0)
         return w;
   }
   return NULL;
}
