/* SPDX-License-Identifier: MIT */

/* What a memory intrinsic moves, and the way that it is best done. */

#pragma once

#include "shape.h"

enum access_space {
   SPACE_GLOBAL,
   /* Global memory, through a narrowed address. */
   SPACE_BUFFER,
   SPACE_SHARED,
   SPACE_SCRATCH,
   SPACE_UBO,
   SPACE_CONSTANT,
};

enum access_kind {
   ACCESS_LOAD,
   ACCESS_STORE,
   ACCESS_MODIFY,
};

enum access_pattern {
   /* All lanes of a slice use one address. */
   PATTERN_BROADCAST,
   /* Lanes are close enough for whole vectors to be moved and shuffled. */
   PATTERN_DENSE,
   PATTERN_SCATTERED,
};

struct access {
   nir_intrinsic_instr *intr;
   enum access_space space;
   enum access_kind kind;

   unsigned components;
   unsigned element_bytes;

   /* Only in SPACE_BUFFER. */
   nir_scalar base;
   /* In SPACE_GLOBAL, a whole address. */
   nir_scalar offset;
   /* Of the address. */
   struct shape shape;

   enum access_pattern pattern;
   /* The pattern is a guess, and the access is scattered where that fails. */
   bool needs_test;
};

/* Returns false if the instruction is no access. */
bool access_init(struct access *access, const struct shapes *shapes, nir_instr *instr);

/* Other threads change such memory, so it must not be kept in registers. */
static inline bool
access_is_volatile(const struct access *access)
{
   return access->space <= SPACE_BUFFER && nir_intrinsic_has_access(access->intr) &&
          nir_intrinsic_access(access->intr) & (ACCESS_VOLATILE | ACCESS_COHERENT);
}

/* Then trying each word of it costs less than a gather. */
static inline bool
scratch_is_tiny(const nir_shader *nir, const struct access *access)
{
   return access->space == SPACE_SCRATCH && nir->scratch_size <= 16 * access->element_bytes;
}

#define MAX_OPERANDS (NIR_MAX_VEC_COMPONENTS + 4)

/* The values that emitting an instruction reads. Phis and moves read none. */
unsigned instr_operands(nir_instr *instr, nir_scalar operands[MAX_OPERANDS]);
