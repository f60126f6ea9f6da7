/* SPDX-License-Identifier: MIT */

/* Conversions that saturate or choose their rounding. NIR's own lowering does not take NaN to zero,
 * overflows the limits of half, and leaves drivers to round a double to half in one step.
 */

#include "nir_builtin_builder.h"

#include "library.h"
#include "private.h"
#include "util/compat.h"

struct int_range {
   int64_t min;
   uint64_t max;
};

static bool
is_signed(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_int;
}

static struct int_range
range_of(nir_alu_type type)
{
   unsigned bits = nir_alu_type_get_type_size(type);
   return is_signed(type) ? (struct int_range){u_intN_min(bits), u_intN_max(bits)}
                          : (struct int_range){0, u_uintN_max(bits)};
}

static unsigned
mantissa_bits(unsigned bit_size)
{
   return bit_size == 64 ? 52 : 23;
}

static bool
is_directed(nir_rounding_mode mode)
{
   return mode != nir_rounding_mode_undef && mode != nir_rounding_mode_rtne;
}

static nir_def *
rounds_away(nir_builder *b, nir_def *negative, nir_rounding_mode mode)
{
   if (mode == nir_rounding_mode_rtz)
      return nir_imm_false(b);
   return mode == nir_rounding_mode_rd ? negative : nir_inot(b, negative);
}

static nir_def *
saturate_int(nir_builder *b, nir_def *x, nir_alu_type from, nir_alu_type to)
{
   struct int_range source = range_of(from), target = range_of(to);
   if (target.min > source.min)
      x = nir_imax(b, x, nir_imm_intN_t(b, target.min, x->bit_size));
   if (target.max < source.max) {
      nir_def *max = nir_imm_intN_t(b, target.max, x->bit_size);
      x = is_signed(from) ? nir_imin(b, x, max) : nir_umin(b, x, max);
   }
   return nir_type_convert(b, x, from, to, nir_rounding_mode_undef);
}

static nir_def *
truncate_to_int(nir_builder *b, nir_def *x, nir_alu_type to)
{
   unsigned bits = nir_alu_type_get_type_size(to);
   if (bits < 32)
      return nir_i2iN(b, nir_f2i32(b, x), bits);
   return nir_type_convert(b, x, nir_type_float, to, nir_rounding_mode_undef);
}

static nir_def *
float_to_int(nir_builder *b, nir_def *x, nir_alu_type to, nir_rounding_mode mode, bool saturate)
{
   x = x->bit_size == 16 ? nir_f2f32(b, x) : x;
   if (mode == nir_rounding_mode_rtne)
      x = nir_fround_even(b, x);
   else if (mode == nir_rounding_mode_ru)
      x = nir_fceil(b, x);
   else if (mode == nir_rounding_mode_rd)
      x = nir_ffloor(b, x);
   if (!saturate)
      return truncate_to_int(b, x, to);

   struct int_range range = range_of(to);
   nir_def *min = nir_imm_floatN_t(b, range.min, x->bit_size);
   nir_def *max = nir_imm_floatN_t(b, range.max, x->bit_size);
   if (range.min)
      x = nir_bcsel(b, nir_feq(b, x, x), x, nir_imm_floatN_t(b, 0, x->bit_size));
   x = nir_bcsel(b, nir_flt(b, min, x), x, min);

   unsigned bits = nir_alu_type_get_type_size(to);
   if (bits <= mantissa_bits(x->bit_size))
      return truncate_to_int(b, nir_bcsel(b, nir_flt(b, x, max), x, max), to);

   /* As a float, the limit is the first value that does not fit. */
   return nir_bcsel(b, nir_flt(b, x, max), truncate_to_int(b, x, to),
                    nir_imm_intN_t(b, range.max, bits));
}

/* A device that makes a subnormal as it narrows may still flush it as it widens. */
static nir_def *
magnitude_as_double(nir_builder *b, nir_def *x)
{
   nir_def *bits = nir_iand_imm(b, x, 0x7fffffff);
   return nir_bcsel(b, nir_ult_imm(b, bits, 1 << 23), nir_fmul_imm(b, nir_i2f64(b, bits), 0x1p-149),
                    nir_f2f64(b, bits));
}

/* Rounds to the nearest, then steps to the neighbour if that went the wrong way. */
static nir_def *
double_to_single_directed(nir_builder *b, nir_def *x, nir_rounding_mode mode)
{
   nir_def *nearest = nir_f2f32(b, x);
   nir_def *got = magnitude_as_double(b, nearest), *wanted = nir_fabs(b, x);
   nir_def *away = rounds_away(b, nir_flt_imm(b, x, 0), mode);
   nir_def *step = nir_bcsel(b, away, nir_b2i32(b, nir_flt(b, got, wanted)),
                             nir_ineg(b, nir_b2i32(b, nir_flt(b, wanted, got))));
   return nir_iadd(b, nearest, step);
}

