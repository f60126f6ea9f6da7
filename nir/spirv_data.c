/* SPDX-License-Identifier: MIT */

/* Program data is what all of a program's kernels must find at one address: its global variables,
 * and the constants that hold an address or whose address another variable holds. NIR has no
 * initialisers with addresses in them, so they are evaluated here.
 */

#include "nir/spirv_module.h"

#include "util/compat.h"
#include "util/u_math.h"

#define MAX_PROGRAM_DATA (UINT64_C(1) << 30)

/* Valid modules define a constant before they use it. That also rules out cycles. */
static uint32_t
operand(const struct spirv_module *module, const uint32_t *w, unsigned index)
{
   const uint32_t *def = index < spirv_length(w) ? spirv_id(module, w[index])->def : NULL;

   return def && def < w ? w[index] : 0;
}

static int64_t
access_chain_value(const struct spirv_module *module, const uint32_t *w, bool has_element)
{
   const uint32_t base = operand(module, w, 4);

   /* Without indices the two types should be the same. But LLVM 19's translator steps through any
    * variable in bytes without a cast, and only the result says so.
    */
   const uint32_t *typed = spirv_length(w) > 5 + has_element ? spirv_id(module, base)->def : w;
   const struct spirv_id *type = spirv_pointee(module, spirv_type_of(module, typed));
   uint64_t offset = spirv_constant_value(module, base);
   unsigned i = 5;

   if (has_element)
      offset += type->size * spirv_constant_value(module, operand(module, w, i++));
   for (; i < spirv_length(w); i++)
      type =
         spirv_member(module, type, spirv_constant_value(module, operand(module, w, i)), &offset);
   return (int64_t)offset;
}

static int64_t
operation_value(const struct spirv_module *module, const uint32_t *w)
{
   switch (w[3]) {
   case SpvOpAccessChain:
   case SpvOpInBoundsAccessChain:
      return access_chain_value(module, w, false);
   case SpvOpPtrAccessChain:
   case SpvOpInBoundsPtrAccessChain:
      return access_chain_value(module, w, true);
   default:
      break;
   }

   const uint64_t a = spirv_constant_value(module, operand(module, w, 4));
   const uint64_t b = spirv_constant_value(module, operand(module, w, 5));
   switch (w[3]) {
   case SpvOpIAdd:
      return (int64_t)(a + b);
   case SpvOpISub:
      return (int64_t)(a - b);
   case SpvOpIMul:
      return (int64_t)(a * b);
   default:
      return (int64_t)a;
   }
}

static bool
operation_is_known(SpvOp op)
{
   switch (op) {
   case SpvOpAccessChain:
   case SpvOpInBoundsAccessChain:
   case SpvOpPtrAccessChain:
   case SpvOpInBoundsPtrAccessChain:
   case SpvOpIAdd:
   case SpvOpISub:
   case SpvOpIMul:
   case SpvOpBitcast:
   case SpvOpPtrCastToGeneric:
   case SpvOpGenericCastToPtr:
   case SpvOpConvertPtrToU:
   case SpvOpConvertUToPtr:
   case SpvOpSConvert:
      return true;
   default:
      return false;
   }
}

int64_t
spirv_constant_value(const struct spirv_module *module, uint32_t id)
{
   const struct spirv_id *entry = spirv_id(module, id);
   const uint32_t *w = entry->def;

   switch (spirv_op(w)) {
   case SpvOpConstantTrue:
   case SpvOpSpecConstantTrue:
      return 1;
   case SpvOpConstant:
   case SpvOpSpecConstant:
      if (spirv_length(w) > 4)
         return (int64_t)(w[3] | (uint64_t)w[4] << 32);
      return (int32_t)w[3];
   case SpvOpVariable:
      return entry->data_offset;
   case SpvOpSpecConstantOp:
      return operation_value(module, w);
   default:
      return 0;
   }
}

