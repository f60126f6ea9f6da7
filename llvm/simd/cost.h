/* SPDX-License-Identifier: MIT */

/* Rough figures for comparing ways to run one kernel. */

#pragma once

#include "shape.h"

struct cost {
   /* Cycles for one gang, with loops given a typical count. */
   float cycles;
   /* Machine instructions for one gang, with each loop counted once. */
   unsigned size;
   bool has_loops;
   bool has_gathers;
   /* A loop in which all is uniform. */
   bool has_scalar_loop;
   /* Whether lanes leave the deepest loop at different times. */
   bool hot_loop_is_masked;
};

struct cost cost_estimate(nir_function_impl *impl, const struct shapes *shapes);

/* How many slices it takes to keep the processor busy where the kernel spends its time. */
float cost_latency_ratio(nir_function_impl *impl, const struct shapes *shapes);

/* The vector registers that one slice needs where the kernel spends its time. */
unsigned cost_register_pressure(nir_function_impl *impl, const struct shapes *shapes);
