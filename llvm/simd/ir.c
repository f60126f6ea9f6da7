/* SPDX-License-Identifier: MIT */

#include "ir.h"

#include <string.h>

LLVMTypeRef
ir_float_type(struct ir *ir, unsigned bits)
{
   return bits == 16   ? LLVMHalfTypeInContext(ir->context)
          : bits == 32 ? LLVMFloatTypeInContext(ir->context)
                       : LLVMDoubleTypeInContext(ir->context);
}

unsigned
ir_length(LLVMValueRef value)
{
   LLVMTypeRef type = LLVMTypeOf(value);
   return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

static LLVMTypeRef
element_type(LLVMValueRef value)
{
   return ir_length(value) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
}

unsigned
ir_bits(LLVMValueRef value)
{
   switch (LLVMGetTypeKind(element_type(value))) {
   case LLVMHalfTypeKind:
      return 16;
   case LLVMFloatTypeKind:
      return 32;
   case LLVMIntegerTypeKind:
      return LLVMGetIntTypeWidth(element_type(value));
   default:
      return 64;
   }
}

LLVMTypeRef
ir_type_like(LLVMTypeRef element, LLVMValueRef like)
{
   return ir_length(like) ? LLVMVectorType(element, ir_length(like)) : element;
}

static LLVMValueRef
splat_like(struct ir *ir, LLVMValueRef scalar, LLVMValueRef like)
{
   return ir_length(like) ? ir_splat(ir, scalar, ir_length(like)) : scalar;
}

LLVMValueRef
ir_const(struct ir *ir, LLVMValueRef like, uint64_t value)
{
   return splat_like(ir, LLVMConstInt(element_type(like), value, false), like);
}

LLVMValueRef
ir_fconst(struct ir *ir, LLVMValueRef like, double value)
{
   return splat_like(ir, LLVMConstReal(element_type(like), value), like);
}

LLVMValueRef
ir_splat(struct ir *ir, LLVMValueRef scalar, unsigned length)
{
   LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(scalar), length);
   LLVMValueRef first =
      LLVMBuildInsertElement(ir->b, LLVMGetPoison(type), scalar, ir_int(ir, 32, 0), "");
   return ir_pick(ir, first, NULL, 0, 0, length);
}

LLVMValueRef
ir_steps(struct ir *ir, unsigned bits, unsigned length, int64_t step)
{
   LLVMValueRef elements[IR_MAX_LENGTH];
   for (unsigned i = 0; i < length; i++)
      elements[i] = ir_int(ir, bits, i * (uint64_t)step);
   return LLVMConstVector(elements, length);
}

LLVMValueRef
ir_resize(struct ir *ir, LLVMValueRef value, unsigned bits, bool is_signed)
{
   return LLVMBuildIntCast2(ir->b, value, ir_type_like(ir_int_type(ir, bits), value), is_signed,
                            "");
}

LLVMValueRef
ir_as_int(struct ir *ir, LLVMValueRef value)
{
   return LLVMBuildBitCast(ir->b, value, ir_type_like(ir_int_type(ir, ir_bits(value)), value), "");
}

LLVMValueRef
ir_as_float(struct ir *ir, LLVMValueRef value)
{
   return LLVMBuildBitCast(ir->b, value, ir_type_like(ir_float_type(ir, ir_bits(value)), value),
                           "");
}

LLVMValueRef
ir_shuffle(struct ir *ir, LLVMValueRef a, LLVMValueRef b, const int *indices, unsigned length)
{
   LLVMValueRef elements[IR_MAX_LENGTH];
   for (unsigned i = 0; i < length; i++)
      elements[i] = indices[i] < 0 ? LLVMGetUndef(ir_int_type(ir, 32)) : ir_int(ir, 32, indices[i]);

   return LLVMBuildShuffleVector(ir->b, a, b ? b : LLVMGetUndef(LLVMTypeOf(a)),
                                 LLVMConstVector(elements, length), "");
}

