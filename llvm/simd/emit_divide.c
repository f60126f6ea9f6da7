/* SPDX-License-Identifier: MIT */

/* Integer division, which vectors lack, and which must raise no signal. */

#include "emit.h"

/* (a + 1/2) / b is far enough from an integer
 * to survive two roundings, so a reciprocal will do, which leaves loops.
 */
static LLVMValueRef
divide_as_floats(struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
   LLVMTypeRef type = ir_type_like(ir_float_type(ir, ir_bits(a) == 32 ? 64 : 32), a);
   LLVMValueRef dividend = LLVMBuildUIToFP(ir->b, a, type, "");
   LLVMValueRef reciprocal =
      ir_fdiv(ir, ir_fconst(ir, dividend, 1), LLVMBuildUIToFP(ir->b, b, type, ""));

   dividend = ir_fadd(ir, dividend, ir_fconst(ir, dividend, 0.5));
   return LLVMBuildFPToUI(ir->b, ir_fmul(ir, dividend, reciprocal), LLVMTypeOf(a), "");
}

/* 64-bit ids and sizes are seldom as large as their type. */
static LLVMValueRef
divide_wide_lanes(struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
   LLVMValueRef quotient = ir_alloca(ir, LLVMTypeOf(a));
   LLVMValueRef small = ir_icmp(ir, LLVMIntULE, ir_or(ir, a, b), ir_const(ir, a, UINT32_MAX));

   struct ir_if branch = ir_begin_likely_if(ir, ir_all(ir, small));
   LLVMValueRef narrow =
      divide_as_floats(ir, ir_resize(ir, a, 32, false), ir_resize(ir, b, 32, false));
   ir_write(ir, quotient, ir_resize(ir, narrow, 64, false));
   ir_else(ir, &branch);
   ir_write(ir, quotient, LLVMBuildUDiv(ir->b, a, b, ""));
   ir_end_if(ir, &branch);
   return ir_read(ir, quotient);
}

/* With a reciprocal that is a little too small, two steps come within one of the quotient. */
static LLVMValueRef
divide_by_steps(struct ir *ir, LLVMValueRef a, LLVMValueRef b)
{
   LLVMTypeRef type = ir_type_like(ir_float_type(ir, 64), a);
   LLVMValueRef divisor = LLVMBuildUIToFP(ir->b, b, type, "");
   LLVMValueRef reciprocal = ir_fdiv(ir, ir_fconst(ir, divisor, 1 - 0x1p-50), divisor);
   LLVMValueRef quotient = ir_const(ir, a, 0);

   for (unsigned i = 0; i < 2; i++) {
      LLVMValueRef part = ir_fmul(ir, LLVMBuildUIToFP(ir->b, a, type, ""), reciprocal);
      part = LLVMBuildFPToUI(ir->b, part, LLVMTypeOf(a), "");
      quotient = ir_add(ir, quotient, part);
      a = ir_sub(ir, a, ir_mul(ir, part, b));
   }
   return ir_add(ir, quotient, ir_resize(ir, ir_icmp(ir, LLVMIntUGE, a, b), 64, false));
}

static LLVMValueRef
emit_udiv(struct emitter *e, LLVMValueRef a, LLVMValueRef b)
{
   struct ir *ir = &e->ir;

   /* Dividing by zero may give any value, but no signal. */
   b = ir_select(ir, ir_icmp(ir, LLVMIntEQ, b, ir_const(ir, b, 0)), ir_const(ir, b, 1), b);

   /* LLVM would multiply by a constant's reciprocal one 64-bit lane at a time. */
   bool is_shift =
      LLVMIsConstant(b) && LLVMIsNull(ir_and(ir, b, ir_sub(ir, b, ir_const(ir, b, 1))));
   if (ir_length(a) > 1 && ir_bits(a) == 64 && e->gang->isa == SIMD_ISA_AVX512 && !is_shift)
      return divide_by_steps(ir, a, b);

   if (ir_length(a) <= 1 || LLVMIsConstant(b))
      return LLVMBuildUDiv(ir->b, a, b, "");
   return ir_bits(a) == 64 ? divide_wide_lanes(ir, a, b) : divide_as_floats(ir, a, b);
}

static LLVMValueRef
emit_idiv(struct emitter *e, LLVMValueRef a, LLVMValueRef b)
{
   struct ir *ir = &e->ir;
   bool is_wide_vector = ir_length(a) > 1 && ir_bits(a) == 64;
   if (LLVMIsConstant(b) && !is_wide_vector && !LLVMIsNull(b) &&
       b != LLVMConstAllOnes(LLVMTypeOf(b)))
      return LLVMBuildSDiv(ir->b, a, b, "");

   LLVMValueRef size = emit_udiv(e, ir_abs(ir, a), ir_abs(ir, b));
   return ir_select(ir, ir_is_negative(ir, ir_xor(ir, a, b)), LLVMBuildNeg(ir->b, size, ""), size);
}

LLVMValueRef
emit_division(struct emitter *e, nir_op op, LLVMValueRef a, LLVMValueRef b)
{
   struct ir *ir = &e->ir;
   bool is_unsigned = op == nir_op_udiv || op == nir_op_umod;
   LLVMValueRef quotient = is_unsigned ? emit_udiv(e, a, b) : emit_idiv(e, a, b);
   if (op == nir_op_udiv || op == nir_op_idiv)
      return quotient;
   LLVMValueRef rest = ir_sub(ir, a, ir_mul(ir, quotient, b));
   if (op != nir_op_imod)
      return rest;

   LLVMValueRef wrong_sign = ir_and(ir, ir_is_negative(ir, ir_xor(ir, rest, b)),
                                    ir_icmp(ir, LLVMIntNE, rest, ir_const(ir, rest, 0)));
   return ir_select(ir, wrong_sign, ir_add(ir, rest, b), rest);
}
