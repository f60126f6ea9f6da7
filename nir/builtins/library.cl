/* SPDX-License-Identifier: MIT */

/* The built-in library. Its parts are written for the type "real", and compiled for float and for
 * double. They are scalar, and shaped for devices that run work-items as SIMD lanes: no tables, and
 * branches only round what is rare.
 *
 * F(name) is a function of ours, which kernels can reach unless it is static. A plain built-in is
 * vtn's or libclc's. mad() may or may not be fused, and the error bounds hold either way.
 */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF
#pragma clang diagnostic ignored "-Wbitwise-conditional-parentheses"

/* Marks a branch that is worth taking. All others become selects. */
void keep_branch(void);

#define PASTE(a, b)  a##b
#define JOIN(a, b)   PASTE(a, b)
#define F(name)      JOIN(__trefoil_##name##_f, REAL_BITS)
#define VECTOR(size) JOIN(real, size)
#define pair         VECTOR(2)
#define as_real      JOIN(as_, real)
#define as_ireal     JOIN(as_, ireal)
#define as_ureal     JOIN(as_, ureal)

/* A function that kernels call by its own name, which is not overloaded. */
#define IMPORT(name) __trefoil_import_##name

/* Where a function has forms with and without a feature, the linker chooses for the device. */
#define WITH(feature, name)    JOIN(F(name), _with_##feature)
#define WITHOUT(feature, name) JOIN(F(name), _without_##feature)

#define MANTISSA_BITS PICK(23, 52)
#define EXPONENT_BIAS PICK(127, 1023)
#define SIGN_BIT      ((ureal)1 << (REAL_BITS - 1))
#define REAL_MIN      PICK(FLT_MIN, DBL_MIN)
#define REAL_EPSILON  PICK(FLT_EPSILON, DBL_EPSILON)
#define REAL_INFINITY ((real)INFINITY)
#define REAL_NAN      ((real)NAN)
#define R(constant)   ((real)(constant))

/* Adding this rounds to an integer, which then lies in the low bits of the sum. */
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

#define REAL_BITS            32
#define real                 float
#define ireal                int
#define ureal                uint
#define PICK(single, double) (single)
#include "parts.cl"
#include "single.cl"

#undef REAL_BITS
#undef real
#undef ireal
#undef ureal
#undef PICK

#define REAL_BITS            64
#define real                 double
#define ireal                long
#define ureal                ulong
#define PICK(single, double) (double)
#include "parts.cl"

#include "dot_product.cl"
#include "enqueue.cl"
