/* SPDX-License-Identifier: MIT */

/* The shape of an ALU result, from those of its operands. */

#include "shape.h"

#include "util/bitscan.h"
#include "util/u_math.h"

static const struct shape varying = {.kind = SHAPE_VARYING};

static struct shape
probably(int64_t stride)
{
   return (struct shape){.kind = SHAPE_VARYING, .predictable = true, .lane_stride = stride};
}

static bool
has_stride(struct shape shape)
{
   return shape.kind != SHAPE_VARYING || shape.predictable;
}

static unsigned
trailing_zeros(uint64_t value)
{
   return value ? ffsll((long long)value) - 1 : 64;
}

static unsigned
zero_bits_of_all_slices(struct shape shape)
{
   return MIN2(shape.zero_bits, trailing_zeros(shape.slice_stride));
}

static struct shape
out_of_step(struct shape shape)
{
   shape.zero_bits = zero_bits_of_all_slices(shape);
   shape.slices_in_step = false;
   shape.slice_stride = 0;
   return shape;
}

static struct shape
add(struct shape a, struct shape b)
{
   int64_t stride = (int64_t)((uint64_t)a.lane_stride + b.lane_stride);
   if (a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING)
      return has_stride(a) && has_stride(b) ? probably(stride) : varying;

   if (!a.slices_in_step || !b.slices_in_step) {
      a = out_of_step(a);
      b = out_of_step(b);
   }
   return (struct shape){
      .kind = MAX2(a.kind, b.kind),
      .lane_stride = stride,
      .slices_in_step = a.slices_in_step,
      .slice_stride = (int64_t)((uint64_t)a.slice_stride + b.slice_stride),
      .zero_bits = MIN2(a.zero_bits, b.zero_bits),
      .bound = a.bound && b.bound ? bound_or_none(MAX2(a.bound, b.bound) + 1) : 0,
   };
}

static struct shape
scale(struct shape shape, uint64_t factor)
{
   shape.lane_stride = (int64_t)(shape.lane_stride * factor);
   shape.slice_stride = (int64_t)(shape.slice_stride * factor);
   shape.zero_bits = MIN2(shape.zero_bits + trailing_zeros(factor), 64);
   shape.bound =
      shape.bound && factor ? bound_or_none(shape.bound + util_logbase2_ceil64(factor)) : 0;
   return shape;
}

struct shape
shape_join(struct shape a, struct shape b)
{
   if (a.kind == SHAPE_UNREACHED || b.kind == SHAPE_UNREACHED)
      return a.kind == SHAPE_UNREACHED ? b : a;
   if (!has_stride(a) || !has_stride(b) || a.lane_stride != b.lane_stride)
      return varying;
   if (a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING)
      return probably(a.lane_stride);

   if (a.slices_in_step != b.slices_in_step || a.slice_stride != b.slice_stride) {
      a = out_of_step(a);
      b = out_of_step(b);
   }
   a.kind = MAX2(a.kind, b.kind);
   a.zero_bits = MIN2(a.zero_bits, b.zero_bits);

   /* Or a counter's bound would grow by one with each round of the analysis. */
   if (a.bound != b.bound)
      a.bound = a.bound && b.bound ? MAX_BOUND : 0;
   return a;
}

struct shape
shape_guess_either(struct shape a, struct shape b)
{
   if (!a.lane_stride || !b.lane_stride)
      return a.lane_stride || b.lane_stride ? probably(a.lane_stride + b.lane_stride) : varying;
   return probably(MAX2(a.lane_stride, b.lane_stride));
}

/* Lanes that do not cross a multiple of the divisor have one quotient, and their remainders keep
 * the stride.
 */
static struct shape
divide_within_lanes(const struct gang *gang, struct shape a, uint64_t divisor, bool remainder)
{
   const uint64_t reach = gang->lanes > 1 ? (uint64_t)a.lane_stride * gang->lanes : 1;
   if (!util_is_power_of_two_nonzero64(reach) || divisor % reach ||
       zero_bits_of_all_slices(a) < trailing_zeros(reach))
      return varying;

   uint64_t step = a.slice_stride, span = step * gang->slices;
   bool aligned = a.slices_in_step && util_is_power_of_two_nonzero64(span) &&
                  a.zero_bits >= trailing_zeros(span);

   if (aligned && step % divisor == 0)
      a.slice_stride = remainder ? 0 : (int64_t)(step / divisor);
   else if (aligned && divisor % span == 0)
      a.slice_stride = remainder ? a.slice_stride : 0;
   else if (step)
      a = out_of_step(a);

   a.lane_stride = remainder ? a.lane_stride : 0;
   return a;
}

