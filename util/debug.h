/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_UTIL_DEBUG_H
#define TREFOIL_UTIL_DEBUG_H

#include <stdbool.h>
#include <stdint.h>

#include "util/macros.h"

/* The flags of TREFOIL_DEBUG. debug.c has their names and descriptions. */
enum debug_flag {
   DEBUG_ERRORS = BITFIELD_BIT(0),
   DEBUG_SYNC = BITFIELD_BIT(1),
   DEBUG_PERF = BITFIELD_BIT(2),
   DEBUG_TRACE = BITFIELD_BIT(3),
   DEBUG_DUMP = BITFIELD_BIT(4),
   DEBUG_SPIRV = BITFIELD_BIT(5),
   DEBUG_NIR = BITFIELD_BIT(6),
   DEBUG_ASM = BITFIELD_BIT(7),
   DEBUG_LLVM = BITFIELD_BIT(8),
};

extern uint32_t trefoil_debug;

/* Reads the environment. The platform does so before any object exists. */
void debug_flags_init(void);

static inline bool
debug_enabled(uint32_t flags)
{
   return unlikely(trefoil_debug & flags);
}

#endif
