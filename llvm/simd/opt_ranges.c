/* SPDX-License-Identifier: MIT */

/* Kernels do signed arithmetic on local ids, whose care for negative numbers
 * hides all strides. This finds the range of each 32-bit value, and drops what
 * cannot matter.
 */

#include "lower.h"
#include "shape.h"

#include "compiler/nir/nir_builder.h"
#include "util/compat.h"

struct range {
   int64_t low, high;
};

struct ranges {
   const struct gang *gang;
   struct range *of_def;
   unsigned num_defs;
};

static const struct range any = {INT32_MIN, INT32_MAX};

static struct range
range_of(const struct ranges *r, nir_scalar value)
{
   if (value.def->bit_size != 32)
      return any;
   if (nir_scalar_is_const(value))
      return (struct range){nir_scalar_as_int(value), nir_scalar_as_int(value)};
   if (nir_scalar_is_alu(value) || nir_def_instr(value.def)->type == nir_instr_type_phi)
      return value.def->index < r->num_defs ? r->of_def[value.def->index] : any;

   if (!nir_scalar_is_intrinsic(value))
      return any;

   unsigned size = r->gang->merges_groups ? 0 : gang_group_size(r->gang);
   switch (nir_scalar_intrinsic_op(value)) {
   case nir_intrinsic_load_local_invocation_index:
      return (struct range){0, size ? size - 1 : INT32_MAX};
   case nir_intrinsic_load_local_invocation_id:
   case nir_intrinsic_load_subgroup_invocation:
   case nir_intrinsic_load_workgroup_size:
      return (struct range){0, SIMD_MAX_GROUP_SIZE};
   default:
      return any;
   }
}

static struct range
unless_it_wraps(int64_t low, int64_t high)
{
   return low >= INT32_MIN && high <= INT32_MAX ? (struct range){low, high} : any;
}

/* For operands that are not negative. */
static struct range
range_of_unsigned_op(nir_op op, struct range a, struct range b)
{
   switch (op) {
   case nir_op_imul:
      return unless_it_wraps(a.low * b.low, a.high * b.high);
   case nir_op_ishl:
      return b.high < 32 ? unless_it_wraps(a.low << b.low, a.high << b.high) : any;
   case nir_op_ushr:
   case nir_op_ishr:
      return (struct range){0, b.high < 32 ? a.high >> b.low : a.high};
   case nir_op_udiv:
   case nir_op_idiv:
      return (struct range){0, a.high / MAX2(b.low, 1)};
   case nir_op_umod:
   case nir_op_irem:
      return (struct range){0, b.low ? MIN2(a.high, b.high - 1) : a.high};
   case nir_op_iand:
   case nir_op_umin:
      return (struct range){0, MIN2(a.high, b.high)};
   default:
      return any;
   }
}

static struct range
range_of_alu(const nir_alu_instr *alu, const struct range *src)
{
   struct range a = src[0], b = src[1];

   switch (alu->op) {
   case nir_op_iadd:
      if (alu->no_signed_wrap && a.low >= 0 && b.low >= 0)
         return (struct range){MIN2(a.low + b.low, INT32_MAX), MIN2(a.high + b.high, INT32_MAX)};
      return unless_it_wraps(a.low + b.low, a.high + b.high);
   case nir_op_ineg:
      return unless_it_wraps(-a.high, -a.low);
   case nir_op_imin:
      return (struct range){MIN2(a.low, b.low), MIN2(a.high, b.high)};
   case nir_op_imax:
      return (struct range){MAX2(a.low, b.low), MAX2(a.high, b.high)};
   case nir_op_bcsel:
      return (struct range){MIN2(b.low, src[2].low), MAX2(b.high, src[2].high)};
   case nir_op_iand:
      if ((a.low < 0) != (b.low < 0))
         return (struct range){0, a.low < 0 ? b.high : a.high};
      break;
   default:
      break;
   }
   return a.low >= 0 && b.low >= 0 ? range_of_unsigned_op(alu->op, a, b) : any;
}

static bool
only_grows(const struct ranges *r, nir_phi_instr *phi, nir_scalar next)
{
   if (!nir_scalar_is_alu(next) || nir_scalar_alu_op(next) != nir_op_iadd)
      return false;

   nir_alu_instr *sum = nir_instr_as_alu(nir_def_instr(next.def));
   unsigned step = alu_scalar(sum, 0).def == &phi->def;
   return sum->no_signed_wrap && alu_scalar(sum, !step).def == &phi->def &&
          range_of(r, alu_scalar(sum, step)).low >= 0;
}

static struct range
range_of_phi(const struct ranges *r, nir_phi_instr *phi)
{
   struct range range = {INT32_MAX, INT32_MIN};

   nir_foreach_phi_src (src, phi) {
      nir_scalar value = src_scalar(&src->src);
      struct range other =
         only_grows(r, phi, value) ? (struct range){INT32_MAX, INT32_MAX} : range_of(r, value);
      range = (struct range){MIN2(range.low, other.low), MAX2(range.high, other.high)};
   }
   return range;
}

