/* SPDX-License-Identifier: MIT */

/* OpenCL's scalar types on the host. A long double holds any of their values. */

#ifndef TREFOIL_TEST_NUMBERS_H
#define TREFOIL_TEST_NUMBERS_H

#include "tests/harness/fixture.h"

struct number_type {
   const char *name;
   unsigned bits;
   bool is_signed;

   /* Floating-point types alone have these. */
   int precision, max_exponent;
   const char *extension;
   cl_device_info config;
};

enum {
   NUMBER_HALF = 8,
   NUMBER_FLOAT,
   NUMBER_DOUBLE,
   NUM_NUMBER_TYPES
};

/* The integers come first. */
extern const struct number_type number_types[NUM_NUMBER_TYPES];

/* Put this ahead of a program that uses the optional types. */
extern const char number_pragmas[];

bool number_is_supported(const struct number_type *type);
long double number_min(const struct number_type *type);
long double number_max(const struct number_type *type);

/* Whether the device may take the value for zero. */
bool number_may_be_flushed(const struct number_type *type, long double x);

/* The spacing of a floating-point type at x. */
long double number_ulp(const struct number_type *type, long double x);

/* With a function such as floorl(). Integers saturate. */
long double number_round(const struct number_type *type, long double x,
                         long double (*to_integer)(long double));

/* Limits, ties and other hard cases come often. */
long double number_random(const struct number_type *type);

cl_mem number_buffer(const struct number_type *type, const long double *values, size_t count);
long double number_decode(const struct number_type *type, const void *bytes);
void number_read(const struct number_type *type, cl_mem buffer, long double *values, size_t count);

/* Tells zeros apart, and takes all NaNs for the same. */
bool number_same(long double a, long double b);

#endif
