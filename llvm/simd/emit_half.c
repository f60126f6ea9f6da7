/* SPDX-License-Identifier: MIT */

/* Conversions of 16-bit floats, without the library calls that LLVM would make. */

#include "emit.h"

#include "util/detect_arch.h"

#define FLOAT_INFINITY 0x7f800000
#define HALF_INFINITY  0x7c00
#define HALF_NAN       0x7e00
/* Bits of a float's mantissa that a half lacks. */
#define EXTRA_BITS 13

static bool
has_half_conversions(const struct emitter *e)
{
   return DETECT_ARCH_AARCH64 || e->gang->isa >= SIMD_ISA_AVX2;
}

LLVMValueRef
half_to_float(struct emitter *e, LLVMValueRef half)
{
   struct ir *ir = &e->ir;
   if (has_half_conversions(e)) {
      LLVMValueRef wide = LLVMBuildFPExt(ir->b, ir_as_float(ir, half),
                                         ir_type_like(ir_float_type(ir, 32), half), "");

      /* Keeps LLVM from narrowing what follows to an operation on halves that it cannot select. */
      return ir_math(ir, "llvm.arithmetic.fence", wide, NULL, NULL);
   }

   LLVMValueRef bits = ir_resize(ir, half, 32, true);
   LLVMValueRef size = ir_and(ir, bits, ir_const(ir, bits, 0x7fff));
   LLVMValueRef moved = ir_shl(ir, size, ir_const(ir, bits, EXTRA_BITS));

   /* Multiplying corrects the exponent's bias, and normalises denormals. */
   LLVMValueRef tiny = ir_as_float(ir, moved);
   LLVMValueRef finite = ir_as_int(ir, ir_fmul(ir, tiny, ir_fconst(ir, tiny, 0x1p112)));
   LLVMValueRef result =
      ir_select(ir, ir_icmp(ir, LLVMIntSLT, size, ir_const(ir, size, HALF_INFINITY)), finite,
                ir_or(ir, moved, ir_const(ir, bits, FLOAT_INFINITY)));
   return ir_as_float(ir, ir_or(ir, result, ir_and(ir, bits, ir_const(ir, bits, 1u << 31))));
}

/* Rounds to odd, after which rounding again gives the right result. */
static LLVMValueRef
narrow_double(struct ir *ir, LLVMValueRef value)
{
   const uint64_t lost = BITFIELD64_MASK(52 - 23);
   LLVMValueRef bits = ir_as_int(ir, value);
   LLVMValueRef sticky =
      ir_add(ir, ir_and(ir, bits, ir_const(ir, bits, lost)), ir_const(ir, bits, lost));

   bits = ir_and(ir, ir_or(ir, bits, sticky), ir_const(ir, bits, ~lost));
   return LLVMBuildFPTrunc(ir->b, ir_as_float(ir, bits), ir_type_like(ir_float_type(ir, 32), value),
                           "");
}

static LLVMValueRef
round_in_software(struct ir *ir, LLVMValueRef value)
{
   LLVMValueRef size = ir_math(ir, "llvm.fabs", value, NULL, NULL);
   LLVMValueRef bits = ir_as_int(ir, size), extra = ir_const(ir, bits, EXTRA_BITS);

   /* The last place of 0.5f is a half's smallest denormal. */
   LLVMValueRef anchor = ir_fconst(ir, size, 0.5);
   LLVMValueRef denormal =
      ir_sub(ir, ir_as_int(ir, ir_fadd(ir, size, anchor)), ir_as_int(ir, anchor));

   LLVMValueRef odd = ir_and(ir, ir_ushr(ir, bits, extra), ir_const(ir, bits, 1));
   LLVMValueRef bias = ir_const(ir, bits, BITFIELD_MASK(EXTRA_BITS - 1) - (112u << 23));
   LLVMValueRef normal = ir_ushr(ir, ir_add(ir, ir_add(ir, bits, bias), odd), extra);

   LLVMValueRef half = ir_math(ir, "llvm.umin", normal, ir_const(ir, bits, HALF_INFINITY), NULL);
   half =
      ir_select(ir, ir_fcmp(ir, LLVMRealOLT, size, ir_fconst(ir, size, 0x1p-14)), denormal, half);
   half = ir_select(ir, ir_fcmp(ir, LLVMRealUNO, size, size), ir_const(ir, bits, HALF_NAN), half);

   LLVMValueRef sign = ir_ushr(ir, ir_xor(ir, ir_as_int(ir, value), bits), ir_const(ir, bits, 16));
   return ir_resize(ir, ir_or(ir, half, sign), 16, false);
}

LLVMValueRef
half_from_float(struct emitter *e, LLVMValueRef value)
{
   struct ir *ir = &e->ir;
   if (ir_bits(value) == 64)
      value = narrow_double(ir, value);
   if (!has_half_conversions(e))
      return round_in_software(ir, value);

   /* Keeps LLVM from merging this with a conversion before it, into one that is a call. */
   value = ir_math(ir, "llvm.arithmetic.fence", value, NULL, NULL);
   return ir_as_int(ir,
                    LLVMBuildFPTrunc(ir->b, value, ir_type_like(ir_float_type(ir, 16), value), ""));
}