LLVMValueRef
ir_pick(struct ir *ir, LLVMValueRef a, LLVMValueRef b, int first, int step, unsigned length)
{
   int indices[IR_MAX_LENGTH], available = (int)ir_length(a) * (b ? 2 : 1);
   for (unsigned i = 0; i < length; i++, first += step)
      indices[i] = first < available ? first : -1;
   return ir_shuffle(ir, a, b, indices, length);
}

LLVMValueRef
ir_concat(struct ir *ir, const LLVMValueRef *vectors, unsigned count)
{
   if (count == 1)
      return vectors[0];

   unsigned half = (count + 1) / 2;
   LLVMValueRef low = ir_concat(ir, vectors, half);
   LLVMValueRef high = ir_concat(ir, vectors + half, count - half);
   unsigned length = ir_length(low) + ir_length(high);

   if (ir_length(high) < ir_length(low))
      high = ir_pick(ir, high, NULL, 0, 1, ir_length(low));
   return ir_pick(ir, low, high, 0, 1, length);
}

static LLVMValueRef
packed_mask(struct ir *ir, LLVMValueRef mask)
{
   return LLVMBuildBitCast(ir->b, mask, ir_int_type(ir, ir_length(mask)), "");
}

LLVMValueRef
ir_mask_bits(struct ir *ir, LLVMValueRef mask)
{
   return ir_resize(ir, packed_mask(ir, mask), 32, false);
}

LLVMValueRef
ir_any(struct ir *ir, LLVMValueRef mask)
{
   LLVMValueRef bits = packed_mask(ir, mask);
   return ir_icmp(ir, LLVMIntNE, bits, ir_const(ir, bits, 0));
}

LLVMValueRef
ir_all(struct ir *ir, LLVMValueRef mask)
{
   LLVMValueRef bits = packed_mask(ir, mask);
   return ir_icmp(ir, LLVMIntEQ, bits, LLVMConstAllOnes(LLVMTypeOf(bits)));
}

LLVMValueRef
ir_trailing_zeros(struct ir *ir, LLVMValueRef value)
{
   return ir_math(ir, "llvm.cttz", value, ir_int(ir, 1, false), NULL);
}

LLVMValueRef
ir_call(struct ir *ir, const char *intrinsic, LLVMTypeRef *overloads, unsigned num_overloads,
        LLVMValueRef *args, unsigned num_args)
{
   unsigned id = LLVMLookupIntrinsicID(intrinsic, strlen(intrinsic));
   LLVMValueRef callee = LLVMGetIntrinsicDeclaration(ir->module, id, overloads, num_overloads);
   return LLVMBuildCall2(ir->b, LLVMGlobalGetValueType(callee), callee, args, num_args, "");
}

LLVMValueRef
ir_math(struct ir *ir, const char *intrinsic, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
   LLVMTypeRef type = LLVMTypeOf(a);
   LLVMValueRef args[] = {a, b, c};
   return ir_call(ir, intrinsic, &type, 1, args, c ? 3 : b ? 2 : 1);
}

LLVMValueRef
ir_abs(struct ir *ir, LLVMValueRef value)
{
   return ir_math(ir, "llvm.abs", value, ir_int(ir, 1, false), NULL);
}

LLVMValueRef
ir_is_negative(struct ir *ir, LLVMValueRef value)
{
   return ir_icmp(ir, LLVMIntSLT, value, ir_const(ir, value, 0));
}

LLVMValueRef
ir_alloca(struct ir *ir, LLVMTypeRef type)
{
   return LLVMBuildAlloca(ir->entry, type, "");
}

LLVMValueRef
ir_read(struct ir *ir, LLVMValueRef alloca)
{
   return LLVMBuildLoad2(ir->b, LLVMGetAllocatedType(alloca), alloca, "");
}

void
ir_write(struct ir *ir, LLVMValueRef alloca, LLVMValueRef value)
{
   LLVMBuildStore(ir->b, value, alloca);
}

