/* SPDX-License-Identifier: MIT */

#include "util/debug.h"

#include "util/u_debug.h"

uint32_t trefoil_debug;

static const struct debug_named_value debug_flags[] = {
   {"errors", DEBUG_ERRORS, "Say which argument of which call was wrong"},
   {"sync", DEBUG_SYNC, "Wait for the device after each command"},
   {"perf", DEBUG_PERF, "Print each kernel's count and time at exit"},
   {"trace", DEBUG_TRACE, "Write a timeline of commands for Perfetto"},
   {"dump", DEBUG_DUMP, "Save each launch's buffers before and after"},
   {"spirv", DEBUG_SPIRV, "Print each program's SPIR-V"},
   {"nir", DEBUG_NIR, "Print each kernel's NIR"},
   {"llvm", DEBUG_LLVM, "Print the CPU device's LLVM IR"},
   {"asm", DEBUG_ASM, "Print the CPU device's machine code"},
   DEBUG_NAMED_VALUE_END,
};

void
debug_flags_init(void)
{
   trefoil_debug = debug_get_flags_option("TREFOIL_DEBUG", debug_flags, 0);
}
