/* SPDX-License-Identifier: MIT */

/* Floating-point operations. Halves arrive as floats, and are rounded later. */

#include "emit.h"

static LLVMValueRef
emit_fma(struct ir *ir, bool exact, unsigned bits, const LLVMValueRef *src)
{
   if (bits != 16)
      return ir_math(ir, exact ? "llvm.fma" : "llvm.fmuladd", src[0], src[1], src[2]);

   /* A float could round twice. */
   LLVMTypeRef type = ir_type_like(ir_float_type(ir, exact ? 64 : 32), src[0]);
   LLVMValueRef wide[3];
   for (unsigned i = 0; i < 3; i++)
      wide[i] = LLVMBuildFPCast(ir->b, src[i], type, "");
   return ir_math(ir, "llvm.fmuladd", wide[0], wide[1], wide[2]);
}

typedef LLVMValueRef (*register_op)(struct ir *ir, LLVMValueRef a, LLVMValueRef b);

/* AVX-512's own instructions take whole registers, so any length gets the same results. */
static LLVMValueRef
on_whole_registers(struct ir *ir, register_op op, LLVMValueRef a, LLVMValueRef b)
{
   if (!ir_length(a)) {
      LLVMValueRef result = on_whole_registers(ir, op, ir_splat(ir, a, 1), ir_splat(ir, b, 1));
      return ir_lane(ir, result, ir_int(ir, 32, 0));
   }

   const unsigned length = ir_length(a), lanes = ir_bits(a) == 64 ? 8 : 16;
   LLVMValueRef parts[IR_MAX_LENGTH / 8];
   unsigned count = 0;
   for (; count * lanes < length; count++) {
      int picked[MAX_LANES];
      for (unsigned i = 0; i < lanes; i++)
         picked[i] = (int)((count * lanes + i) % length);
      parts[count] =
         op(ir, ir_shuffle(ir, a, NULL, picked, lanes), ir_shuffle(ir, b, NULL, picked, lanes));
   }
   return ir_pick(ir, ir_concat(ir, parts, count), NULL, 0, 1, length);
}

/* One Newton step takes the 14-bit estimate to within an ulp. */
static LLVMValueRef
refined_rsqrt(struct ir *ir, LLVMValueRef x, UNUSED LLVMValueRef second)
{
   LLVMValueRef args[] = {x, x, ir_int(ir, 16, UINT16_MAX)};
   LLVMValueRef y = ir_call(ir, "llvm.x86.avx512.rsqrt14.ps.512", NULL, 0, args, ARRAY_SIZE(args));

   LLVMValueRef root = LLVMBuildFNeg(ir->b, ir_fmul(ir, x, y), "");
   LLVMValueRef error = ir_math(ir, "llvm.fma", root, y, ir_fconst(ir, x, 1));
   LLVMValueRef refined = ir_math(ir, "llvm.fma", ir_fmul(ir, y, ir_fconst(ir, x, 0.5)), error, y);

   /* For zero and infinity the estimate is exact, and the step is not a number. */
   return ir_select(ir, ir_fcmp(ir, LLVMRealORD, error, error), refined, y);
}

static LLVMValueRef
emit_rsqrt(struct emitter *e, LLVMValueRef x)
{
   struct ir *ir = &e->ir;
   if (e->gang->isa == SIMD_ISA_AVX512 && ir_bits(x) == 32)
      return on_whole_registers(ir, refined_rsqrt, x, x);
   return ir_fdiv(ir, ir_fconst(ir, x, 1), ir_math(ir, "llvm.sqrt", x, NULL, NULL));
}

static LLVMValueRef
scale_by_power_of_two(struct ir *ir, LLVMValueRef x, LLVMValueRef exponent)
{
   const unsigned lanes = ir_length(x), current_rounding = 4;
   const char *scalef = ir_bits(x) == 64 ? "llvm.x86.avx512.mask.scalef.pd.512"
                                         : "llvm.x86.avx512.mask.scalef.ps.512";
   LLVMValueRef args[] = {x, exponent, x, ir_int(ir, lanes, BITFIELD_MASK(lanes)),
                          ir_int(ir, 32, current_rounding)};
   return ir_call(ir, scalef, NULL, 0, args, ARRAY_SIZE(args));
}