LLVMValueRef
ir_load(struct ir *ir, LLVMTypeRef type, LLVMValueRef pointer)
{
   LLVMValueRef load = LLVMBuildLoad2(ir->b, type, pointer, "");
   LLVMSetAlignment(load, 1);
   return load;
}

void
ir_store(struct ir *ir, LLVMValueRef pointer, LLVMValueRef value)
{
   LLVMSetAlignment(LLVMBuildStore(ir->b, value, pointer), 1);
}

LLVMValueRef
ir_load_atomic(struct ir *ir, LLVMTypeRef type, LLVMValueRef pointer)
{
   LLVMValueRef value = LLVMBuildLoad2(ir->b, type, pointer, "");
   LLVMSetOrdering(value, LLVMAtomicOrderingSequentiallyConsistent);
   LLVMSetAlignment(value, ir_bits(value) / 8);
   return value;
}

LLVMValueRef
ir_compare_and_swap(struct ir *ir, LLVMValueRef pointer, LLVMValueRef expected, LLVMValueRef value)
{
   const LLVMAtomicOrdering order = LLVMAtomicOrderingSequentiallyConsistent;
   LLVMValueRef pair = LLVMBuildAtomicCmpXchg(ir->b, pointer, expected, value, order, order, false);
   return LLVMBuildExtractValue(ir->b, pair, 0, "");
}

void
ir_prefetch(struct ir *ir, LLVMValueRef pointer, bool for_writing)
{
   const unsigned nearest_cache = 3, data = 1;
   LLVMValueRef args[] = {pointer, ir_int(ir, 32, for_writing), ir_int(ir, 32, nearest_cache),
                          ir_int(ir, 32, data)};
   ir_call(ir, "llvm.prefetch", &ir->ptr, 1, args, ARRAY_SIZE(args));
}

LLVMValueRef
ir_offset(struct ir *ir, LLVMValueRef pointer, LLVMValueRef bytes)
{
   return LLVMBuildGEP2(ir->b, ir_int_type(ir, 8), pointer, &bytes, 1, "");
}

LLVMValueRef
ir_offset_imm(struct ir *ir, LLVMValueRef pointer, int64_t bytes)
{
   return bytes ? ir_offset(ir, pointer, ir_int(ir, 64, bytes)) : pointer;
}

static void
set_metadata(struct ir *ir, LLVMValueRef instr, const char *kind, LLVMMetadataRef *operands,
             unsigned count)
{
   LLVMMetadataRef node = LLVMMDNodeInContext2(ir->context, operands, count);
   LLVMSetMetadata(instr, LLVMGetMDKindIDInContext(ir->context, kind, strlen(kind)),
                   LLVMMetadataAsValue(ir->context, node));
}

void
ir_annotate(struct ir *ir, LLVMValueRef instr, const char *kind, LLVMValueRef operand)
{
   LLVMMetadataRef metadata = operand ? LLVMValueAsMetadata(operand) : NULL;
   set_metadata(ir, instr, kind, &metadata, operand != NULL);
}

LLVMBasicBlockRef
ir_block(struct ir *ir)
{
   return LLVMAppendBasicBlockInContext(ir->context, ir->function, "");
}

void
ir_jump(struct ir *ir, LLVMBasicBlockRef target, LLVMBasicBlockRef next)
{
   LLVMBasicBlockRef current = LLVMGetInsertBlock(ir->b);
   if (!LLVMGetBasicBlockTerminator(current))
      LLVMBuildBr(ir->b, target);

   LLVMMoveBasicBlockAfter(next, current);
   LLVMPositionBuilderAtEnd(ir->b, next);
}

void
ir_enter(struct ir *ir, LLVMBasicBlockRef block)
{
   ir_jump(ir, block, block);
}

void
ir_continue_if(struct ir *ir, LLVMValueRef condition, LLVMBasicBlockRef otherwise)
{
   LLVMBasicBlockRef next = ir_block(ir);
   LLVMBuildCondBr(ir->b, condition, next, otherwise);
   ir_enter(ir, next);
}

