/* SPDX-License-Identifier: MIT */

#ifndef CPU_LOOP_INPUTS_H
#define CPU_LOOP_INPUTS_H

#include <stdbool.h>
#include <stdint.h>

#define CPU_MAX_LOOP_INPUTS 32

struct nir_shader;

/* What decides how often a kernel's loops run, besides the shape of the grid. Two launches that
 * agree in these take about the same time.
 */
struct cpu_loop_inputs {
   /* False if something else may decide it, such as the contents of a buffer. */
   bool known;

   /* Indices of 32-bit words in constant buffer 0. */
   unsigned num_words;
   uint16_t words[CPU_MAX_LOOP_INPUTS];
};

struct cpu_loop_inputs cpu_find_loop_inputs(struct nir_shader *nir);

#endif