/* Only AVX-512 is given this opcode. */
static LLVMValueRef
emit_ldexp(struct ir *ir, LLVMValueRef x, LLVMValueRef exponent)
{
   return on_whole_registers(ir, scale_by_power_of_two, x,
                             LLVMBuildSIToFP(ir->b, exponent, LLVMTypeOf(x), ""));
}

LLVMValueRef
emit_float_op(struct emitter *e, nir_op op, bool exact, unsigned bits, const LLVMValueRef *src)
{
   static const LLVMOpcode opcodes[nir_num_opcodes] = {
      [nir_op_fadd] = LLVMFAdd,
      [nir_op_fsub] = LLVMFSub,
      [nir_op_fmul] = LLVMFMul,
      [nir_op_fdiv] = LLVMFDiv,
   };
   static const LLVMRealPredicate predicates[nir_num_opcodes] = {
      [nir_op_feq] = LLVMRealOEQ,  [nir_op_fneu] = LLVMRealUNE, [nir_op_flt] = LLVMRealOLT,
      [nir_op_fge] = LLVMRealOGE,  [nir_op_fequ] = LLVMRealUEQ, [nir_op_fneo] = LLVMRealONE,
      [nir_op_fltu] = LLVMRealULT, [nir_op_fgeu] = LLVMRealUGE, [nir_op_funord] = LLVMRealUNO,
      [nir_op_ford] = LLVMRealORD,
   };
   static const char *const intrinsics[nir_num_opcodes] = {
      [nir_op_fabs] = "llvm.fabs",    [nir_op_fsqrt] = "llvm.sqrt",
      [nir_op_ffloor] = "llvm.floor", [nir_op_fceil] = "llvm.ceil",
      [nir_op_ftrunc] = "llvm.trunc", [nir_op_fround_even] = "llvm.nearbyint",
      [nir_op_fmin] = "llvm.minnum",  [nir_op_fmax] = "llvm.maxnum",
   };
   struct ir *ir = &e->ir;
   LLVMValueRef a = src[0], b = src[1];

   if (opcodes[op])
      return LLVMBuildBinOp(ir->b, opcodes[op], a, b, "");
   if (predicates[op])
      return ir_fcmp(ir, predicates[op], a, b);
   if (intrinsics[op])
      return ir_math(ir, intrinsics[op], a, b, NULL);

   switch (op) {
   case nir_op_fneg:
      return LLVMBuildFNeg(ir->b, a, "");
   case nir_op_ffma:
      return emit_fma(ir, exact, bits, src);
   case nir_op_ldexp:
      return emit_ldexp(ir, a, b);
   case nir_op_frcp:
      return ir_fdiv(ir, ir_fconst(ir, a, 1), a);
   case nir_op_frsq:
      return emit_rsqrt(e, a);
   case nir_op_fisfinite:
      return ir_fcmp(ir, LLVMRealOLT, ir_math(ir, "llvm.fabs", a, NULL, NULL),
                     ir_fconst(ir, a, INFINITY));
#if MESA_MAJOR < 26
   case nir_op_unpack_half_2x16_split_x:
      return half_to_float(e, ir_resize(ir, a, 16, false));
   case nir_op_unpack_half_2x16_split_y:
      return half_to_float(e, ir_resize(ir, ir_ushr(ir, a, ir_const(ir, a, 16)), 16, false));
#endif
   case nir_op_pack_half_2x16_split: {
      LLVMValueRef halves[] = {half_from_float(e, a), half_from_float(e, b)};
      return emit_op(e, nir_op_pack_32_2x16_split, false, 32, halves);
   }
   default:
      return NULL;
   }
}
