/* SPDX-License-Identifier: MIT */

#pragma once

#include <llvm-c/Core.h>

/* For processors without mask registers, once all other optimisation is done. */
void widen_masks(LLVMValueRef function);
