/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <llvm-c/Core.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "util/ralloc.h"

#include "llvm/compat.h"
#include "llvm/jobs.h"

/* Most of LLVM's passes make types or intrinsics that the translator refuses. These shrink the
 * module to a third, and join the branches of && and ||, which NIR would turn into flags. A switch
 * becomes a balanced tree, where vtn would nest each case in the one before. NIR's
 * structuriser fails on loops with several entries.
 */
#define PASSES "globaldce,function(mem2reg,simplifycfg," COMPAT_LOWER_SWITCH ",fix-irreducible)"

static void
set_linkage(LLVMValueRef function, bool whole_program)
{
   if (LLVMIsDeclaration(function) || LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
      return;

   /* A plain `inline` function has no other definition to fall back on. */
   if (whole_program || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
      LLVMSetLinkage(function, LLVMInternalLinkage);
}

/* The translator takes any overload of a built-in's name for the built-in. */
static void
hide_overload(LLVMValueRef function)
{
   size_t length;
   const char *name = LLVMGetValueName2(function, &length);

   if (LLVMGetLinkage(function) == LLVMInternalLinkage && strncmp(name, "_Z", 2) == 0) {
      char *hidden = ralloc_asprintf(NULL, "overload.%s", name);
      LLVMSetValueName2(function, hidden, strlen(hidden));
      ralloc_free(hidden);
   }
}

static bool
is_integer(LLVMTypeRef type)
{
   if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
      type = LLVMGetElementType(type);
   return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

/* A rounding mode means nothing between integers, and LLVM 19's translator refuses it there. */
static void
drop_integer_rounding(LLVMModuleRef module, LLVMValueRef function)
{
   LLVMTypeRef type = LLVMGlobalGetValueType(function);
   size_t size;
   const char *mangled = LLVMGetValueName2(function, &size);
   if (!LLVMIsDeclaration(function) || strncmp(mangled, "_Z", 2) != 0 ||
       LLVMCountParams(function) != 1 || !is_integer(LLVMGetReturnType(type)) ||
       !is_integer(LLVMTypeOf(LLVMGetParam(function, 0))))
      return;

   char *name;
   const unsigned long length = strtoul(mangled + 2, &name, 10);
   const int kept = (int)(length - strlen("_rte"));
   if (strncmp(name, "convert_", strlen("convert_")) != 0 || length > strlen(name) ||
       strstr(name, "_rt") != name + kept)
      return;

   char *plain = ralloc_asprintf(NULL, "_Z%d%.*s%s", kept, kept, name, name + length);
   LLVMValueRef existing = LLVMGetNamedFunction(module, plain);
   if (!existing)
      LLVMSetValueName2(function, plain, strlen(plain));
   else if (LLVMTypeOf(existing) == LLVMTypeOf(function))
      LLVMReplaceAllUsesWith(function, existing);
   ralloc_free(plain);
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

/* The translator indexes a vector of three with the argument, whatever it is. */
static void
guard_axis(LLVMBuilderRef builder, LLVMValueRef call, unsigned otherwise)
{
   LLVMValueRef axis = LLVMGetOperand(call, 0);
   if (LLVMIsAConstantInt(axis) && LLVMConstIntGetZExtValue(axis) < 3)
      return;

   LLVMPositionBuilderBefore(builder, call);
   LLVMValueRef valid =
      LLVMBuildICmp(builder, LLVMIntULT, axis, LLVMConstInt(LLVMTypeOf(axis), 3, false), "");
   LLVMSetOperand(call, 0,
                  LLVMBuildSelect(builder, valid, axis, LLVMConstNull(LLVMTypeOf(axis)), ""));

   LLVMValueRef guarded = LLVMInstructionClone(call);
   LLVMInsertIntoBuilder(builder, guarded);
   LLVMReplaceAllUsesWith(call,
                          LLVMBuildSelect(builder, valid, guarded,
                                          LLVMConstInt(LLVMTypeOf(call), otherwise, false), ""));
   LLVMInstructionEraseFromParent(call);
}

/* The translator takes a fence's arguments for constants. Those that are not become the strongest:
 * `values` holds a hexadecimal digit for each, from the right.
 */
static void
make_arguments_constant(LLVMBuilderRef builder, LLVMValueRef call, unsigned values)
{
   for (unsigned i = 0; values; i++, values >>= 4) {
      LLVMValueRef argument = LLVMGetOperand(call, i);
      if (!LLVMIsAConstantInt(argument))
         LLVMSetOperand(call, i, LLVMConstInt(LLVMTypeOf(argument), values & 0xf, false));
   }
}

static void
fix_built_in_calls(LLVMModuleRef module)
{
   enum {
      ALL_FENCES = 7,
      SEQ_CST = 5,
      DEVICE_SCOPE = 2
   };
   static const struct {
      const char *name;
      void (*fix)(LLVMBuilderRef builder, LLVMValueRef call, unsigned value);
      unsigned value;
   } functions[] = {
      {"_Z13get_global_idj", guard_axis, 0},
      {"_Z12get_local_idj", guard_axis, 0},
      {"_Z12get_group_idj", guard_axis, 0},
      {"_Z17get_global_offsetj", guard_axis, 0},
      {"_Z15get_global_sizej", guard_axis, 1},
      {"_Z14get_local_sizej", guard_axis, 1},
      {"_Z14get_num_groupsj", guard_axis, 1},
      {"_Z23get_enqueued_local_sizej", guard_axis, 1},
      {"_Z7barrierj", make_arguments_constant, ALL_FENCES},
      {"_Z9mem_fencej", make_arguments_constant, ALL_FENCES},
      {"_Z14read_mem_fencej", make_arguments_constant, ALL_FENCES},
      {"_Z15write_mem_fencej", make_arguments_constant, ALL_FENCES},
      {"_Z17sub_group_barrierj", make_arguments_constant, ALL_FENCES},
      {"_Z18work_group_barrierj", make_arguments_constant, ALL_FENCES},
      {"_Z17sub_group_barrierj12memory_scope", make_arguments_constant,
       ALL_FENCES | DEVICE_SCOPE << 4},
      {"_Z18work_group_barrierj12memory_scope", make_arguments_constant,
       ALL_FENCES | DEVICE_SCOPE << 4},
      {"_Z22atomic_work_item_fencej12memory_order12memory_scope", make_arguments_constant,
       ALL_FENCES | SEQ_CST << 4 | DEVICE_SCOPE << 8},
   };
   LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));

   for (unsigned i = 0; i < ARRAY_SIZE(functions); i++) {
      LLVMValueRef function = LLVMGetNamedFunction(module, functions[i].name);

      /* New uses go to the front of the list. */
      for (LLVMUseRef next, use = function ? LLVMGetFirstUse(function) : NULL; use; use = next) {
         next = LLVMGetNextUse(use);
         if (LLVMIsACallInst(LLVMGetUser(use)))
            functions[i].fix(builder, LLVMGetUser(use), functions[i].value);
      }
   }
   LLVMDisposeBuilder(builder);
}

void
module_prepare(LLVMModuleRef module, bool whole_program)
{
   for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
      set_linkage(f, whole_program);
      hide_overload(f);
      drop_integer_rounding(module, f);
   }

   LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
   LLVMErrorRef error = LLVMRunPasses(module, PASSES, NULL, options);
   if (error) {
      /* This LLVM has renamed a pass. Going on without any would give wrong results. */
      fprintf(stderr, "%s\n", LLVMGetErrorMessage(error));
      abort();
   }
   LLVMDisposePassBuilderOptions(options);

   for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f))
      remove_freezes(f);
   fix_built_in_calls(module);
   module_exchange_floats_as_integers(module);
   module_split_long_arrays(module);
}
