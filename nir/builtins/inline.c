/* SPDX-License-Identifier: MIT */

/* Built-ins that are a few instructions at any width, and that vtn would take from libclc or
 * translate by GLSL's rules.
 */

#include "nir_builtin_builder.h"

#include "private.h"

static nir_def *
float_like(nir_builder *b, nir_def *model, double value)
{
   return nir_imm_floatN_t(b, value, model->bit_size);
}

nir_def *
builtins_build_dot(nir_builder *b, nir_def *x, nir_def *y)
{
   nir_def *sum = nir_fmul(b, nir_channel(b, x, 0), nir_channel(b, y, 0));
   for (unsigned i = 1; i < x->num_components; i++)
      sum = nir_ffma(b, nir_channel(b, x, i), nir_channel(b, y, i), sum);
   return sum;
}

nir_def *
builtins_build_is_normal(nir_builder *b, nir_def *x)
{
   nir_def *infinity = float_like(b, x, INFINITY), *exponent = nir_iand(b, x, infinity);
   return nir_iand(b, nir_ine_imm(b, exponent, 0), nir_ine(b, exponent, infinity));
}

static nir_def *
build_sign(nir_builder *b, nir_def *x)
{
   nir_def *zero = float_like(b, x, 0);
   nir_def *unit = nir_copysign(b, float_like(b, x, 1), x);
   return nir_bcsel(b, nir_flt(b, zero, nir_fabs(b, x)), unit,
                    nir_bcsel(b, nir_feq(b, x, x), x, zero));
}

/* Just under a half, since the sum of a half and its predecessor would be rounded to 1. */
static nir_def *
build_round(nir_builder *b, nir_def *x)
{
   nir_def *bias = nir_iadd_imm(b, float_like(b, x, 0.5), -1);
   return nir_ftrunc(b, nir_fadd(b, x, nir_copysign(b, bias, x)));
}

static nir_def *
build_unsigned_mad_sat(nir_builder *b, nir_def *x, nir_def *y, nir_def *z)
{
   nir_def *overflow = nir_ine_imm(b, nir_umul_high(b, x, y), 0);
   return nir_bcsel(b, overflow, nir_imm_intN_t(b, -1, x->bit_size),
                    nir_uadd_sat(b, nir_imul(b, x, y), z));
}

static nir_def *
build_signed_mad_sat(nir_builder *b, nir_def *x, nir_def *y, nir_def *z)
{
   unsigned top = x->bit_size - 1;
   nir_def *low = nir_iadd(b, nir_imul(b, x, y), z);
   nir_def *carry = nir_b2iN(b, nir_ult(b, low, z), x->bit_size);
   nir_def *high = nir_iadd(b, nir_iadd(b, nir_imul_high(b, x, y), nir_ishr_imm(b, z, top)), carry);
   nir_def *limit =
      nir_ixor(b, nir_ishr_imm(b, high, top), nir_imm_intN_t(b, BITFIELD64_MASK(top), x->bit_size));
   return nir_bcsel(b, nir_ieq(b, high, nir_ishr_imm(b, low, top)), low, limit);
}

nir_def *
builtins_build_bitfield_insert(nir_builder *b, nir_def *base, nir_def *insert, nir_def *offset,
                               nir_def *count)
{
   offset = nir_u2u32(b, offset);
   count = nir_u2u32(b, count);
   nir_def *ones = nir_imm_intN_t(b, -1, base->bit_size);
   nir_def *mask = nir_ishl(b, nir_ushr(b, ones, nir_isub_imm(b, base->bit_size, count)), offset);
   return nir_bcsel(b, nir_ieq_imm(b, count, 0), base,
                    nir_bitselect(b, base, nir_ishl(b, insert, offset), mask));
}

nir_def *
builtins_build_bitfield_extract(nir_builder *b, nir_def *base, nir_def *offset, nir_def *count,
                                bool is_signed)
{
   count = nir_u2u32(b, count);
   nir_def *unused = nir_isub_imm(b, base->bit_size, count);
   nir_def *at_top = nir_ishl(b, base, nir_isub(b, unused, nir_u2u32(b, offset)));
   return nir_bcsel(b, nir_ieq_imm(b, count, 0), nir_imm_intN_t(b, 0, base->bit_size),
                    is_signed ? nir_ishr(b, at_top, unused) : nir_ushr(b, at_top, unused));
}

nir_def *
builtins_build_bit_reverse(nir_builder *b, nir_def *x)
{
   nir_def *low = nir_bitfield_reverse(b, nir_u2u32(b, x));
   if (x->bit_size <= 32)
      return nir_u2uN(b, nir_ushr_imm(b, low, 32 - x->bit_size), x->bit_size);
   nir_def *high = nir_bitfield_reverse(b, nir_unpack_64_2x32_split_y(b, x));
   return nir_pack_64_2x32_split(b, high, low);
}

nir_def *
builtins_build_inline(nir_builder *b, const struct std_call *call)
{
   nir_def *x = call->args[0], *y = call->args[1], *z = call->args[2];

   switch (call->op) {
   case OpenCLstd_Degrees:
      return nir_degrees(b, x);
   case OpenCLstd_Radians:
      return nir_radians(b, x);
   case OpenCLstd_Mix:
      return nir_ffma(b, nir_fsub(b, y, x), z, x);
   case OpenCLstd_Step:
      return nir_bcsel(b, nir_flt(b, y, x), float_like(b, x, 0), float_like(b, x, 1));
   case OpenCLstd_Smoothstep:
      return nir_smoothstep(b, x, y, z);
   case OpenCLstd_Sign:
      return build_sign(b, x);
   case OpenCLstd_Round:
      return build_round(b, x);
   case OpenCLstd_UMad_sat:
      return build_unsigned_mad_sat(b, x, y, z);
   case OpenCLstd_SMad_sat:
      return build_signed_mad_sat(b, x, y, z);
   default:
      return NULL;
   }
}
