/* SPDX-License-Identifier: MIT */

/* The built-in library, as generate.c stores it. */

#ifndef TREFOIL_NIR_BUILTINS_LIBRARY_H
#define TREFOIL_NIR_BUILTINS_LIBRARY_H

#include "nir.h"

#define LIBRARY_PREFIX "__trefoil_"

/* A serialised shader that defines one function. It may declare others. */
struct library_entry {
   const char *name;
   unsigned offset;
   unsigned size;
};

/* Sorted by name. */
extern const struct library_entry library_entries[];
extern const unsigned library_entry_count;
extern const char library_data[];

/* Gives a function a copy of a body from another shader, with its variables and callees. */
void library_copy_body(nir_function *function, const nir_function_impl *body);

#endif
