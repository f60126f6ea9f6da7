/* SPDX-License-Identifier: MIT */

/* LLVM holds a vector of booleans in the narrowest lanes that fill a register,
 * so it packs each comparison and unpacks it again for each use. Here the logic
 * on masks is redone on 32-bit lanes, which is what compares and blends work on.
 */

#include "widen_masks.h"

#include "ir.h"
#include "util/compat.h"
#include "util/hash_table.h"

struct widener {
   struct ir ir;
   /* From a mask to its wide form. */
   struct hash_table *wide;
   /* Of masks whose wide phi has no sources yet. */
   struct util_dynarray open_phis;
};

static bool
is_mask(LLVMValueRef value)
{
   unsigned length = ir_length(value);
   return length >= 4 && length <= 8 && ir_bits(value) == 1;
}

static LLVMTypeRef
wide_type(struct widener *w, LLVMValueRef mask)
{
   return ir_type_like(ir_int_type(&w->ir, 32), mask);
}

static bool
is_logic(LLVMValueRef value)
{
   LLVMOpcode opcode = LLVMIsAInstruction(value) ? LLVMGetInstructionOpcode(value) : 0;
   return is_mask(value) && (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor ||
                             opcode == LLVMSelect || opcode == LLVMPHI);
}

static LLVMValueRef widen(struct widener *w, LLVMValueRef mask);

static LLVMValueRef
widen_logic(struct widener *w, LLVMValueRef mask)
{
   struct ir *ir = &w->ir;
   LLVMValueRef operands[3] = {0};

   for (int i = 0; i < LLVMGetNumOperands(mask); i++) {
      LLVMValueRef operand = LLVMGetOperand(mask, i);
      operands[i] = is_mask(operand) ? widen(w, operand) : operand;
   }

   LLVMPositionBuilderBefore(ir->b, mask);
   if (!LLVMIsASelectInst(mask))
      return LLVMBuildBinOp(ir->b, LLVMGetInstructionOpcode(mask), operands[0], operands[1], "");

   LLVMValueRef condition = ir_length(operands[0]) ? ir_is_negative(ir, operands[0]) : operands[0];
   return ir_select(ir, condition, operands[1], operands[2]);
}

static LLVMValueRef
widen(struct widener *w, LLVMValueRef mask)
{
   struct ir *ir = &w->ir;
   struct hash_entry *known = _mesa_hash_table_search(w->wide, mask);
   if (known)
      return known->data;

   LLVMValueRef wide;
   if (LLVMIsAPHINode(mask)) {
      LLVMPositionBuilderBefore(ir->b, mask);
      wide = LLVMBuildPhi(ir->b, wide_type(w, mask), "");
      util_dynarray_append_typed(&w->open_phis, LLVMValueRef, mask);
   } else if (is_logic(mask)) {
      wide = widen_logic(w, mask);
   } else {
      if (LLVMIsAInstruction(mask))
         LLVMPositionBuilderBefore(ir->b, LLVMGetNextInstruction(mask));

      /* Freezing keeps the instruction selector from narrowing it again. */
      wide = LLVMBuildSExt(ir->b, mask, wide_type(w, mask), "");
      if (LLVMIsAInstruction(mask))
         wide = LLVMBuildFreeze(ir->b, wide, "");
   }

   _mesa_hash_table_insert(w->wide, mask, wide);
   return wide;
}

static void
close_phis(struct widener *w)
{
   while (w->open_phis.size) {
      LLVMValueRef phi = util_dynarray_pop(&w->open_phis, LLVMValueRef);

      for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
         LLVMValueRef source = widen(w, LLVMGetIncomingValue(phi, i));
         LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
         LLVMAddIncoming(widen(w, phi), &source, &block, 1);
      }
   }
}

static void
narrow_at_use(struct widener *w, LLVMValueRef user)
{
   for (int i = 0; i < LLVMGetNumOperands(user); i++) {
      LLVMValueRef mask = LLVMGetOperand(user, i);
      if (!LLVMIsAInstruction(mask) || !is_mask(mask))
         continue;
      if (!is_logic(mask) && LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user))
         continue;

      LLVMValueRef wide = widen(w, mask);
      LLVMPositionBuilderBefore(w->ir.b, user);
      LLVMSetOperand(user, i, ir_is_negative(&w->ir, wide));
   }
}

void
widen_masks(LLVMValueRef function)
{
   LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
   struct widener w = {
      .ir = {.context = context, .b = LLVMCreateBuilderInContext(context)},
      .wide = _mesa_pointer_hash_table_create(NULL),
   };
   struct util_dynarray users;
   util_dynarray_init(&users, w.wide);
   util_dynarray_init(&w.open_phis, w.wide);

   for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
        block = LLVMGetNextBasicBlock(block)) {
      for (LLVMValueRef instr = LLVMGetFirstInstruction(block); instr;
           instr = LLVMGetNextInstruction(instr)) {
         if (!is_logic(instr))
            util_dynarray_append_typed(&users, LLVMValueRef, instr);
      }
   }

   util_dynarray_foreach (&users, LLVMValueRef, user)
      narrow_at_use(&w, *user);
   close_phis(&w);

   LLVMDisposeBuilder(w.ir.b);
   ralloc_free(w.wide);
}
