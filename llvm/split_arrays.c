/* SPDX-License-Identifier: MIT */

/* A SPIR-V instruction has at most 65535 words, too few for the initialiser of a large table. Such
 * an array becomes a struct of shorter ones, which has the same layout.
 */

#include <llvm-c/Core.h>

#include "util/ralloc.h"

#include "llvm/jobs.h"

#define MAX_ELEMENTS 65000

static unsigned
member_count(LLVMTypeRef type)
{
   switch (LLVMGetTypeKind(type)) {
   case LLVMArrayTypeKind:
      return LLVMGetArrayLength(type);
   case LLVMStructTypeKind:
      return LLVMCountStructElementTypes(type);
   default:
      return 0;
   }
}

static bool
is_struct(LLVMTypeRef type)
{
   return LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

static bool
has_long_array(LLVMTypeRef type)
{
   const unsigned count = member_count(type);

   if (!is_struct(type))
      return count > MAX_ELEMENTS || (count && has_long_array(LLVMGetElementType(type)));

   for (unsigned i = 0; i < count; i++) {
      if (has_long_array(LLVMStructGetTypeAtIndex(type, i)))
         return true;
   }
   return false;
}

static LLVMValueRef
split(void *memory, LLVMValueRef constant)
{
   LLVMTypeRef type = LLVMTypeOf(constant);
   if (LLVMIsNull(constant) || LLVMIsUndef(constant) || !has_long_array(type))
      return constant;

   LLVMContextRef context = LLVMGetTypeContext(type);
   const unsigned count = member_count(type);
   LLVMValueRef *members = ralloc_array(memory, LLVMValueRef, count);
   for (unsigned i = 0; i < count; i++)
      members[i] = split(memory, LLVMGetAggregateElement(constant, i));

   /* Elements that were split need not have one type any more. */
   if (is_struct(type) || has_long_array(LLVMGetElementType(type))) {
      return LLVMConstStructInContext(context, members, count,
                                      is_struct(type) && LLVMIsPackedStruct(type));
   }

   unsigned pieces = 0;
   for (unsigned first = 0; first < count; first += MAX_ELEMENTS) {
      members[pieces++] = LLVMConstArray(LLVMGetElementType(type), &members[first],
                                         MIN2(count - first, MAX_ELEMENTS));
   }
   return LLVMConstStructInContext(context, members, pieces, false);
}

static void
replace_variable(LLVMModuleRef module, LLVMValueRef old, LLVMValueRef initialiser, const char *name)
{
   LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(initialiser), "",
                                                       LLVMGetPointerAddressSpace(LLVMTypeOf(old)));

   LLVMSetInitializer(variable, initialiser);
   LLVMSetLinkage(variable, LLVMGetLinkage(old));
   LLVMSetAlignment(variable, LLVMGetAlignment(old));
   LLVMSetGlobalConstant(variable, LLVMIsGlobalConstant(old));
   LLVMReplaceAllUsesWith(old, LLVMConstBitCast(variable, LLVMTypeOf(old)));
   LLVMDeleteGlobal(old);
   LLVMSetValueName2(variable, name, strlen(name));
}

void
module_split_long_arrays(LLVMModuleRef module)
{
   /* Backwards, since replacements are added at the end. */
   for (LLVMValueRef previous, variable = LLVMGetLastGlobal(module); variable;
        variable = previous) {
      previous = LLVMGetPreviousGlobal(variable);

      LLVMValueRef initialiser = LLVMGetInitializer(variable);
      if (!initialiser)
         continue;

      size_t length;
      char *name = ralloc_strdup(NULL, LLVMGetValueName2(variable, &length));
      LLVMValueRef pieces = split(name, initialiser);
      if (pieces != initialiser)
         replace_variable(module, variable, pieces, name);
      ralloc_free(name);
   }
}
