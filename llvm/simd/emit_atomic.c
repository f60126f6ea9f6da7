/* SPDX-License-Identifier: MIT */

/* Atomics run lane by lane. Those on shared memory need no lock, since one
 * thread runs the whole group.
 */

#include "emit.h"

struct atomic {
   const struct access *access;
   nir_atomic_op op;
   unsigned num_operands;
   bool result_is_used;
};

static nir_op
combining_op(nir_atomic_op op)
{
   switch (op) {
   case nir_atomic_op_iadd:
      return nir_op_iadd;
   case nir_atomic_op_imin:
      return nir_op_imin;
   case nir_atomic_op_umin:
      return nir_op_umin;
   case nir_atomic_op_imax:
      return nir_op_imax;
   case nir_atomic_op_umax:
      return nir_op_umax;
   case nir_atomic_op_iand:
      return nir_op_iand;
   case nir_atomic_op_ior:
      return nir_op_ior;
   case nir_atomic_op_ixor:
      return nir_op_ixor;
   case nir_atomic_op_fadd:
      return nir_op_fadd;
   case nir_atomic_op_fmin:
      return nir_op_fmin;
   case nir_atomic_op_fmax:
      return nir_op_fmax;
   default:
      return nir_num_opcodes;
   }
}

static LLVMValueRef
new_value(struct emitter *e, nir_atomic_op op, LLVMValueRef old, const LLVMValueRef *operands)
{
   if (op == nir_atomic_op_xchg)
      return operands[0];
   if (combining_op(op) != nir_num_opcodes)
      return emit_op(e, combining_op(op), true, ir_bits(old), (LLVMValueRef[]){old, operands[0]});

   if (op != nir_atomic_op_cmpxchg) {
      e->unsupported = "this atomic operation";
      return old;
   }
   return ir_select(&e->ir, ir_icmp(&e->ir, LLVMIntEQ, old, operands[0]), operands[1], old);
}

/* Stores nothing if the value stays the same, as a minimum mostly does. */
static LLVMValueRef
update_by_swapping(struct emitter *e, nir_atomic_op op, LLVMValueRef address,
                   const LLVMValueRef *operands)
{
   struct ir *ir = &e->ir;
   LLVMBasicBlockRef retry = ir_block(ir), done = ir_block(ir);

   /* Or the load would first fetch the line as shared with other cores. */
   if (op == nir_atomic_op_fadd)
      ir_prefetch(ir, address, true);

   ir_enter(ir, retry);
   LLVMValueRef old = ir_load_atomic(ir, LLVMTypeOf(operands[0]), address);
   LLVMValueRef value = new_value(e, op, old, operands);
   ir_continue_if(ir, ir_icmp(ir, LLVMIntNE, value, old), done);
   ir_continue_if(ir, ir_icmp(ir, LLVMIntEQ, ir_compare_and_swap(ir, address, old, value), old),
                  retry);
   ir_enter(ir, done);
   return old;
}

static LLVMValueRef
update(struct emitter *e, const struct atomic *atomic, LLVMValueRef address,
       const LLVMValueRef *operands)
{
   struct ir *ir = &e->ir;

   if (atomic->access->space == SPACE_SHARED) {
      LLVMValueRef old = ir_load(ir, LLVMTypeOf(operands[0]), address);
      ir_store(ir, address, new_value(e, atomic->op, old, operands));
      return old;
   }

   if (e->tally) {
      tally_add(e, address, operands[0]);
      return operands[0];
   }
   if (atomic->op == nir_atomic_op_cmpxchg)
      return ir_compare_and_swap(ir, address, operands[0], operands[1]);
   if (atomic->op != nir_atomic_op_iadd && atomic->op != nir_atomic_op_xchg)
      return update_by_swapping(e, atomic->op, address, operands);

   LLVMAtomicRMWBinOp opcode =
      atomic->op == nir_atomic_op_iadd ? LLVMAtomicRMWBinOpAdd : LLVMAtomicRMWBinOpXchg;
   return LLVMBuildAtomicRMW(ir->b, opcode, address, operands[0],
                             LLVMAtomicOrderingSequentiallyConsistent, false);
}

static nir_scalar
operand_of(const struct atomic *atomic, unsigned index)
{
   return src_scalar(nir_get_io_offset_src(atomic->access->intr) + 1 + index);
}

/* A scalar, or a spilled vector. */
static LLVMValueRef
hold(struct emitter *e, nir_scalar value, unsigned slice)
{
   return shape_is_lane_uniform(shape_of(e->shapes, value))
             ? value_scalar(e, value, slice)
             : lanes_spill(e, value_vector(e, value, slice));
}

static LLVMValueRef
held_lane(struct emitter *e, LLVMValueRef held, LLVMValueRef lane)
{
   return held && LLVMIsAAllocaInst(held) ? lanes_get(e, held, lane) : held;
}

struct lane_inputs {
   LLVMValueRef base, offsets, operands[2], results;
};

