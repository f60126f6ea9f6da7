/* SPDX-License-Identifier: MIT */

/* In x[i * step], lanes read whole vectors only if the compiler knows the step. So a kernel is
 * compiled for the values of such arguments, while they are small.
 */

#ifndef CPU_FACTORS_H
#define CPU_FACTORS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define CPU_MAX_FACTORS 8

struct nir_shader;

/* The integer arguments by which a kernel multiplies what it derives from a work-item's id. */
struct cpu_factors {
   unsigned count;
   /* In constant buffer 0. */
   uint16_t offsets[CPU_MAX_FACTORS];
   uint8_t sizes[CPU_MAX_FACTORS];
};

/* 0 stands for any value. */
struct cpu_factor_key {
   uint8_t values[CPU_MAX_FACTORS];
};

static inline bool
cpu_factors_are_folded(const struct cpu_factor_key *key)
{
   return memcmp(key, &(struct cpu_factor_key){0}, sizeof(*key)) != 0;
}

struct cpu_factors cpu_find_factors(struct nir_shader *nir);

struct cpu_factor_key cpu_read_factors(const struct cpu_factors *factors, const void *arguments);

bool cpu_nir_fold_factors(struct nir_shader *nir, const struct cpu_factors *factors,
                          const struct cpu_factor_key *key);

#endif
