/* SPDX-License-Identifier: MIT */

/* Threads that count into the same bins spend their time passing cache lines
 * to each other. If nothing in the kernel can tell when its additions land, each
 * thread collects them in a small table of its own, and adds them as it leaves.
 *
 * Integers are summed there. A sum of floats would round as no order of the
 * additions does, so they wait in a row, and one swap adds the row term by term.
 */

#include "emit.h"

#include "util/bitset.h"

#define NUM_SLOTS 4096
#define ROW_BYTES 64

/* How many slots are in use; each one's number of terms, and its address; a list of those in use;
 * and each one's terms.
 */
#define NUM_USED_OFFSET 0
#define LENGTH_OFFSET   SIMD_ALIGNMENT
#define ADDRESS_OFFSET  (LENGTH_OFFSET + NUM_SLOTS)
#define LIST_OFFSET     (ADDRESS_OFFSET + NUM_SLOTS * 8)
#define TERMS_OFFSET    (LIST_OFFSET + NUM_SLOTS * 4)

/* What a kernel's counts have in common, and what they reach. */
struct counts {
   const nir_intrinsic_instr *first;
   bool reach_anything;
   BITSET_DECLARE(arguments, MAX_ARGUMENT_SLOTS);
};

static bool
is_plain_count(const struct access *access)
{
   const nir_atomic_op op = nir_intrinsic_atomic_op(access->intr);

   return nir_def_is_unused(&access->intr->def) &&
          (op == nir_atomic_op_fadd || (op == nir_atomic_op_iadd && access->element_bytes == 4));
}

/* Fails if the kernel has any other way to talk to other threads. */
static bool
find_counts(struct emitter *e, struct counts *counts)
{
   nir_foreach_block (block, nir_shader_get_entrypoint(e->nir)) {
      nir_foreach_instr (instr, block) {
         struct access access;
         if (is_device_fence(instr))
            return false;
         if (!access_init(&access, e->shapes, instr) || access.space > SPACE_BUFFER)
            continue;
         if (access.kind != ACCESS_MODIFY && access_is_volatile(&access))
            return false;
         if (access.kind != ACCESS_MODIFY)
            continue;

         if (!counts->first)
            counts->first = access.intr;
         if (!is_plain_count(&access) || access.intr->def.bit_size != counts->first->def.bit_size ||
             nir_intrinsic_atomic_op(access.intr) != nir_intrinsic_atomic_op(counts->first))
            return false;

         const int argument = origins_argument(e->origins, &access);
         if (argument < 0 || !e->gang->key.disjoint_arguments)
            counts->reach_anything = true;
         else
            BITSET_SET(counts->arguments, argument);
      }
   }
   return counts->first;
}

static bool
may_see_counts(struct emitter *e, const struct counts *counts, const struct access *access)
{
   const int argument = origins_argument(e->origins, access);
   return counts->reach_anything || argument < 0 || BITSET_TEST(counts->arguments, argument);
}

static nir_block *
start_of_outermost_loop(nir_block *block)
{
   for (nir_loop *loop = enclosing_loop(&block->cf_node); loop;
        loop = enclosing_loop(&loop->cf_node))
      block = nir_loop_first_block(loop);
   return block;
}

/* Every access that may reach what is counted must come before the first count. */
static bool
counts_can_wait(struct emitter *e, const struct counts *counts)
{
   nir_block *last_other = NULL;
   bool has_counted = false;

   nir_foreach_block (block, nir_shader_get_entrypoint(e->nir)) {
      nir_foreach_instr (instr, block) {
         struct access access;
         if (!access_init(&access, e->shapes, instr) || access.space > SPACE_BUFFER)
            continue;

         if (access.kind == ACCESS_MODIFY) {
            nir_block *start = start_of_outermost_loop(block);
            bool in_loop = enclosing_loop(&block->cf_node);
            if (in_loop && last_other && last_other->index >= start->index)
               return false;
            has_counted = true;
         } else if (may_see_counts(e, counts, &access)) {
            if (has_counted)
               return false;
            last_other = block;
         }
      }
   }
   return true;
}

static unsigned
slot_bytes(const struct emitter *e)
{
   return e->tally_float_bits ? ROW_BYTES : 4;
}