static bool
place_variable(struct spirv_module *module, struct spirv_id *variable)
{
   const struct spirv_id *type = spirv_pointee(module, spirv_type_of(module, variable->def));
   const uint64_t offset =
      align64(module->data_size, MAX3(type->alignment, variable->decorations.alignment, 1));

   variable->in_program_data = true;
   variable->data_offset = offset;
   module->data_size = offset + MAX2(type->size, 1);
   return module->data_size <= MAX_PROGRAM_DATA ||
          spirv_fail(module, "the program's variables are larger than the limit of %u MiB",
                     (unsigned)(MAX_PROGRAM_DATA >> 20));
}

/* Flags the variables whose addresses the instruction holds. */
static void
mark_operands(struct spirv_module *module, const uint32_t *w)
{
   const unsigned first =
      spirv_op(w) == SpvOpVariable || spirv_op(w) == SpvOpSpecConstantOp ? 4 : 3;

   for (unsigned i = first; i < spirv_length(w); i++) {
      struct spirv_id *used = spirv_id(module, w[i]);
      if (spirv_op(used->def) == SpvOpVariable)
         used->in_program_data = true;
   }
}

bool
spirv_place_program_data(struct spirv_module *module)
{
   spirv_foreach_global (w, module) {
      if ((spirv_op(w) == SpvOpVariable || spirv_op_is_constant(spirv_op(w))) &&
          spirv_id(module, w[2])->is_address)
         mark_operands(module, w);
   }

   spirv_foreach_global (w, module) {
      if (spirv_op(w) != SpvOpVariable)
         continue;

      struct spirv_id *variable = spirv_id(module, w[2]);
      const bool holds_address = spirv_length(w) > 4 && spirv_id(module, w[4])->is_address;
      const bool shared_constant =
         w[3] == SpvStorageClassUniformConstant && (holds_address || variable->in_program_data);

      variable->in_program_data = false;
      if ((w[3] == SpvStorageClassCrossWorkgroup || shared_constant) &&
          !place_variable(module, variable))
         return false;
   }
   return true;
}

struct data_writer {
   struct spirv_module *module;
   struct util_dynarray *data, *relocations;
};

static bool
write_scalar(struct data_writer *writer, const struct spirv_id *constant, uint64_t offset)
{
   struct spirv_module *module = writer->module;
   const uint64_t size = spirv_type_of(module, constant->def)->size;
   const int64_t value = spirv_constant_value(module, constant->def[2]);

   if (size > sizeof(value) || offset + size > module->data_size ||
       (constant->is_address && size != sizeof(value)) ||
       (spirv_op(constant->def) == SpvOpSpecConstantOp && !operation_is_known(constant->def[3])))
      return spirv_fail(module, "a program-scope variable has an unsupported initialiser");

   if (offset + size > writer->data->size) {
      const size_t more = offset + size - writer->data->size;
      memset(util_dynarray_grow_bytes(writer->data, more, 1), 0, more);
   }
   memcpy((char *)writer->data->data + offset, &value, size);
   if (constant->is_address)
      util_dynarray_append_typed(writer->relocations, uint32_t, offset);
   return true;
}

static bool
write_constant(struct data_writer *writer, uint32_t id, uint64_t offset)
{
   const struct spirv_module *module = writer->module;
   const struct spirv_id *constant = spirv_id(module, id);
   const uint32_t *w = constant->def;
   const SpvOp op = spirv_op(w);

   if (!w || op == SpvOpConstantNull || op == SpvOpUndef)
      return true;
   if (op != SpvOpConstantComposite && op != SpvOpSpecConstantComposite)
      return write_scalar(writer, constant, offset);

   for (unsigned i = 3; i < spirv_length(w); i++) {
      uint64_t member_offset = offset;
      spirv_member(module, spirv_type_of(module, w), i - 3, &member_offset);
      if (!write_constant(writer, operand(module, w, i), member_offset))
         return false;
   }
   return true;
}

bool
spirv_write_program_data(struct spirv_module *module, struct util_dynarray *data,
                         struct util_dynarray *relocations)
{
   struct data_writer writer = {module, data, relocations};

   spirv_foreach_global (w, module) {
      if (spirv_op(w) != SpvOpVariable || spirv_length(w) <= 4)
         continue;

      const struct spirv_id *variable = spirv_id(module, w[2]);
      if (variable->in_program_data && !write_constant(&writer, w[4], variable->data_offset))
         return false;
   }
   return true;
}