static void
update_lane(struct emitter *e, const struct atomic *atomic, const struct lane_inputs *in,
            LLVMValueRef lane)
{
   LLVMValueRef operands[] = {held_lane(e, in->operands[0], lane),
                              held_lane(e, in->operands[1], lane)};
   LLVMValueRef address =
      access_address(e, held_lane(e, in->base, lane), held_lane(e, in->offsets, lane));
   LLVMValueRef old = update(e, atomic, address, operands);

   if (atomic->result_is_used)
      ir_store(&e->ir, lanes_address(e, in->results, lane), old);
}

/* Adding zero is common where groups merge their counts, and a lock is dear. */
static LLVMValueRef
lanes_with_effect(struct emitter *e, const struct atomic *atomic, unsigned slice)
{
   LLVMValueRef mask = active_lanes_or_all(e, slice);
   if (atomic->result_is_used || atomic->op != nir_atomic_op_iadd ||
       atomic->access->space == SPACE_SHARED)
      return mask;

   LLVMValueRef addend = value_vector(e, operand_of(atomic, 0), slice);
   return ir_and(&e->ir, mask, ir_icmp(&e->ir, LLVMIntNE, addend, ir_const(&e->ir, addend, 0)));
}

static LLVMValueRef
update_each_lane(struct emitter *e, const struct atomic *atomic, unsigned slice)
{
   struct ir *ir = &e->ir;
   const struct access *access = atomic->access;
   struct lane_inputs in = {
      .base = access_base(e, access, slice),
      .offsets = hold(e, access->offset, slice),
      .results = ir_alloca(ir, value_type(e, &access->intr->def)),
   };
   if (in.base && ir_length(in.base))
      in.base = lanes_spill(e, in.base);
   for (unsigned i = 0; i < atomic->num_operands; i++)
      in.operands[i] = hold(e, operand_of(atomic, i), slice);

   if (access->space == SPACE_SHARED && !active_lanes(e, slice)) {
      for (unsigned i = 0; i < e->gang->lanes; i++)
         update_lane(e, atomic, &in, ir_int(ir, 32, i));
   } else {
      LLVMValueRef mask = lanes_with_effect(e, atomic, slice);
      struct ir_bit_loop loop = ir_begin_bit_loop(ir, ir_mask_bits(ir, mask));
      update_lane(e, atomic, &in, loop.bit);
      ir_end_bit_loop(ir, &loop);
   }
   return ir_read(ir, in.results);
}

/* Lanes that share an address combine their operands, and update it once. */
static LLVMValueRef
update_once(struct emitter *e, const struct atomic *atomic, unsigned slice)
{
   struct ir *ir = &e->ir;
   const struct access *access = atomic->access;
   nir_op op = combining_op(atomic->op);
   LLVMValueRef results = ir_alloca(ir, value_type(e, &access->intr->def));
   LLVMValueRef mask = active_lanes_or_all(e, slice);

   ir_write(ir, results, LLVMGetUndef(LLVMGetAllocatedType(results)));
   struct ir_if guard = ir_begin_if(ir, ir_any(ir, mask));

   LLVMValueRef operands = value_vector(e, operand_of(atomic, 0), slice);
   LLVMValueRef total = subgroup_reduce(e, op, operands, mask, e->gang->lanes);
   total = ir_lane(ir, total, ir_int(ir, 32, 0));

   LLVMValueRef address =
      access_address(e, access_base(e, access, slice), value_scalar(e, access->offset, slice));
   LLVMValueRef terms[] = {
      ir_splat(ir, update(e, atomic, address, &total), e->gang->lanes),
      subgroup_scan(e, op, operands, mask, false),
   };
   ir_write(ir, results, emit_op(e, op, true, ir_bits(total), terms));

   ir_end_if(ir, &guard);
   return ir_read(ir, results);
}

static LLVMValueRef
update_alone(struct emitter *e, const struct atomic *atomic)
{
   const struct access *access = atomic->access;
   LLVMValueRef operands[2] = {0};

   for (unsigned i = 0; i < atomic->num_operands; i++)
      operands[i] = value_scalar(e, operand_of(atomic, i), 0);

   LLVMValueRef offset = value_scalar(e, access->offset, 0);
   return update(e, atomic, access_address(e, access_base(e, access, 0), offset), operands);
}

void
emit_atomic(struct emitter *e, const struct access *access)
{
   nir_intrinsic_instr *intr = access->intr;
   const struct atomic atomic = {
      .access = access,
      .op = nir_intrinsic_atomic_op(intr),
      .num_operands =
         nir_intrinsic_infos[intr->intrinsic].num_srcs - 1 - nir_get_io_offset_src_number(intr),
      .result_is_used = !nir_def_is_unused(&intr->def),
   };

   /* Sums of floats depend on their order. */
   bool combines = access->pattern == PATTERN_BROADCAST &&
                   combining_op(atomic.op) != nir_num_opcodes && atomic.op != nir_atomic_op_fadd;
   struct parts results = {0};

   for (unsigned s = 0; s < e->gang->slices; s++) {
      results.part[s] = gang_is_solo(e->gang) ? update_alone(e, &atomic)
                        : combines            ? update_once(e, &atomic, s)
                                              : update_each_lane(e, &atomic, s);
   }
   value_set(e, &intr->def, 0, &results);
}
