/* SPDX-License-Identifier: MIT */

/* The loop that runs a stretch of the kernel for one gang after another. */

#include "emit.h"

#include "util/u_math.h"

void
gangs_enter(struct emitter *e)
{
   if (e->in_gang_loop)
      return;

   struct ir *ir = &e->ir;
   unsigned lanes = e->gang->lanes;

   e->in_gang_loop = true;
   e->gang_loop = ir_begin_loop(ir, ir_int(ir, 32, 0));
   if (!e->gang->has_tail)
      return;

   LLVMValueRef left = ir_splat(ir, ir_sub(ir, e->num_items, e->gang_loop.counter), lanes);
   for (unsigned s = 0; s < e->gang->slices; s++) {
      LLVMValueRef item = ir_add(ir, ir_steps(ir, 32, lanes, 1), ir_const(ir, left, s * lanes));
      e->tail_mask.part[s] = ir_icmp(ir, LLVMIntSLT, item, left);
   }
}

void
gangs_leave(struct emitter *e)
{
   if (e->in_gang_loop)
      ir_end_loop(&e->ir, &e->gang_loop, gang_width(e->gang), e->num_items);

   e->in_gang_loop = false;
}

unsigned
gangs_per_group(const struct gang *gang)
{
   unsigned size = gang_group_size(gang);
   return DIV_ROUND_UP(size ? size : SIMD_MAX_GROUP_SIZE, gang_width(gang));
}

uint64_t
gangs_reserve(struct emitter *e, uint64_t size)
{
   uint64_t offset = e->workspace_size;
   unsigned copies = e->gang->takes_turns ? gangs_per_group(e->gang) : 1;

   e->workspace_size = align64(offset + size * copies, SIMD_ALIGNMENT);
   return offset;
}

LLVMValueRef
gangs_own_part(struct emitter *e, uint64_t offset, uint64_t size)
{
   struct ir *ir = &e->ir;
   LLVMValueRef first = ir_offset_imm(ir, e->workspace, (int64_t)offset);
   if (!e->gang->takes_turns)
      return first;

   gangs_enter(e);
   LLVMValueRef index = ir_ushr(ir, ir_resize(ir, e->gang_loop.counter, 64, false),
                                ir_int(ir, 64, util_logbase2(gang_width(e->gang))));
   return ir_offset(ir, first, ir_mul(ir, index, ir_int(ir, 64, size)));
}