static LLVMValueRef
element(struct emitter *e, unsigned array, unsigned bytes, LLVMValueRef index)
{
   struct ir *ir = &e->ir;
   return ir_offset(ir, ir_offset_imm(ir, e->tally, array),
                    ir_mul(ir, index, ir_const(ir, index, bytes)));
}

static LLVMValueRef
terms_of(struct emitter *e, LLVMValueRef slot)
{
   return element(e, TERMS_OFFSET, slot_bytes(e), slot);
}

static LLVMValueRef
term_at(struct emitter *e, LLVMValueRef terms, LLVMValueRef index)
{
   return LLVMBuildGEP2(e->ir.b, ir_int_type(&e->ir, e->tally_float_bits), terms, &index, 1, "");
}

static LLVMValueRef
length_of(struct emitter *e, LLVMValueRef slot)
{
   return ir_load(&e->ir, ir_int_type(&e->ir, 8), element(e, LENGTH_OFFSET, 1, slot));
}

static LLVMValueRef
address_of(struct emitter *e, LLVMValueRef slot)
{
   return ir_load(&e->ir, e->ir.ptr, element(e, ADDRESS_OFFSET, 8, slot));
}

/* Adds the terms of a slot that has some to memory. */
static void
settle(struct emitter *e, LLVMValueRef slot)
{
   struct ir *ir = &e->ir;
   LLVMValueRef address = address_of(e, slot), terms = terms_of(e, slot);
   if (!e->tally_float_bits) {
      LLVMBuildAtomicRMW(ir->b, LLVMAtomicRMWBinOpAdd, address,
                         ir_load(ir, ir_int_type(ir, 32), terms), LLVMAtomicOrderingMonotonic,
                         false);
      return;
   }

   LLVMTypeRef type = ir_float_type(ir, e->tally_float_bits);
   LLVMValueRef sum = ir_alloca(ir, type), length = length_of(e, slot);
   LLVMBasicBlockRef retry = ir_block(ir);

   ir_prefetch(ir, address, true);
   ir_enter(ir, retry);
   LLVMValueRef old = ir_load_atomic(ir, ir_int_type(ir, e->tally_float_bits), address);
   ir_write(ir, sum, ir_as_float(ir, old));

   struct ir_loop loop = ir_begin_loop(ir, ir_int(ir, 8, 0));
   LLVMValueRef term = ir_load(ir, type, term_at(e, terms, loop.counter));
   ir_write(ir, sum, ir_fadd(ir, ir_read(ir, sum), term));
   ir_end_loop(ir, &loop, 1, length);

   LLVMValueRef found = ir_compare_and_swap(ir, address, old, ir_as_int(ir, ir_read(ir, sum)));
   ir_continue_if(ir, ir_icmp(ir, LLVMIntEQ, found, old), retry);
}

/* Gives the slot to the address, with one term. */
static void
claim(struct emitter *e, LLVMValueRef slot, LLVMValueRef address, LLVMValueRef amount)
{
   struct ir *ir = &e->ir;

   struct ir_if in_use =
      ir_begin_if(ir, ir_icmp(ir, LLVMIntNE, length_of(e, slot), ir_int(ir, 8, 0)));
   settle(e, slot);
   ir_else(ir, &in_use);
   LLVMValueRef num_used =
      ir_load(ir, ir_int_type(ir, 32), ir_offset_imm(ir, e->tally, NUM_USED_OFFSET));
   ir_store(ir, element(e, LIST_OFFSET, 4, num_used), slot);
   ir_store(ir, ir_offset_imm(ir, e->tally, NUM_USED_OFFSET),
            ir_add(ir, num_used, ir_int(ir, 32, 1)));
   ir_end_if(ir, &in_use);

   ir_store(ir, element(e, LENGTH_OFFSET, 1, slot), ir_int(ir, 8, 1));
   ir_store(ir, element(e, ADDRESS_OFFSET, 8, slot), address);
   ir_store(ir, terms_of(e, slot), amount);
}