/* Lanes that are multiples of the divisor apart have one remainder. */
static struct shape
divide_stride(struct shape a, int64_t divisor, bool remainder)
{
   if (!a.lane_stride || divisor <= 0 || a.lane_stride % divisor)
      return varying;
   if (!a.bound && !(remainder && util_is_power_of_two_nonzero64(divisor)))
      return probably(remainder ? 0 : a.lane_stride / divisor);

   if (a.slice_stride % divisor)
      a = out_of_step(a);
   a.lane_stride = remainder ? 0 : a.lane_stride / divisor;
   a.slice_stride = remainder ? 0 : a.slice_stride / divisor;
   return a;
}

static struct shape
divide(const struct gang *gang, struct shape a, uint64_t divisor, bool remainder)
{
   if (a.kind != SHAPE_AFFINE || !divisor)
      return varying;

   struct shape result = divide_within_lanes(gang, a, divisor, remainder);
   if (result.kind == SHAPE_VARYING)
      result = divide_stride(a, (int64_t)divisor, remainder);
   if (result.kind == SHAPE_VARYING)
      return result;

   result.zero_bits = remainder ? MIN2(result.zero_bits, trailing_zeros(divisor)) : 0;
   if (remainder)
      result.bound = bound_or_none(util_logbase2_ceil64(divisor));
   return result;
}

/* A mask takes a remainder, or takes one away. */
static struct shape
mask(const struct gang *gang, struct shape a, uint64_t kept, unsigned bits)
{
   if (util_is_power_of_two_nonzero64(kept + 1))
      return divide(gang, a, kept + 1, true);

   const uint64_t divisor = -kept & BITFIELD64_MASK(bits);
   if (!util_is_power_of_two_nonzero64(divisor))
      return varying;

   struct shape result = add(a, scale(divide(gang, a, divisor, true), -1));
   if (result.kind != SHAPE_VARYING) {
      result.zero_bits = MAX2(result.zero_bits, trailing_zeros(divisor));
      result.bound = a.bound;
   }
   return result;
}

static struct shape
shape_with_constant(const struct gang *gang, nir_op op, unsigned bits, struct shape a,
                    uint64_t constant)
{
   switch (op) {
   case nir_op_imul:
      return scale(a, constant);
   case nir_op_ishl:
      return scale(a, BITFIELD64_BIT(constant % bits));
   case nir_op_udiv:
      return divide(gang, a, constant, false);
   case nir_op_ushr:
      return divide(gang, a, BITFIELD64_BIT(constant % bits), false);
   case nir_op_umod:
      return divide(gang, a, constant, true);
   case nir_op_iand:
      return mask(gang, a, constant, bits);
   default:
      return varying;
   }
}

static struct shape
linear_shape(const struct gang *gang, nir_alu_instr *alu, const struct shape *src)
{
   unsigned bits = alu->def.bit_size;

   switch (alu->op) {
   case nir_op_iadd:
      return add(src[0], src[1]);
   case nir_op_isub:
      return add(src[0], scale(src[1], -1));
   case nir_op_ineg:
      return scale(src[0], -1);
   case nir_op_u2u32:
   case nir_op_i2i32:
   case nir_op_u2u64:
   case nir_op_i2i64:
      return bits < nir_src_bit_size(alu->src[0].src) || src[0].bound ? src[0] : varying;
   case nir_op_bcsel:
      return src[0].kind == SHAPE_UNIFORM ? shape_join(src[1], src[2]) : varying;
   default:
      break;
   }

   const nir_op_info *info = &nir_op_infos[alu->op];
   if (info->num_inputs != 2 || bits < 32)
      return varying;

   unsigned first = info->algebraic_properties & NIR_OP_IS_2SRC_COMMUTATIVE ? 0 : 1;
   for (unsigned i = first; i < 2; i++) {
      nir_scalar operand = alu_scalar(alu, i);
      if (nir_scalar_is_const(operand))
         return shape_with_constant(gang, alu->op, bits, src[!i], nir_scalar_as_uint(operand));
   }
   return varying;
}

