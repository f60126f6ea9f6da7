/* SPDX-License-Identifier: MIT */

/* The translator aborts on atomic_compare_exchange_*() of floating-point values. They compare bits,
 * so the integer function of the same width does as well.
 */

#include <llvm-c/Core.h>

#include "util/ralloc.h"

#include "llvm/jobs.h"

/* The object, the expected and the desired value, two orders and a scope. */
#define MAX_PARAMETERS 6
#define DESIRED        2

static LLVMValueRef
declare_integer_form(LLVMModuleRef module, LLVMValueRef function, const char *name,
                     LLVMTypeRef integer)
{
   LLVMTypeRef type = LLVMGlobalGetValueType(function), parameters[MAX_PARAMETERS];

   LLVMGetParamTypes(type, parameters);
   for (unsigned i = 0; i < DESIRED; i++)
      parameters[i] = LLVMPointerType(integer, LLVMGetPointerAddressSpace(parameters[i]));
   parameters[DESIRED] = integer;

   /* Before the order, the only small letters after _Atomic stand for the type. */
   char *mangled = ralloc_strdup(NULL, name);
   const char *end = strstr(mangled, "memory_order");
   for (char *c = strstr(mangled, "_Atomic"); *c && c != end; c++) {
      if (*c == 'f' || *c == 'd')
         *c = *c == 'f' ? 'i' : 'l';
   }

   LLVMValueRef result = LLVMGetNamedFunction(module, mangled);
   if (!result) {
      result = LLVMAddFunction(
         module, mangled,
         LLVMFunctionType(LLVMGetReturnType(type), parameters, LLVMCountParamTypes(type), false));
      LLVMSetFunctionCallConv(result, LLVMGetFunctionCallConv(function));
   }
   ralloc_free(mangled);
   return result;
}

static void
redirect_call(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef function)
{
   LLVMValueRef arguments[MAX_PARAMETERS];
   const unsigned count = LLVMCountParams(function);

   LLVMPositionBuilderBefore(builder, call);
   for (unsigned i = 0; i < count; i++) {
      arguments[i] = LLVMBuildBitCast(builder, LLVMGetOperand(call, i),
                                      LLVMTypeOf(LLVMGetParam(function, i)), "");
   }

   LLVMValueRef redirected =
      LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
   LLVMSetInstructionCallConv(redirected, LLVMGetFunctionCallConv(function));
   LLVMReplaceAllUsesWith(call, redirected);
   LLVMInstructionEraseFromParent(call);
}

void
module_exchange_floats_as_integers(LLVMModuleRef module)
{
   LLVMContextRef context = LLVMGetModuleContext(module);
   LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);

   for (LLVMValueRef next, f = LLVMGetFirstFunction(module); f; f = next) {
      const char *name = LLVMGetValueName2(f, &(size_t){0});
      const unsigned bits = strstr(name, "U7_Atomicf") ? 32 : strstr(name, "U7_Atomicd") ? 64 : 0;

      next = LLVMGetNextFunction(f);
      if (!bits || !LLVMIsDeclaration(f) || !strstr(name, "atomic_compare_exchange_") ||
          LLVMCountParams(f) <= DESIRED || LLVMCountParams(f) > MAX_PARAMETERS)
         continue;

      /* OpenCL C has no pointers to functions, so every use is a call. */
      LLVMValueRef integer_form =
         declare_integer_form(module, f, name, LLVMIntTypeInContext(context, bits));
      while (LLVMGetFirstUse(f))
         redirect_call(builder, LLVMGetUser(LLVMGetFirstUse(f)), integer_form);
      LLVMDeleteFunction(f);
   }
   LLVMDisposeBuilder(builder);
}
