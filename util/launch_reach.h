/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_UTIL_LAUNCH_REACH_H
#define TREFOIL_UTIL_LAUNCH_REACH_H

#include <stdbool.h>
#include <stdint.h>

/* What the frontend can promise a driver about the memory that a launch reaches. */
struct launch_reach {
   /* No object is larger. */
   uint64_t largest_object;

   /* What the kernel writes through one pointer in its input, it reaches through no other. */
   bool disjoint_arguments;
};

#endif
