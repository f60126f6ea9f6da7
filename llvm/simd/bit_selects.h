/* SPDX-License-Identifier: MIT */

#pragma once

#include <llvm-c/Core.h>

/* For AVX-512, once all other optimisation is done. */
void fence_bit_selects(LLVMValueRef function);