static nir_def *
operand(nir_builder *b, const nir_alu_instr *alu, unsigned index)
{
   return nir_mov_alu(b, alu->src[index], 1);
}

static nir_alu_instr *
alu_with_constant(nir_scalar value, nir_op op)
{
   if (!nir_scalar_is_alu(value) || nir_scalar_alu_op(value) != op)
      return NULL;

   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(value.def));
   return nir_scalar_is_const(alu_scalar(alu, 1)) ? alu : NULL;
}

/* NIR divides by a power of two as sign(x) * (|x| >> n). */
static bool
is_sign_times_quotient(const struct ranges *r, const nir_alu_instr *product)
{
   nir_alu_instr *sign = alu_with_constant(alu_scalar(product, 0), nir_op_imin);
   nir_alu_instr *quotient = alu_with_constant(alu_scalar(product, 1), nir_op_ushr);

   return sign && quotient && nir_scalar_as_int(alu_scalar(sign, 1)) == 1 &&
          nir_scalar_equal(alu_scalar(sign, 0), alu_scalar(quotient, 0)) &&
          range_of(r, alu_scalar(sign, 0)).low >= 0;
}

/* NULL if there is nothing simpler. */
static nir_def *
simplify(nir_builder *b, const struct ranges *r, const nir_alu_instr *alu, const struct range *src)
{
   bool below = src[0].high < src[1].low, not_below = src[0].low >= src[1].high;
   bool is_unsigned = src[0].low >= 0 && src[1].low >= 0;

   switch (alu->op) {
   case nir_op_ult:
   case nir_op_uge:
   case nir_op_ilt:
   case nir_op_ige: {
      bool is_signed = alu->op == nir_op_ilt || alu->op == nir_op_ige;
      bool is_less = alu->op == nir_op_ilt || alu->op == nir_op_ult;
      return (below || not_below) && (is_signed || is_unsigned) ? nir_imm_bool(b, below == is_less)
                                                                : NULL;
   }
   case nir_op_bcsel:
      return nir_scalar_is_const(alu_scalar(alu, 0))
                ? operand(b, alu, nir_scalar_as_bool(alu_scalar(alu, 0)) ? 1 : 2)
                : NULL;
   case nir_op_imin:
   case nir_op_imax:
      return below || not_below ? operand(b, alu, below == (alu->op == nir_op_imax)) : NULL;
   case nir_op_iabs:
      return src[0].low >= 0 ? operand(b, alu, 0) : NULL;
   case nir_op_imul:
      return is_sign_times_quotient(r, alu) ? operand(b, alu, 1) : NULL;
   default:
      return NULL;
   }
}

static nir_op
unsigned_form(nir_op op)
{
   return op == nir_op_idiv   ? nir_op_udiv
          : op == nir_op_irem ? nir_op_umod
          : op == nir_op_ishr ? nir_op_ushr
                              : op;
}

static bool
visit_alu(nir_builder *b, struct ranges *r, nir_alu_instr *alu)
{
   unsigned count = nir_op_infos[alu->op].num_inputs;
   if (nir_op_is_vec_or_mov(alu->op) || nir_src_bit_size(alu->src[count - 1].src) != 32 ||
       (alu->op != nir_op_bcsel && nir_src_bit_size(alu->src[0].src) != 32))
      return false;

   struct range src[NIR_ALU_MAX_INPUTS] = {0};
   for (unsigned i = 0; i < count; i++)
      src[i] = range_of(r, alu_scalar(alu, i));
   r->of_def[alu->def.index] = range_of_alu(alu, src);

   b->cursor = nir_before_instr(&alu->instr);
   nir_def *simpler = simplify(b, r, alu, src);
   if (simpler) {
      nir_def_replace(&alu->def, simpler);
      return true;
   }

   nir_op old = alu->op;
   if (src[0].low >= 0 && src[1].low >= 0)
      alu->op = unsigned_form(old);
   return alu->op != old;
}

bool
simd_opt_ranges(nir_shader *nir, const struct gang *gang)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_builder b = nir_builder_create(impl);
   struct ranges r = {gang, ralloc_array(NULL, struct range, impl->ssa_alloc), impl->ssa_alloc};
   bool progress = false;

   for (unsigned i = 0; i < r.num_defs; i++)
      r.of_def[i] = any;

   nir_foreach_block (block, impl) {
      nir_foreach_instr_safe (instr, block) {
         if (instr->type == nir_instr_type_phi)
            r.of_def[nir_instr_as_phi(instr)->def.index] =
               range_of_phi(&r, nir_instr_as_phi(instr));
         else if (instr->type == nir_instr_type_alu)
            progress |= visit_alu(&b, &r, nir_instr_as_alu(instr));
      }
   }

   ralloc_free(r.of_def);
   return nir_progress(progress, impl, nir_metadata_control_flow);
}
