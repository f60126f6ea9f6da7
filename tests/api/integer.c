/* SPDX-License-Identifier: MIT */

/* Integer built-ins, in every width and signedness. */

#include <stdio.h>
#include <stdlib.h>

#include "numbers.h"

#define SAMPLES 1024

/* Takes x, y and z. A bit field is placed by z. */
typedef __int128 (*integer_reference)(const struct number_type *type, const __int128 *args);

struct field {
   unsigned offset, count;
};

static struct field
field_of(const struct number_type *type, __int128 z)
{
   unsigned offset = (uint8_t)z % type->bits;
   return (struct field){offset, (uint8_t)z % (type->bits - offset + 1)};
}

static __int128
mad_sat(const struct number_type *type, const __int128 *args)
{
   __int128 min = (__int128)number_min(type), max = (__int128)number_max(type), result;
   if (__builtin_mul_overflow(args[0], args[1], &result) || result > 2 * max + 2)
      return max;
   return CLAMP(result + args[2], min, max);
}

static __int128
bitfield_insert(const struct number_type *type, const __int128 *args)
{
   struct field field = field_of(type, args[2]);
   uint64_t mask = BITFIELD64_RANGE(field.offset, field.count);
   return (args[0] & ~mask) | ((uint64_t)args[1] << field.offset & mask);
}

static __int128
bitfield_extract_signed(const struct number_type *type, const __int128 *args)
{
   struct field field = field_of(type, args[2]);
   __int128 size = (__int128)1 << field.count, bits = args[0] >> field.offset & (size - 1);
   return 2 * bits >= size ? bits - size : bits;
}

static __int128
bit_reverse(const struct number_type *type, const __int128 *args)
{
   __int128 result = 0;
   for (unsigned i = 0; i < type->bits; i++)
      result = result << 1 | (args[0] >> i & 1);
   return result;
}

static __int128
dot_of_bytes(const struct number_type *type, const __int128 *args)
{
   __int128 sum = 0;
   for (unsigned i = 0; i < 32; i += 8)
      sum += (__int128)(uint8_t)(args[0] >> i) * (int8_t)(args[1] >> i);
   return sum;
}

static void
check_type(const struct number_type *type, const char *expression, integer_reference reference)
{
   static long double values[SAMPLES][3];
   for (unsigned i = 0; i < SAMPLES * 3; i++)
      values[i / 3][i % 3] = number_random(type);

   char source[512];
   snprintf(source, sizeof(source),
            "typedef %s T;\n"
            "kernel void k(global T *in, global ulong *out) {\n"
            "   T x = in[3 * get_global_id(0)], y = in[3 * get_global_id(0) + 1];\n"
            "   T z = in[3 * get_global_id(0) + 2];\n"
            "   uint bits = 8 * sizeof(T), offset = (uchar)z %% bits;\n"
            "   uint count = (uchar)z %% (bits - offset + 1);\n"
            "   out[get_global_id(0)] = %s;\n"
            "}\n",
            type->name, expression);
   cl_kernel kernel = fixture_kernel(source, "-cl-std=CL3.0");
   cl_ulong results[SAMPLES];
   cl_mem in = number_buffer(type, values[0], sizeof(values) / sizeof(values[0][0]));
   cl_mem out = fixture_buffer(sizeof(results), NULL);
   SET_ARG(kernel, 0, in);
   SET_ARG(kernel, 1, out);
   fixture_launch(kernel, SAMPLES, 0);
   fixture_read(out, results, sizeof(results));

   for (unsigned i = 0; i < SAMPLES; i++) {
      const long double *v = values[i];
      uint64_t want = reference(type, (__int128[]){(__int128)v[0], (__int128)v[1], (__int128)v[2]});
      CHECK_MSG(!((results[i] ^ want) & BITFIELD64_MASK(type->bits)),
                "%s is wrong for %s %.0Lf, %.0Lf, %.0Lf", expression, type->name, v[0], v[1], v[2]);
   }
}

static void
check_all_types(const char *expression, integer_reference reference)
{
   for (unsigned i = 0; i < NUMBER_HALF; i++)
      check_type(&number_types[i], expression, reference);
}

TEST(mad_sat_saturates_once)
{
   check_all_types("mad_sat(x, y, z)", mad_sat);
}

TEST(extended_bit_ops)
{
   fixture_require_extension("cl_khr_extended_bit_ops");
   check_all_types("bitfield_insert(x, y, offset, count)", bitfield_insert);
   check_all_types("bitfield_extract_signed(x, offset, count)", bitfield_extract_signed);
   check_all_types("bit_reverse(x)", bit_reverse);
}

TEST(dot_product)
{
   fixture_require_extension("cl_khr_integer_dot_product");
   check_all_types("dot(as_uchar4((uint)x), as_char4((uint)y))", dot_of_bytes);
   check_all_types("dot_4x8packed_us_int(x, y)", dot_of_bytes);
}
