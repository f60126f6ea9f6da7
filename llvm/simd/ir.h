/* SPDX-License-Identifier: MIT */

/* Short forms for building LLVM IR. "Like" another value means as a scalar or
 * as a vector of the same length.
 */

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <llvm-c/Core.h>

#include "util/macros.h"

/* The longest vector: 16 lanes of 16 components. */
#define IR_MAX_LENGTH 256

struct ir {
   LLVMContextRef context;
   LLVMModuleRef module;
   LLVMBuilderRef b;
   /* Stays at the start of the function. */
   LLVMBuilderRef entry;
   LLVMValueRef function;
   LLVMTypeRef ptr;
};

#define IR_BINARY(name, op)                                                            \
   static inline LLVMValueRef ir_##name(struct ir *ir, LLVMValueRef a, LLVMValueRef b) \
   {                                                                                   \
      return LLVMBuild##op(ir->b, a, b, "");                                           \
   }

IR_BINARY(add, Add)
IR_BINARY(sub, Sub)
IR_BINARY(mul, Mul)
IR_BINARY(and, And)
IR_BINARY(or, Or)
IR_BINARY(xor, Xor)
IR_BINARY(shl, Shl)
IR_BINARY(ushr, LShr)
IR_BINARY(ishr, AShr)
IR_BINARY(fadd, FAdd)
IR_BINARY(fsub, FSub)
IR_BINARY(fmul, FMul)
IR_BINARY(fdiv, FDiv)
IR_BINARY(lane, ExtractElement)

static inline LLVMValueRef
ir_not(struct ir *ir, LLVMValueRef a)
{
   return LLVMBuildNot(ir->b, a, "");
}

static inline LLVMValueRef
ir_select(struct ir *ir, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b)
{
   return LLVMBuildSelect(ir->b, condition, a, b, "");
}

static inline LLVMValueRef
ir_icmp(struct ir *ir, LLVMIntPredicate predicate, LLVMValueRef a, LLVMValueRef b)
{
   return LLVMBuildICmp(ir->b, predicate, a, b, "");
}

static inline LLVMValueRef
ir_fcmp(struct ir *ir, LLVMRealPredicate predicate, LLVMValueRef a, LLVMValueRef b)
{
   return LLVMBuildFCmp(ir->b, predicate, a, b, "");
}

static inline LLVMTypeRef
ir_int_type(struct ir *ir, unsigned bits)
{
   return LLVMIntTypeInContext(ir->context, bits);
}

static inline LLVMValueRef
ir_int(struct ir *ir, unsigned bits, uint64_t value)
{
   return LLVMConstInt(ir_int_type(ir, bits), value, false);
}

LLVMTypeRef ir_float_type(struct ir *ir, unsigned bits);

/* 0 for a scalar. */
unsigned ir_length(LLVMValueRef value);
unsigned ir_bits(LLVMValueRef value);
LLVMTypeRef ir_type_like(LLVMTypeRef element, LLVMValueRef like);

/* Constants of the same type as `like`. */
LLVMValueRef ir_const(struct ir *ir, LLVMValueRef like, uint64_t value);
LLVMValueRef ir_fconst(struct ir *ir, LLVMValueRef like, double value);

LLVMValueRef ir_splat(struct ir *ir, LLVMValueRef scalar, unsigned length);
LLVMValueRef ir_steps(struct ir *ir, unsigned bits, unsigned length, int64_t step);
LLVMValueRef ir_resize(struct ir *ir, LLVMValueRef value, unsigned bits, bool is_signed);
LLVMValueRef ir_as_int(struct ir *ir, LLVMValueRef value);
LLVMValueRef ir_as_float(struct ir *ir, LLVMValueRef value);

/* b may be NULL. An index below zero means any value. */
LLVMValueRef ir_shuffle(struct ir *ir, LLVMValueRef a, LLVMValueRef b, const int *indices,
                        unsigned length);
/* Elements first, first + step and so on. */
LLVMValueRef ir_pick(struct ir *ir, LLVMValueRef a, LLVMValueRef b, int first, int step,
                     unsigned length);
LLVMValueRef ir_concat(struct ir *ir, const LLVMValueRef *vectors, unsigned count);

