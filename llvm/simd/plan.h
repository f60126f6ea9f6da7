/* SPDX-License-Identifier: MIT */

/* Compares ways to lay a kernel's work-items out in lanes. */

#pragma once

#include "cost.h"

struct plan {
   /* Prepared for the gang. */
   nir_shader *nir;
   struct gang gang;
   struct cost cost;
   bool transposed;
};

/* May change `nir`. The plan's own shader belongs to `memory`. */
struct plan plan_choose(void *memory, nir_shader *nir, const struct simd_request *request);

/* See struct simd_code. */
uint32_t plan_longest_run(const struct plan *plan);
