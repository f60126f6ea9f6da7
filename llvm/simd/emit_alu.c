/* SPDX-License-Identifier: MIT */

/* Integer operations, and the types of all operands. Each works on scalars and
 * vectors alike.
 */

#include "emit.h"
#include "util/compat.h"

static LLVMValueRef
emit_shift(struct ir *ir, LLVMOpcode opcode, LLVMValueRef value, LLVMValueRef amount)
{
   amount = ir_resize(ir, amount, ir_bits(value), false);
   amount = ir_and(ir, amount, ir_const(ir, amount, ir_bits(value) - 1));
   return LLVMBuildBinOp(ir->b, opcode, value, amount, "");
}

static LLVMValueRef
emit_rotate(struct ir *ir, const char *funnel, LLVMValueRef value, LLVMValueRef amount)
{
   return ir_math(ir, funnel, value, value, ir_resize(ir, amount, ir_bits(value), false));
}

/* From four 32-bit products, since vectors have no wider ones. */
static LLVMValueRef
mul_high_by_halves(struct ir *ir, LLVMValueRef a, LLVMValueRef b, bool is_signed)
{
   LLVMValueRef half = ir_const(ir, a, 32), low = ir_const(ir, a, UINT32_MAX);
   LLVMValueRef a0 = ir_and(ir, a, low), a1 = ir_ushr(ir, a, half);
   LLVMValueRef b0 = ir_and(ir, b, low), b1 = ir_ushr(ir, b, half);

   LLVMValueRef first = ir_add(ir, ir_mul(ir, a1, b0), ir_ushr(ir, ir_mul(ir, a0, b0), half));
   LLVMValueRef second = ir_add(ir, ir_mul(ir, a0, b1), ir_and(ir, first, low));
   LLVMValueRef carries = ir_add(ir, ir_ushr(ir, first, half), ir_ushr(ir, second, half));
   LLVMValueRef high = ir_add(ir, ir_mul(ir, a1, b1), carries);
   if (!is_signed)
      return high;

   LLVMValueRef sign = ir_const(ir, a, 63);
   high = ir_sub(ir, high, ir_and(ir, ir_ishr(ir, a, sign), b));
   return ir_sub(ir, high, ir_and(ir, ir_ishr(ir, b, sign), a));
}

static LLVMValueRef
emit_mul_high(struct ir *ir, LLVMValueRef a, LLVMValueRef b, bool is_signed)
{
   if (ir_length(a) > 1 && ir_bits(a) == 64)
      return mul_high_by_halves(ir, a, b, is_signed);
   unsigned bits = ir_bits(a);
   LLVMValueRef product =
      ir_mul(ir, ir_resize(ir, a, 2 * bits, is_signed), ir_resize(ir, b, 2 * bits, is_signed));
   return ir_resize(ir, ir_ushr(ir, product, ir_const(ir, product, bits)), bits, false);
}

static LLVMValueRef
leading_zeros(struct ir *ir, LLVMValueRef value)
{
   return ir_resize(ir, ir_math(ir, "llvm.ctlz", value, ir_int(ir, 1, false), NULL), 32, false);
}

static LLVMValueRef
highest_bit(struct ir *ir, LLVMValueRef value)
{
   LLVMValueRef zeros = leading_zeros(ir, value);
   return ir_sub(ir, ir_const(ir, zeros, ir_bits(value) - 1), zeros);
}

static LLVMValueRef
lowest_bit(struct ir *ir, LLVMValueRef value)
{
   LLVMValueRef zeros = ir_resize(ir, ir_trailing_zeros(ir, value), 32, false);
   return ir_select(ir, ir_icmp(ir, LLVMIntEQ, value, ir_const(ir, value, 0)),
                    ir_const(ir, zeros, UINT32_MAX), zeros);
}

static LLVMValueRef
emit_pack(struct ir *ir, const LLVMValueRef *fields, unsigned count, unsigned bits)
{
   LLVMValueRef packed = ir_resize(ir, fields[0], bits, false);
   for (unsigned i = 1; i < count; i++) {
      LLVMValueRef shift = ir_const(ir, packed, i * bits / count);
      packed = ir_or(ir, packed, ir_shl(ir, ir_resize(ir, fields[i], bits, false), shift));
   }
   return packed;
}

