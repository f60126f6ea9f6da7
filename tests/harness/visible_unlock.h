/* SPDX-License-Identifier: MIT */

/* Included first in all that is built with ThreadSanitizer, which takes the plain store in Mesa's
 * contended unlock for a race. Mesa's own remedy changes the mutex's size, and so would need all of
 * Mesa built again.
 */

#ifndef TREFOIL_TESTS_VISIBLE_UNLOCK_H
#define TREFOIL_TESTS_VISIBLE_UNLOCK_H

#include "util/simple_mtx.h"

static inline void
visible_unlock(simple_mtx_t *mutex)
{
   if (p_atomic_xchg(&mutex->val, 0) != 1)
      futex_wake(&mutex->val, 1);
}

#define simple_mtx_unlock visible_unlock

#endif
