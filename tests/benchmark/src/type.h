/* SPDX-License-Identifier: MIT */

/* The element types of kernel arguments, as the host stores them. */

#ifndef TYPE_H
#define TYPE_H

#include <stdbool.h>

enum type_kind {
   TYPE_SIGNED,
   TYPE_UNSIGNED,
   TYPE_FLOAT,
   TYPE_UNORM
};

struct type {
   enum type_kind kind;
   unsigned size; /* bytes in one lane */
   unsigned lanes;
};

bool type_parse(struct type *type, const char *name);
bool type_is_integer(const struct type *type);

/* Access to one lane.  Integers are rounded down and wrap around. */
void type_store(const struct type *type, void *to, double value);
double type_load(const struct type *type, const void *from);

#endif
