/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_FILL_H
#define TREFOIL_CORE_FILL_H

#include <stdalign.h>

#include "core/copy.h"

#define FILL_MAX_PATTERN_SIZE 128

/* Must stay where it is until the device is done. A texture's pattern is one texel. */
struct fill {
   struct location dst;
   struct region region;
   unsigned pattern_size; /* a power of two */
   alignas(16) uint8_t pattern[FILL_MAX_PATTERN_SIZE];
};

cl_int fill_issue(struct fill *fill, struct channel *channel);

#endif
