/* SPDX-License-Identifier: MIT */

/* From LLVM IR to an object file for this processor. */

#pragma once

#include <llvm-c/TargetMachine.h>

#include "abi.h"

/* Kept for the life of the process. NULL if LLVM lacks the target. */
LLVMTargetMachineRef machine_get(enum simd_isa isa);

LLVMModuleRef machine_create_module(LLVMTargetMachineRef machine, LLVMContextRef context);

void machine_promote_variables(LLVMValueRef function);

/* What goes through LLVM's own vectorisers. */
enum scalar_code {
   SCALARS_STAY,
   SCALARS_IN_A_ROW,
   /* Those too. */
   SCALARS_IN_LOOPS,
};

void machine_optimize(enum simd_isa isa, LLVMModuleRef module, enum scalar_code scalars);

/* Returns NULL on failure. Changes the module. */
LLVMMemoryBufferRef machine_emit(LLVMTargetMachineRef machine, LLVMModuleRef module,
                                 LLVMCodeGenFileType type);
