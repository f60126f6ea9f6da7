/* SPDX-License-Identifier: MIT */

/* Threads that count into the same bins spend their time passing cache lines
 * to each other. If nothing in the kernel can tell when its additions land, each
 * call sums them in a small table of its own, and adds the sums as it returns.
 */

#include "emit.h"

#define NUM_SLOTS 4096

/* Whether a slot is in use, then its address and its sum, and a list of those in use. */
#define USED_OFFSET    0
#define ADDRESS_OFFSET (USED_OFFSET + NUM_SLOTS)
#define SUM_OFFSET     (ADDRESS_OFFSET + NUM_SLOTS * 8)
#define LIST_OFFSET    (SUM_OFFSET + NUM_SLOTS * 4)
#define TABLE_SIZE     (LIST_OFFSET + NUM_SLOTS * 4)

static bool
is_plain_count(const struct access *access)
{
   return access->kind == ACCESS_MODIFY &&
          nir_intrinsic_atomic_op(access->intr) == nir_atomic_op_iadd &&
          access->element_bytes == 4 && nir_def_is_unused(&access->intr->def);
}

static nir_block *
start_of_outermost_loop(nir_block *block)
{
   for (nir_loop *loop = enclosing_loop(&block->cf_node); loop;
        loop = enclosing_loop(&loop->cf_node))
      block = nir_loop_first_block(loop);
   return block;
}

/* Every other global access must come before the first count, and wait for nothing. */
static bool
counts_can_wait(struct emitter *e)
{
   nir_block *last_other = NULL;
   bool has_counted = false;

   nir_foreach_block (block, nir_shader_get_entrypoint(e->nir)) {
      nir_foreach_instr (instr, block) {
         struct access access;
         if (is_device_fence(instr))
            return false;
         if (!access_init(&access, e->shapes, instr) || access.space > SPACE_BUFFER)
            continue;

         if (is_plain_count(&access)) {
            nir_block *start = start_of_outermost_loop(block);
            bool in_loop = enclosing_loop(&block->cf_node);
            if (in_loop && last_other && last_other->index >= start->index)
               return false;
            has_counted = true;
         } else if (has_counted || access.kind == ACCESS_MODIFY || access_is_volatile(&access)) {
            return false;
         } else {
            last_other = block;
         }
      }
   }
   return has_counted;
}

static LLVMValueRef
element(struct emitter *e, unsigned array, LLVMTypeRef type, LLVMValueRef index)
{
   return LLVMBuildGEP2(e->ir.b, type, ir_offset_imm(&e->ir, e->tally, array), &index, 1, "");
}

void
tally_init(struct emitter *e)
{
   struct ir *ir = &e->ir;
   if (!counts_can_wait(e))
      return;

   e->tally = ir_offset_imm(ir, e->workspace, (int64_t)e->workspace_size);
   e->workspace_size += TABLE_SIZE;
   e->tally_length = ir_alloca(ir, ir_int_type(ir, 32));

   ir_write(ir, e->tally_length, ir_int(ir, 32, 0));
   LLVMBuildMemSet(ir->b, e->tally, ir_int(ir, 8, 0), ir_int(ir, 64, NUM_SLOTS), 1);
}

static void
add_now(struct ir *ir, LLVMValueRef address, LLVMValueRef amount)
{
   LLVMBuildAtomicRMW(ir->b, LLVMAtomicRMWBinOpAdd, address, amount, LLVMAtomicOrderingMonotonic,
                      false);
}

void
tally_add(struct emitter *e, LLVMValueRef address, LLVMValueRef amount)
{
   struct ir *ir = &e->ir;
   LLVMTypeRef byte = ir_int_type(ir, 8), word = ir_int_type(ir, 32);
   LLVMValueRef slot = ir_ushr(ir, LLVMBuildPtrToInt(ir->b, address, word, ""), ir_int(ir, 32, 2));
   slot = ir_and(ir, slot, ir_int(ir, 32, NUM_SLOTS - 1));

   LLVMValueRef used = element(e, USED_OFFSET, byte, slot),
                sum = element(e, SUM_OFFSET, word, slot);
   LLVMValueRef owner = element(e, ADDRESS_OFFSET, ir->ptr, slot);

   struct ir_if taken =
      ir_begin_likely_if(ir, ir_icmp(ir, LLVMIntNE, ir_load(ir, byte, used), ir_int(ir, 8, 0)));
   struct ir_if ours =
      ir_begin_likely_if(ir, ir_icmp(ir, LLVMIntEQ, ir_load(ir, ir->ptr, owner), address));
   ir_store(ir, sum, ir_add(ir, ir_load(ir, word, sum), amount));
   ir_else(ir, &ours);
   add_now(ir, address, amount);
   ir_end_if(ir, &ours);

   ir_else(ir, &taken);
   LLVMValueRef length = ir_read(ir, e->tally_length);
   ir_store(ir, used, ir_int(ir, 8, 1));
   ir_store(ir, owner, address);
   ir_store(ir, sum, amount);
   ir_store(ir, element(e, LIST_OFFSET, word, length), slot);
   ir_write(ir, e->tally_length, ir_add(ir, length, ir_int(ir, 32, 1)));
   ir_end_if(ir, &taken);
}

void
tally_finish(struct emitter *e)
{
   struct ir *ir = &e->ir;
   if (!e->tally)
      return;

   LLVMTypeRef word = ir_int_type(ir, 32);
   LLVMValueRef length = ir_read(ir, e->tally_length);
   struct ir_if any = ir_begin_if(ir, ir_icmp(ir, LLVMIntNE, length, ir_int(ir, 32, 0)));
   struct ir_loop loop = ir_begin_loop(ir, ir_int(ir, 32, 0));

   /* In the order of the addresses, each cache line is fetched once. */
   LLVMValueRef is_crowded = ir_icmp(ir, LLVMIntUGT, length, ir_int(ir, 32, NUM_SLOTS / 16));
   LLVMValueRef slot = ir_select(ir, is_crowded, loop.counter,
                                 ir_load(ir, word, element(e, LIST_OFFSET, word, loop.counter)));
   LLVMValueRef used =
      ir_load(ir, ir_int_type(ir, 8), element(e, USED_OFFSET, ir_int_type(ir, 8), slot));

   struct ir_if in_use = ir_begin_if(ir, ir_icmp(ir, LLVMIntNE, used, ir_int(ir, 8, 0)));
   add_now(ir, ir_load(ir, ir->ptr, element(e, ADDRESS_OFFSET, ir->ptr, slot)),
           ir_load(ir, word, element(e, SUM_OFFSET, word, slot)));
   ir_end_if(ir, &in_use);

   ir_end_loop(ir, &loop, 1, ir_select(ir, is_crowded, ir_int(ir, 32, NUM_SLOTS), length));
   ir_end_if(ir, &any);
}