static LLVMValueRef
emit_bit_op(struct ir *ir, nir_op op, unsigned bits, const LLVMValueRef *src)
{
   LLVMValueRef a = src[0];

   switch (op) {
   case nir_op_bit_count:
      return ir_resize(ir, ir_math(ir, "llvm.ctpop", a, NULL, NULL), bits, false);
   case nir_op_bitfield_reverse:
      return ir_math(ir, "llvm.bitreverse", a, NULL, NULL);
   case nir_op_uclz:
      return leading_zeros(ir, a);
   case nir_op_ufind_msb:
      return highest_bit(ir, a);
   case nir_op_ifind_msb:
      return highest_bit(ir, ir_select(ir, ir_is_negative(ir, a), ir_not(ir, a), a));
   case nir_op_find_lsb:
      return lowest_bit(ir, a);
   case nir_op_bitfield_select:
      return ir_or(ir, ir_and(ir, a, src[1]), ir_and(ir, ir_not(ir, a), src[2]));
   case nir_op_pack_64_2x32_split:
   case nir_op_pack_32_2x16_split:
   case nir_op_pack_32_4x8_split:
      return emit_pack(ir, src, nir_op_infos[op].num_inputs, bits);
   case nir_op_unpack_64_2x32_split_x:
   case nir_op_unpack_32_2x16_split_x:
      return ir_resize(ir, a, bits, false);
   case nir_op_unpack_64_2x32_split_y:
   case nir_op_unpack_32_2x16_split_y:
      return ir_resize(ir, ir_ushr(ir, a, ir_const(ir, a, bits)), bits, false);
   default:
      return NULL;
   }
}

static const char *
integer_intrinsic(nir_op op)
{
   static const char *const names[nir_num_opcodes] = {
      [nir_op_imin] = "llvm.smin",         [nir_op_imax] = "llvm.smax",
      [nir_op_umin] = "llvm.umin",         [nir_op_umax] = "llvm.umax",
      [nir_op_iadd_sat] = "llvm.sadd.sat", [nir_op_uadd_sat] = "llvm.uadd.sat",
      [nir_op_isub_sat] = "llvm.ssub.sat", [nir_op_usub_sat] = "llvm.usub.sat",
   };
   return names[op];
}

static LLVMValueRef
emit_integer_op(struct emitter *e, nir_op op, unsigned bits, const LLVMValueRef *src)
{
   static const LLVMOpcode opcodes[nir_num_opcodes] = {
      [nir_op_iadd] = LLVMAdd, [nir_op_isub] = LLVMSub,   [nir_op_imul] = LLVMMul,
      [nir_op_amul] = LLVMMul, [nir_op_imul24] = LLVMMul, [nir_op_umul24] = LLVMMul,
      [nir_op_iand] = LLVMAnd, [nir_op_ior] = LLVMOr,     [nir_op_ixor] = LLVMXor,
   };
   static const LLVMIntPredicate predicates[nir_num_opcodes] = {
      [nir_op_ieq] = LLVMIntEQ,  [nir_op_ine] = LLVMIntNE,  [nir_op_ilt] = LLVMIntSLT,
      [nir_op_ige] = LLVMIntSGE, [nir_op_ult] = LLVMIntULT, [nir_op_uge] = LLVMIntUGE,
   };
   struct ir *ir = &e->ir;
   LLVMValueRef a = src[0], b = src[1];

   if (opcodes[op])
      return LLVMBuildBinOp(ir->b, opcodes[op], a, b, "");
   if (predicates[op])
      return ir_icmp(ir, predicates[op], a, b);
   if (integer_intrinsic(op))
      return ir_math(ir, integer_intrinsic(op), a, b, NULL);

   switch (op) {
   case nir_op_ineg:
      return LLVMBuildNeg(ir->b, a, "");
   case nir_op_inot:
      return ir_not(ir, a);
   case nir_op_iabs:
      return ir_abs(ir, a);
   case nir_op_bcsel:
      return ir_select(ir, a, b, src[2]);
   case nir_op_ishl:
      return emit_shift(ir, LLVMShl, a, b);
   case nir_op_ishr:
      return emit_shift(ir, LLVMAShr, a, b);
   case nir_op_ushr:
      return emit_shift(ir, LLVMLShr, a, b);
   case nir_op_urol:
      return emit_rotate(ir, "llvm.fshl", a, b);
   case nir_op_uror:
      return emit_rotate(ir, "llvm.fshr", a, b);
   case nir_op_imul_high:
   case nir_op_umul_high:
      return emit_mul_high(ir, a, b, op == nir_op_imul_high);
   case nir_op_udiv:
   case nir_op_idiv:
   case nir_op_umod:
   case nir_op_irem:
   case nir_op_imod:
      return emit_division(e, op, a, b);
   default:
      return emit_bit_op(ir, op, bits, src);
   }
}