/* Of a vector of booleans. */
LLVMValueRef ir_mask_bits(struct ir *ir, LLVMValueRef mask);
LLVMValueRef ir_any(struct ir *ir, LLVMValueRef mask);
LLVMValueRef ir_all(struct ir *ir, LLVMValueRef mask);
LLVMValueRef ir_trailing_zeros(struct ir *ir, LLVMValueRef value);

LLVMValueRef ir_call(struct ir *ir, const char *intrinsic, LLVMTypeRef *overloads,
                     unsigned num_overloads, LLVMValueRef *args, unsigned num_args);
/* For intrinsics that are overloaded on their first argument. b and c may be NULL. */
LLVMValueRef ir_math(struct ir *ir, const char *intrinsic, LLVMValueRef a, LLVMValueRef b,
                     LLVMValueRef c);

LLVMValueRef ir_abs(struct ir *ir, LLVMValueRef value);
LLVMValueRef ir_is_negative(struct ir *ir, LLVMValueRef value);

LLVMValueRef ir_alloca(struct ir *ir, LLVMTypeRef type);
LLVMValueRef ir_read(struct ir *ir, LLVMValueRef alloca);
void ir_write(struct ir *ir, LLVMValueRef alloca, LLVMValueRef value);

/* These assume no alignment. */
LLVMValueRef ir_load(struct ir *ir, LLVMTypeRef type, LLVMValueRef pointer);
void ir_store(struct ir *ir, LLVMValueRef pointer, LLVMValueRef value);

/* Both are sequentially consistent, and return what they found. */
LLVMValueRef ir_load_atomic(struct ir *ir, LLVMTypeRef type, LLVMValueRef pointer);
LLVMValueRef ir_compare_and_swap(struct ir *ir, LLVMValueRef pointer, LLVMValueRef expected,
                                 LLVMValueRef value);

void ir_prefetch(struct ir *ir, LLVMValueRef pointer, bool for_writing);

/* Adds signed bytes. */
LLVMValueRef ir_offset(struct ir *ir, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef ir_offset_imm(struct ir *ir, LLVMValueRef pointer, int64_t bytes);

/* The operand may be NULL. */
void ir_annotate(struct ir *ir, LLVMValueRef instr, const char *kind, LLVMValueRef operand);

LLVMBasicBlockRef ir_block(struct ir *ir);
/* Ends the current block with a branch to `block`, unless it has ended, and goes on there. */
void ir_enter(struct ir *ir, LLVMBasicBlockRef block);
/* Goes on in a new block if the condition holds. */
void ir_continue_if(struct ir *ir, LLVMValueRef condition, LLVMBasicBlockRef otherwise);
/* Branches to `target`, and goes on in `next`. */
void ir_jump(struct ir *ir, LLVMBasicBlockRef target, LLVMBasicBlockRef next);

struct ir_if {
   LLVMBasicBlockRef otherwise;
   LLVMBasicBlockRef end;
};

struct ir_if ir_begin_if(struct ir *ir, LLVMValueRef condition);
/* The same, with the other side laid out as cold code. */
struct ir_if ir_begin_likely_if(struct ir *ir, LLVMValueRef condition);
struct ir_if ir_begin_unlikely_if(struct ir *ir, LLVMValueRef condition);
void ir_else(struct ir *ir, struct ir_if *branch);
void ir_end_if(struct ir *ir, struct ir_if *branch);

/* Runs at least once. */
struct ir_loop {
   LLVMBasicBlockRef header;
   LLVMValueRef counter;
};

struct ir_loop ir_begin_loop(struct ir *ir, LLVMValueRef first);
void ir_end_loop(struct ir *ir, struct ir_loop *loop, unsigned step, LLVMValueRef end);

/* Counts through the set bits of a 32-bit value. */
struct ir_bit_loop {
   struct ir_if guard;
   struct ir_loop loop;
   LLVMValueRef bit;
};

struct ir_bit_loop ir_begin_bit_loop(struct ir *ir, LLVMValueRef bits);
void ir_end_bit_loop(struct ir *ir, struct ir_bit_loop *loop);
