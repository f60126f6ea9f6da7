/* SPDX-License-Identifier: MIT */

/* Kernels and drivers run on the application's threads, and on threads that inherit their
 * floating-point state. They must neither depend on that state nor change it.
 */

#ifndef TREFOIL_UTIL_FLOAT_STATE_H
#define TREFOIL_UTIL_FLOAT_STATE_H

#include "util/detect_arch.h"

#if DETECT_ARCH_X86_64

#include <xmmintrin.h>

/* fegetenv() would add the x87 unit, and take longer than a small launch. */
struct float_state {
   unsigned mxcsr;
};

static inline void
float_state_enter(struct float_state *saved)
{
   saved->mxcsr = _mm_getcsr();
   if ((saved->mxcsr & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK)
      _mm_setcsr(_MM_MASK_MASK);
}

static inline void
float_state_leave(const struct float_state *saved)
{
   if (_mm_getcsr() != saved->mxcsr)
      _mm_setcsr(saved->mxcsr);
}

#else

#include <fenv.h>

struct float_state {
   fenv_t environment;
};

static inline void
float_state_enter(struct float_state *saved)
{
   fegetenv(&saved->environment);
   fesetenv(FE_DFL_ENV);
}

static inline void
float_state_leave(const struct float_state *saved)
{
   fesetenv(&saved->environment);
}

#endif
#endif