static bool
is_float(nir_alu_type type)
{
   return nir_alu_type_get_base_type(type) == nir_type_float;
}

static LLVMValueRef
emit_conversion(struct ir *ir, const nir_op_info *info, unsigned bits, LLVMValueRef value)
{
   nir_alu_type from = nir_alu_type_get_base_type(info->input_types[0]);
   nir_alu_type to = nir_alu_type_get_base_type(info->output_type);

   if (to != nir_type_float && from != nir_type_float)
      return ir_resize(ir, value, bits, from == nir_type_int);

   if (to != nir_type_float) {
      /* Out of range, the result is any value but not poison. */
      LLVMTypeRef type = ir_type_like(ir_int_type(ir, MAX2(bits, 32)), value);
      LLVMOpcode opcode = to == nir_type_uint && bits >= 32 ? LLVMFPToUI : LLVMFPToSI;
      value = LLVMBuildFreeze(ir->b, LLVMBuildCast(ir->b, opcode, value, type, ""), "");
      return ir_resize(ir, value, bits, false);
   }

   LLVMTypeRef type = ir_type_like(ir_float_type(ir, MAX2(bits, 32)), value);
   if (from == nir_type_float)
      return bits == 16 ? value : LLVMBuildFPCast(ir->b, value, type, "");
   return LLVMBuildCast(ir->b, from == nir_type_int ? LLVMSIToFP : LLVMUIToFP, value, type, "");
}

LLVMValueRef
emit_op(struct emitter *e, nir_op op, bool exact, unsigned bits, const LLVMValueRef *operands)
{
   struct ir *ir = &e->ir;
   const nir_op_info *info = &nir_op_infos[op];

   /* A half's NaN would not survive the trip through a float unchanged. */
   if (bits == 16 && op == nir_op_fneg)
      return ir_xor(ir, operands[0], ir_const(ir, operands[0], 0x8000));
   if (bits == 16 && op == nir_op_fabs)
      return ir_and(ir, operands[0], ir_const(ir, operands[0], 0x7fff));

   LLVMValueRef src[NIR_ALU_MAX_INPUTS] = {0};
   for (unsigned i = 0; i < info->num_inputs; i++) {
      src[i] = operands[i];
      if (is_float(info->input_types[i]))
         src[i] = ir_bits(src[i]) == 16 ? half_to_float(e, src[i]) : ir_as_float(ir, src[i]);
   }

   LLVMValueRef result = info->is_conversion ? emit_conversion(ir, info, bits, src[0])
                                             : emit_integer_op(e, op, bits, src);
   if (!result)
      result = emit_float_op(e, op, exact, bits, src);

   if (!result) {
      e->unsupported = info->name;
      return LLVMGetUndef(ir_type_like(ir_int_type(ir, bits), src[0]));
   }
   return is_float(info->output_type) && bits == 16 ? half_from_float(e, result)
                                                    : ir_as_int(ir, result);
}

/* Of integers, LLVM would not know `a < b ? a : b` for one instruction. */
static bool
selects_compared_float(const nir_alu_instr *alu)
{
   if (alu->op != nir_op_bcsel || alu->def.bit_size < 32)
      return false;

   nir_scalar condition = alu_scalar(alu, 0);
   return nir_scalar_is_alu(condition) && nir_scalar_alu_op(condition) == nir_op_flt &&
          (nir_scalar_equal(nir_scalar_chase_alu_src(condition, 0), alu_scalar(alu, 2)) ||
           nir_scalar_equal(nir_scalar_chase_alu_src(condition, 1), alu_scalar(alu, 2)));
}

LLVMValueRef
emit_alu(struct emitter *e, nir_alu_instr *alu, unsigned part)
{
   struct shape shape = e->shapes->of_def[alu->def.index];
   LLVMValueRef operands[NIR_ALU_MAX_INPUTS] = {0};

   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      operands[i] = value_as(e, alu_scalar(alu, i), part, shape);

   for (unsigned i = 1; i < 3 && selects_compared_float(alu); i++)
      operands[i] = ir_as_float(&e->ir, operands[i]);
   return emit_op(e, alu->op, nir_alu_instr_is_exact(alu), alu->def.bit_size, operands);
}