void
tally_add(struct emitter *e, LLVMValueRef address, LLVMValueRef amount)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef word = ir_int_type(ir, 32);
   LLVMValueRef slot = ir_ushr(ir, LLVMBuildPtrToInt(ir->b, address, word, ""),
                               ir_int(ir, 32, util_logbase2(ir_bits(amount) / 8)));
   slot = ir_and(ir, slot, ir_int(ir, 32, NUM_SLOTS - 1));

   /* The subtraction takes a free slot for a full one. */
   const unsigned room = e->tally_float_bits ? ROW_BYTES * 8 / e->tally_float_bits : 2;
   LLVMValueRef length = length_of(e, slot), terms = terms_of(e, slot), one = ir_int(ir, 8, 1);
   LLVMValueRef has_room =
      ir_icmp(ir, LLVMIntULT, ir_sub(ir, length, one), ir_int(ir, 8, room - 1));

   struct ir_if fits = ir_begin_likely_if(
      ir, ir_and(ir, has_room, ir_icmp(ir, LLVMIntEQ, address_of(e, slot), address)));
   if (e->tally_float_bits) {
      ir_store(ir, term_at(e, terms, length), amount);
      ir_store(ir, element(e, LENGTH_OFFSET, 1, slot), ir_add(ir, length, one));
   } else {
      ir_store(ir, terms, ir_add(ir, ir_load(ir, word, terms), amount));
   }
   ir_else(ir, &fits);
   claim(e, slot, address, amount);
   ir_end_if(ir, &fits);
}

static void
settle_all(struct emitter *e)
{
   struct ir *ir = &e->ir;
   LLVMValueRef num_used =
      ir_load(ir, ir_int_type(ir, 32), ir_offset_imm(ir, e->tally, NUM_USED_OFFSET));
   struct ir_if any = ir_begin_if(ir, ir_icmp(ir, LLVMIntNE, num_used, ir_int(ir, 32, 0)));
   struct ir_loop loop = ir_begin_loop(ir, ir_int(ir, 32, 0));

   /* In the order of the addresses, each cache line is fetched once. */
   LLVMValueRef is_crowded = ir_icmp(ir, LLVMIntUGT, num_used, ir_int(ir, 32, NUM_SLOTS / 16));
   LLVMValueRef listed = ir_load(ir, ir_int_type(ir, 32), element(e, LIST_OFFSET, 4, loop.counter));
   LLVMValueRef slot = ir_select(ir, is_crowded, loop.counter, listed);

   struct ir_if in_use =
      ir_begin_if(ir, ir_icmp(ir, LLVMIntNE, length_of(e, slot), ir_int(ir, 8, 0)));
   settle(e, slot);
   ir_end_if(ir, &in_use);

   ir_end_loop(ir, &loop, 1, ir_select(ir, is_crowded, ir_int(ir, 32, NUM_SLOTS), num_used));
   ir_end_if(ir, &any);
}

void
tally_init(struct emitter *e, LLVMValueRef x_begin, LLVMValueRef x_end)
{
   struct ir *ir = &e->ir;
   struct counts counts = {0};
   if (!find_counts(e, &counts) || !counts_can_wait(e, &counts))
      return;

   if (nir_intrinsic_atomic_op(counts.first) == nir_atomic_op_fadd)
      e->tally_float_bits = counts.first->def.bit_size;
   e->tally = ir_offset_imm(ir, e->workspace, (int64_t)e->workspace_size);
   e->workspace_size += TERMS_OFFSET + NUM_SLOTS * slot_bytes(e);

   LLVMBasicBlockRef groups = ir_block(ir);
   ir_continue_if(ir, ir_icmp(ir, LLVMIntEQ, x_end, ir_int(ir, 32, 0)), groups);

   struct ir_if opens =
      ir_begin_if(ir, ir_icmp(ir, LLVMIntEQ, x_begin, ir_int(ir, 32, SIMD_TALLY_OPEN)));
   LLVMBuildMemSet(ir->b, e->tally, ir_int(ir, 8, 0), ir_int(ir, 64, ADDRESS_OFFSET), 1);
   ir_else(ir, &opens);
   settle_all(e);
   ir_end_if(ir, &opens);

   LLVMBuildRetVoid(ir->b);
   ir_enter(ir, groups);
}
