/* SPDX-License-Identifier: MIT */

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "llvm/jobs.h"

/* Most of LLVM's passes make types or intrinsics that the translator refuses. These shrink the
 * module to a third, and join the branches of && and ||, which NIR would turn into flags.
 */
#define PASSES "globaldce,function(mem2reg,simplifycfg)"

static void
set_linkage(LLVMValueRef function, bool whole_program)
{
   if (LLVMIsDeclaration(function) || LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
      return;

   /* A plain `inline` function has no other definition to fall back on. */
   if (whole_program || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
      LLVMSetLinkage(function, LLVMInternalLinkage);
}

static void
remove_freezes(LLVMValueRef function)
{
   for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
        block = LLVMGetNextBasicBlock(block)) {
      for (LLVMValueRef next, instr = LLVMGetFirstInstruction(block); instr; instr = next) {
         next = LLVMGetNextInstruction(instr);
         if (LLVMGetInstructionOpcode(instr) == LLVMFreeze) {
            LLVMReplaceAllUsesWith(instr, LLVMGetOperand(instr, 0));
            LLVMInstructionEraseFromParent(instr);
         }
      }
   }
}

void
module_prepare(LLVMModuleRef module, bool whole_program)
{
   for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
      set_linkage(f, whole_program);

   LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
   LLVMConsumeError(LLVMRunPasses(module, PASSES, NULL, options));
   LLVMDisposePassBuilderOptions(options);

   for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
      remove_freezes(f);
}
