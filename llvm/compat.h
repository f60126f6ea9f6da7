/* SPDX-License-Identifier: MIT */

/* All that differs between the LLVM versions that Trefoil builds with. */

#ifndef TREFOIL_LLVM_COMPAT_H
#define TREFOIL_LLVM_COMPAT_H

#include <llvm-c/Core.h>
#include <llvm/Config/llvm-config.h>

/* Named in a pipeline, the pass would abort if one round leaves it more to do. */
#if LLVM_VERSION_MAJOR >= 18
#define COMPAT_INSTCOMBINE "instcombine<no-verify-fixpoint>"
#else
#define COMPAT_INSTCOMBINE "instcombine"
#endif

#if LLVM_VERSION_MAJOR >= 19
#define COMPAT_LOWER_SWITCH "lower-switch"
#else
#define COMPAT_LOWER_SWITCH "lowerswitch"
#endif

/* clang's queue_t. May be NULL if the source has none. */
static inline LLVMTypeRef
compat_queue_type(LLVMContextRef context)
{
#if LLVM_VERSION_MAJOR >= 17
   return LLVMTargetExtTypeInContext(context, "spirv.Queue", NULL, 0, NULL, 0);
#else
   LLVMTypeRef queue = LLVMGetTypeByName2(context, "opencl.queue_t");
   return queue ? LLVMPointerType(queue, 0) : NULL;
#endif
}

#endif
