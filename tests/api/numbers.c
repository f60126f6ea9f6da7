/* SPDX-License-Identifier: MIT */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "numbers.h"

const struct number_type number_types[] = {
   {"char", 8, true},
   {"uchar", 8},
   {"short", 16, true},
   {"ushort", 16},
   {"int", 32, true},
   {"uint", 32},
   {"long", 64, true},
   {"ulong", 64},
   {"half", 16, true, 11, 15, "cl_khr_fp16", CL_DEVICE_HALF_FP_CONFIG},
   {"float", 32, true, 24, 127, NULL, CL_DEVICE_SINGLE_FP_CONFIG},
   {"double", 64, true, 53, 1023, "cl_khr_fp64", CL_DEVICE_DOUBLE_FP_CONFIG},
};

const char number_pragmas[] = "#ifdef cl_khr_fp16\n"
                              "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                              "#endif\n";

bool
number_is_supported(const struct number_type *type)
{
   return !type->extension || fixture_has_extension(type->extension);
}

long double
number_max(const struct number_type *type)
{
   if (type->precision)
      return ldexpl(2 - ldexpl(1, 1 - type->precision), type->max_exponent);
   return ldexpl(1, (int)type->bits - type->is_signed) - 1;
}

long double
number_min(const struct number_type *type)
{
   return type->is_signed ? -number_max(type) - !type->precision : 0;
}

static long double
smallest_normal(const struct number_type *type)
{
   return ldexpl(1, 1 - type->max_exponent);
}

bool
number_may_be_flushed(const struct number_type *type, long double x)
{
   return type->precision && x != 0 && fabsl(x) < smallest_normal(type) &&
          !(fixture_device_value(type->config) & CL_FP_DENORM);
}

long double
number_ulp(const struct number_type *type, long double x)
{
   return ldexpl(1, ilogbl(fmaxl(fabsl(x), smallest_normal(type))) + 1 - type->precision);
}

long double
number_round(const struct number_type *type, long double x, long double (*to_integer)(long double))
{
   if (!type->precision)
      return isnan(x) ? 0 : fminl(fmaxl(to_integer(x), number_min(type)), number_max(type)) + 0.0L;
   if (!isfinite(x))
      return x;

   long double rounded = to_integer(x / number_ulp(type, x)) * number_ulp(type, x);
   if (fabsl(rounded) <= number_max(type))
      return rounded;
   return copysignl(to_integer(copysignl(0.75, x)) != 0 ? INFINITY : number_max(type), x);
}

static long double
random_magnitude(const struct number_type *type)
{
   long double fraction = ldexpl(test_random(), -32) + ldexpl(test_random(), -64);
   int range = type->precision ? type->max_exponent + type->precision : (int)type->bits;
   int choice = (int)(test_random() >> 1);
   const long double special[] = {0, 0.5, 1, 2, INFINITY, NAN, number_max(type), 65520};

   switch (test_random() % 8) {
   case 0:
      return special[choice % ARRAY_SIZE(special)];
   case 1:
      return ldexpl(fraction, type->precision ? choice % (2 * range) - range : range);
   case 2:
      return 1 + ldexpl(fraction - 0.5, -(choice % (int)type->bits));
   case 3:
      return floorl(fraction * 600) / 2;
   case 4:
      /* A few bits: near a power of two, or a tie in a narrower type. */
      return ldexpl(1 + ldexpl(1, -(int)(test_random() % 56)), choice % 65) - test_random() % 3;
   case 5:
      return ldexpl(fraction, choice % 65);
   default:
      return ldexpl(fraction, choice % 8);
   }
}

long double
number_random(const struct number_type *type)
{
   long double magnitude = random_magnitude(type);
   return number_round(type, type->is_signed && test_random() % 2 ? -magnitude : magnitude, rintl);
}

static uint64_t
encode(const struct number_type *type, long double x)
{
   if (!type->precision)
      return x < 0 ? (uint64_t)(int64_t)x : (uint64_t)x;

   uint64_t bits = (2 * (uint64_t)type->max_exponent + 1) << (type->precision - 1);
   if (isfinite(x)) {
      uint64_t field = ilogbl(number_ulp(type, x) / number_ulp(type, 0));
      bits = (field << (type->precision - 1)) + (uint64_t)(fabsl(x) / number_ulp(type, x));
   }
   bits |= (uint64_t)(isnan(x) != 0) << (type->precision - 2);
   return bits | (uint64_t)(signbit(x) != 0) << (type->bits - 1);
}

long double
number_decode(const struct number_type *type, const void *bytes)
{
   uint64_t bits = 0;
   memcpy(&bits, bytes, type->bits / 8);
   bool negative = type->is_signed && bits >> (type->bits - 1);
   if (!type->precision)
      return bits - (negative ? ldexpl(1, (int)type->bits) : 0);

   uint64_t fraction = bits & BITFIELD64_MASK(type->precision - 1);
   int field = (int)(bits >> (type->precision - 1)) & (2 * type->max_exponent + 1);
   long double magnitude = fraction * number_ulp(type, 0);
   if (field > 2 * type->max_exponent)
      magnitude = fraction ? NAN : INFINITY;
   else if (field)
      magnitude = ldexpl(magnitude + smallest_normal(type), field - 1);
   return negative ? -magnitude : magnitude;
}

cl_mem
number_buffer(const struct number_type *type, const long double *values, size_t count)
{
   size_t size = type->bits / 8;
   char *bytes = test_alloc(count * size);
   for (size_t i = 0; i < count; i++)
      memcpy(bytes + i * size, &(uint64_t){encode(type, values[i])}, size);
   cl_mem buffer = fixture_buffer(count * size, bytes);
   free(bytes);
   return buffer;
}

void
number_read(const struct number_type *type, cl_mem buffer, long double *values, size_t count)
{
   size_t size = type->bits / 8;
   char *bytes = test_alloc(count * size);
   fixture_read(buffer, bytes, count * size);
   for (size_t i = 0; i < count; i++)
      values[i] = number_decode(type, bytes + i * size);
   free(bytes);
}

bool
number_same(long double a, long double b)
{
   return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}