/* Below this, a divisor or a mask breaks every vector apart. */
static bool
is_small_constant(nir_scalar operand, uint64_t limit)
{
   return nir_scalar_is_const(operand) && nir_scalar_as_uint(operand) < limit;
}

static struct shape
guess_bitwise_and(const struct gang *gang, nir_alu_instr *alu, const struct shape *src)
{
   unsigned which = src[0].lane_stride != 0;
   nir_scalar operand = alu_scalar(alu, which);
   if (src[which].lane_stride)
      return varying;
   if (!nir_scalar_is_const(operand))
      return probably(src[!which].lane_stride);

   uint64_t lane_bits = (gang->lanes - 1) * (uint64_t)src[!which].lane_stride;
   uint64_t kept = nir_scalar_as_uint(operand) & lane_bits;
   return kept == lane_bits ? probably(src[!which].lane_stride) : kept ? varying : probably(0);
}

/* Clamped, wrapped and split indices mostly keep a stride. Accesses test the guess. */
static struct shape
guess(const struct gang *gang, nir_alu_instr *alu, const struct shape *src)
{
   if (alu->op == nir_op_bcsel && (src[1].lane_stride || src[2].lane_stride))
      return shape_guess_either(src[1], src[2]);

   bool moves = false;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (!has_stride(src[i]) && !(alu->op == nir_op_bcsel && i == 0))
         return varying;
      moves |= src[i].lane_stride != 0;
   }
   if (!moves)
      return alu->op == nir_op_bcsel && !has_stride(src[0]) ? varying : probably(0);

   switch (alu->op) {
   case nir_op_u2u32:
   case nir_op_i2i32:
   case nir_op_u2u64:
   case nir_op_i2i64:
   case nir_op_pack_64_2x32_split:
   case nir_op_iabs:
      return probably(src[0].lane_stride);
   case nir_op_imin:
      /* Part of a sign. */
      if (is_small_constant(alu_scalar(alu, 1), 2))
         return probably(0);
      FALLTHROUGH;
   case nir_op_imax:
   case nir_op_umin:
   case nir_op_umax:
   case nir_op_ior:
   case nir_op_ixor:
      return shape_guess_either(src[0], src[1]);
   case nir_op_iand:
      return guess_bitwise_and(gang, alu, src);
   case nir_op_umod:
   case nir_op_irem:
   case nir_op_imod:
      return is_small_constant(alu_scalar(alu, 1), gang->lanes) ? varying
                                                                : probably(src[0].lane_stride);
   case nir_op_udiv:
   case nir_op_idiv:
      return is_small_constant(alu_scalar(alu, 1), gang->lanes) ? varying : probably(0);
   case nir_op_ushr:
   case nir_op_ishr:
      return is_small_constant(alu_scalar(alu, 1), util_logbase2(gang->lanes)) ? varying
                                                                               : probably(0);
   default:
      return varying;
   }
}

struct shape
shape_of_alu(const struct shapes *shapes, nir_alu_instr *alu)
{
   struct shape src[NIR_ALU_MAX_INPUTS] = {0};
   enum shape_kind kind = SHAPE_UNIFORM;
   bool lane_uniform = true, gang_uniform = true;

   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      src[i] = shape_of(shapes, alu_scalar(alu, i));
      if (src[i].kind == SHAPE_UNREACHED)
         return src[i];
      kind = MAX2(kind, src[i].kind);
      lane_uniform &= shape_is_lane_uniform(src[i]);
      gang_uniform &= shape_is_gang_uniform(src[i]);
   }

   struct shape linear = linear_shape(shapes->gang, alu, src);
   if (has_stride(linear))
      return linear;
   if (lane_uniform)
      return (struct shape){.kind = kind, .slices_in_step = gang_uniform};
   return guess(shapes->gang, alu, src);
}
