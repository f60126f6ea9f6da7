/* SPDX-License-Identifier: MIT */

/* LLVM makes one masked vpternlog of `c ? (x & K) | (y & ~K) : x`, of which `c ? copysign(y, x) :
 * x` is a case, and gives it the wrong truth table (llvm/llvm-project#157929). A fence before the
 * choice keeps them two instructions.
 */

#include "bit_selects.h"

#include <string.h>

#include "ir.h"

static LLVMValueRef
strip_casts(LLVMValueRef value)
{
   while (LLVMIsABitCastInst(value))
      value = LLVMGetOperand(value, 0);
   return value;
}

static bool
merges_bits(LLVMValueRef value)
{
   const char *copysign = "llvm.copysign";

   if (LLVMIsAIntrinsicInst(value)) {
      return LLVMGetIntrinsicID(LLVMGetCalledValue(value)) ==
             LLVMLookupIntrinsicID(copysign, strlen(copysign));
   }
   return LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == LLVMOr;
}

static bool
is_made_from(LLVMValueRef value, LLVMValueRef source, unsigned steps)
{
   for (int i = 0; steps && LLVMIsAInstruction(value) && i < LLVMGetNumOperands(value); i++) {
      LLVMValueRef operand = strip_casts(LLVMGetOperand(value, i));
      if (operand == source || is_made_from(operand, source, steps - 1))
         return true;
   }
   return false;
}

static void
fence_operand(struct ir *ir, LLVMValueRef choice, int index, int other_index)
{
   LLVMValueRef value = LLVMGetOperand(choice, index), merge = strip_casts(value);
   LLVMValueRef other = strip_casts(LLVMGetOperand(choice, other_index));

   if (!ir_length(value) || ir_bits(value) < 32 || LLVMIsConstant(other) || !merges_bits(merge) ||
       !is_made_from(merge, other, 2))
      return;

   LLVMPositionBuilderBefore(ir->b, choice);
   LLVMValueRef fenced = ir_math(ir, "llvm.arithmetic.fence", ir_as_float(ir, value), NULL, NULL);
   LLVMSetOperand(choice, index, LLVMBuildBitCast(ir->b, fenced, LLVMTypeOf(value), ""));
}

void
fence_bit_selects(LLVMValueRef function)
{
   LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
   struct ir ir = {context, LLVMGetGlobalParent(function), LLVMCreateBuilderInContext(context)};

   for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
        block = LLVMGetNextBasicBlock(block)) {
      for (LLVMValueRef instr = LLVMGetFirstInstruction(block); instr;
           instr = LLVMGetNextInstruction(instr)) {
         if (!LLVMIsASelectInst(instr) && !LLVMIsAShuffleVectorInst(instr))
            continue;

         const int last = LLVMGetNumOperands(instr) - 1;
         fence_operand(&ir, instr, last - 1, last);
         fence_operand(&ir, instr, last, last - 1);
      }
   }
   LLVMDisposeBuilder(ir.b);
}