struct ir_if
ir_begin_if(struct ir *ir, LLVMValueRef condition)
{
   struct ir_if branch = {.otherwise = ir_block(ir)};
   ir_continue_if(ir, condition, branch.otherwise);
   return branch;
}

static struct ir_if
begin_weighted_if(struct ir *ir, LLVMValueRef condition, unsigned taken, unsigned not_taken)
{
   LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->b);
   struct ir_if branch = ir_begin_if(ir, condition);

   static const char name[] = "branch_weights";
   LLVMMetadataRef weights[] = {
      LLVMMDStringInContext2(ir->context, name, strlen(name)),
      LLVMValueAsMetadata(ir_int(ir, 32, taken)),
      LLVMValueAsMetadata(ir_int(ir, 32, not_taken)),
   };
   set_metadata(ir, LLVMGetBasicBlockTerminator(before), "prof", weights, ARRAY_SIZE(weights));
   return branch;
}

struct ir_if
ir_begin_likely_if(struct ir *ir, LLVMValueRef condition)
{
   return begin_weighted_if(ir, condition, 30, 1);
}

struct ir_if
ir_begin_unlikely_if(struct ir *ir, LLVMValueRef condition)
{
   return begin_weighted_if(ir, condition, 1, 1000);
}

void
ir_else(struct ir *ir, struct ir_if *branch)
{
   branch->end = ir_block(ir);
   ir_jump(ir, branch->end, branch->otherwise);
}

void
ir_end_if(struct ir *ir, struct ir_if *branch)
{
   ir_enter(ir, branch->end ? branch->end : branch->otherwise);
}

struct ir_loop
ir_begin_loop(struct ir *ir, LLVMValueRef first)
{
   LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->b);
   struct ir_loop loop = {.header = ir_block(ir)};

   ir_enter(ir, loop.header);
   loop.counter = LLVMBuildPhi(ir->b, LLVMTypeOf(first), "");
   LLVMAddIncoming(loop.counter, &first, &before, 1);
   return loop;
}

static void
repeat_if(struct ir *ir, struct ir_loop *loop, LLVMValueRef condition, LLVMValueRef next)
{
   LLVMBasicBlockRef latch = LLVMGetInsertBlock(ir->b), after = ir_block(ir);

   LLVMAddIncoming(loop->counter, &next, &latch, 1);
   LLVMBuildCondBr(ir->b, condition, loop->header, after);
   ir_enter(ir, after);
}

void
ir_end_loop(struct ir *ir, struct ir_loop *loop, unsigned step, LLVMValueRef end)
{
   LLVMValueRef next = LLVMBuildNUWAdd(ir->b, loop->counter, ir_const(ir, end, step), "");

   /* A loop that is known to run once should not look like a loop. */
   bool once = LLVMIsAConstantInt(end) && LLVMConstIntGetZExtValue(end) <= step;
   repeat_if(ir, loop, once ? ir_int(ir, 1, false) : ir_icmp(ir, LLVMIntULT, next, end), next);
}

struct ir_bit_loop
ir_begin_bit_loop(struct ir *ir, LLVMValueRef bits)
{
   struct ir_bit_loop loop = {
      .guard = ir_begin_if(ir, ir_icmp(ir, LLVMIntNE, bits, ir_int(ir, 32, 0))),
   };
   loop.loop = ir_begin_loop(ir, bits);
   loop.bit = ir_trailing_zeros(ir, loop.loop.counter);
   return loop;
}

void
ir_end_bit_loop(struct ir *ir, struct ir_bit_loop *loop)
{
   LLVMValueRef bits = loop->loop.counter;
   LLVMValueRef rest = ir_and(ir, bits, ir_sub(ir, bits, ir_int(ir, 32, 1)));

   repeat_if(ir, &loop->loop, ir_icmp(ir, LLVMIntNE, rest, ir_int(ir, 32, 0)), rest);
   ir_end_if(ir, &loop->guard);
}
