/* SPDX-License-Identifier: MIT */

/* Which pointer an address was computed from, and so which object it reaches. */

#pragma once

#include "access.h"

/* Pointers further into constant buffer 0 than this many 64-bit words are not told apart. */
#define MAX_ARGUMENT_SLOTS 256

/* The one term of a 64-bit sum that can be a pointer. */
struct origin {
   enum {
      ORIGIN_UNREACHED,
      ORIGIN_NONE,
      ORIGIN_POINTER,
      ORIGIN_UNCLEAR
   } kind;
   nir_scalar pointer;
};

struct origins {
   const struct shapes *shapes;
   struct origin *of_def;
};

/* The result is freed with the shapes. */
struct origins *origins_analyze(nir_function_impl *impl, const struct shapes *shapes);

struct origin origin_of(const struct origins *origins, nir_scalar value);

/* The access must be to global memory. */
static inline struct origin
origin_of_access(const struct origins *origins, const struct access *access)
{
   return origin_of(origins, access->base.def ? access->base : access->offset);
}

/* The slot of the argument into whose object the access goes, or -1 if that is not known. */
int origins_argument(const struct origins *origins, const struct access *access);

/* Of two accesses, at least one of which writes. */
bool origins_may_overlap(const struct origins *origins, const struct access *a,
                         const struct access *b);

static inline bool
is_computed(nir_scalar value)
{
   nir_instr_type type = nir_def_instr(value.def)->type;
   return type == nir_instr_type_alu || type == nir_instr_type_phi;
}
