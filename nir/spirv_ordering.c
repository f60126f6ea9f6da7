/* SPDX-License-Identifier: MIT */

/* Puts the scopes and memory semantics of atomics and barriers in the form that vtn needs. It takes
 * only constants, knows no scope beyond the device, and orders only the memory that is named.
 */

#include "nir/spirv_module.h"

#define ORDERS                                                      \
   (SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask | \
    SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask)
#define ALL_BUFFERS \
   (SpvMemorySemanticsWorkgroupMemoryMask | SpvMemorySemanticsCrossWorkgroupMemoryMask)

/* The semantics come next. 0 if there is no memory scope. */
static unsigned
scope_operand(SpvOp op)
{
   switch (op) {
   case SpvOpMemoryBarrier:
      return 1;
   case SpvOpControlBarrier:
   case SpvOpAtomicStore:
   case SpvOpAtomicFlagClear:
      return 2;
   case SpvOpAtomicFlagTestAndSet:
   case SpvOpAtomicFAddEXT:
   case SpvOpAtomicFMinEXT:
   case SpvOpAtomicFMaxEXT:
      return 4;
   default:
      return op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor ? 4 : 0;
   }
}

static uint32_t
constant_or(const struct spirv_module *module, uint32_t id, uint32_t otherwise)
{
   const SpvOp op = spirv_op(spirv_id(module, id)->def);

   return op == SpvOpConstant || op == SpvOpConstantNull
             ? (uint32_t)spirv_constant_value(module, id)
             : otherwise;
}

static uint32_t
add_constant(struct util_dynarray *globals, uint32_t value)
{
   const uint32_t type = spirv_new_id(globals), id = spirv_new_id(globals);

   SPIRV_EMIT(globals, SpvOpTypeInt, type, 32, 0);
   SPIRV_EMIT(globals, SpvOpConstant, type, id, value);
   return id;
}

bool
spirv_emit_ordered(const struct spirv_module *module, const uint32_t *w,
                   struct util_dynarray *globals, struct util_dynarray *code)
{
   const SpvOp op = spirv_op(w);
   const unsigned operand = scope_operand(op);
   if (!operand || operand + 1 >= spirv_length(w))
      return false;

   const uint32_t scope = MAX2(constant_or(module, w[operand], SpvScopeDevice), SpvScopeDevice);
   uint32_t semantics = constant_or(module, w[operand + 1],
                                    SpvMemorySemanticsSequentiallyConsistentMask | ALL_BUFFERS);

   if (op != SpvOpMemoryBarrier && op != SpvOpControlBarrier && (semantics & ORDERS))
      semantics |= ALL_BUFFERS;

   /* They become plain accesses, which NIR would merge. */
   const bool stores = op == SpvOpAtomicStore || op == SpvOpAtomicFlagClear;
   const uint32_t access = stores || op == SpvOpAtomicLoad ? SpvMemorySemanticsVolatileMask : 0;

   const uint32_t scope_id = add_constant(globals, scope);
   uint32_t *copy = spirv_emit_words(code, w, spirv_length(w));
   copy[operand] = scope_id;
   copy[operand + 1] = add_constant(globals, semantics | access);

   /* vtn's acquire and release would let a later load pass the store. */
   if (stores && (semantics & SpvMemorySemanticsSequentiallyConsistentMask))
      SPIRV_EMIT(code, SpvOpMemoryBarrier, scope_id, add_constant(globals, semantics));
   return true;
}