/* In integers, since NVIDIA's compiler gets the way above wrong for halves. */
static nir_def *
single_to_half_directed(nir_builder *b, nir_def *x, nir_rounding_mode mode)
{
   nir_def *magnitude = nir_iand_imm(b, x, 0x7fffffff);
   nir_def *away = rounds_away(b, nir_ilt_imm(b, x, 0), mode);

   /* The half's bits, followed by `excess` more. A normal half only has another exponent bias. */
   nir_def *significand =
      nir_umin(b, magnitude, nir_ior_imm(b, nir_iand_imm(b, x, 0x7fffff), 1 << 23));
   nir_def *wide = nir_imax(b, nir_iadd_imm(b, magnitude, -((127 - 15) << 23)), significand);
   nir_def *excess = nir_iclamp(b, nir_isub_imm(b, 126, nir_ushr_imm(b, magnitude, 23)),
                                nir_imm_int(b, 23 - 10), nir_imm_int(b, 31));

   nir_def *bias = nir_isub(b, nir_ishl(b, nir_b2i32(b, away), excess), nir_b2i32(b, away));
   nir_def *largest = nir_iadd_imm(b, nir_b2i32(b, away), 0x7bff);
   nir_def *rounded = nir_umin(b, nir_ushr(b, nir_iadd(b, wide, bias), excess), largest);
   nir_def *sign = nir_iand_imm(b, nir_ushr_imm(b, x, 16), 0x8000);

   return nir_bcsel(b, nir_ult_imm(b, magnitude, 0x7f800000),
                    nir_u2u16(b, nir_ior(b, sign, rounded)), nir_f2f16(b, x));
}

/* Makes an inexact result odd, after which a second rounding is as good as a single one. */
static nir_def *
narrow_to_odd(nir_builder *b, nir_def *x)
{
   nir_def *truncated = double_to_single_directed(b, x, nir_rounding_mode_rtz);
   return nir_ior(b, truncated, nir_b2i32(b, nir_fneu(b, nir_f2f64(b, truncated), x)));
}

static nir_def *
float_to_float(nir_builder *b, nir_def *x, unsigned bits, nir_rounding_mode mode)
{
   if (x->bit_size == 64 && bits == 16)
      x = narrow_to_odd(b, x);
   if (bits < x->bit_size && is_directed(mode))
      return bits == 16 ? single_to_half_directed(b, x, mode)
                        : double_to_single_directed(b, x, mode);
   return nir_f2fN(b, x, bits);
}

static nir_def *
int_to_float(nir_builder *b, nir_def *x, nir_alu_type from, unsigned bits, nir_rounding_mode mode)
{
   if (bits == 16)
      return float_to_float(b, int_to_float(b, x, from, 32, mode), bits, mode);
   if (!is_directed(mode) || x->bit_size <= mantissa_bits(bits))
      return nir_type_convert(b, x, from, nir_type_float | bits, nir_rounding_mode_undef);

   nir_def *negative = is_signed(from) ? nir_ilt_imm(b, x, 0) : nir_imm_false(b);
   nir_def *magnitude = is_signed(from) ? nir_iabs(b, x) : x;
   nir_def *excess =
      nir_iadd_imm(b, nir_ufind_msb(b, nir_ior_imm(b, magnitude, 1ull << mantissa_bits(bits))),
                   -(int)mantissa_bits(bits));
   nir_def *kept = nir_ishl(b, nir_ushr(b, magnitude, excess), excess);
   nir_def *step = nir_iand(b, rounds_away(b, negative, mode), nir_ine(b, kept, magnitude));
   nir_def *result = nir_iadd(b, nir_u2fN(b, kept, bits), nir_b2iN(b, step, bits));
   return nir_bcsel(b, negative, nir_fneg(b, result), result);
}

static nir_def *
build_conversion(nir_builder *b, nir_intrinsic_instr *intr)
{
   nir_def *x = intr->src[0].ssa;
   unsigned bits = intr->def.bit_size;
   nir_alu_type from = nir_intrinsic_src_type(intr) | x->bit_size;
   nir_alu_type to = nir_intrinsic_dest_type(intr) | bits;
   nir_rounding_mode mode = nir_intrinsic_rounding_mode(intr);
   bool from_float = nir_alu_type_get_base_type(from) == nir_type_float;

   if (nir_alu_type_get_base_type(to) == nir_type_float)
      return from_float ? float_to_float(b, x, bits, mode) : int_to_float(b, x, from, bits, mode);
   if (from_float)
      return float_to_int(b, x, to, mode, nir_intrinsic_saturate(intr));
   if (nir_intrinsic_saturate(intr))
      return saturate_int(b, x, from, to);
   return nir_type_convert(b, x, from, to, nir_rounding_mode_undef);
}

static bool
is_conversion(const nir_instr *instr, const void *data)
{
   if (instr->type == nir_instr_type_intrinsic)
      return nir_instr_as_intrinsic(instr)->intrinsic == nir_intrinsic_convert_alu_types;
   return instr->type == nir_instr_type_alu && nir_instr_as_alu(instr)->op == nir_op_f2f16 &&
          nir_instr_as_alu(instr)->src[0].src.ssa->bit_size == 64;
}

static nir_def *
lower_conversion(nir_builder *b, nir_instr *instr, void *data)
{
   compat_builder_set_exact(b, true);
   if (instr->type == nir_instr_type_intrinsic)
      return build_conversion(b, nir_instr_as_intrinsic(instr));
   return float_to_float(b, nir_ssa_for_alu_src(b, nir_instr_as_alu(instr), 0), 16,
                         nir_rounding_mode_rtne);
}

bool
builtins_lower_conversions(nir_shader *shader)
{
   return nir_shader_lower_instructions(shader, is_conversion, lower_conversion, NULL);
}
