/* SPDX-License-Identifier: MIT */

/* The loop that runs a stretch of the kernel for one gang after another. */

#include "emit.h"

#include "util/u_math.h"

/* Whether each of a slice's lanes is below the limit, when the first is at `first`. */
static LLVMValueRef
lanes_below(struct emitter *e, LLVMValueRef first, unsigned ahead, LLVMValueRef limit)
{
   struct ir *ir = &e->ir;
   LLVMValueRef room = ir_splat(ir, ir_sub(ir, limit, first), e->gang->lanes);
   LLVMValueRef lanes = ir_add(ir, ir_steps(ir, 32, e->gang->lanes, 1), ir_const(ir, room, ahead));
   return ir_icmp(ir, LLVMIntSLT, lanes, room);
}

static LLVMValueRef
existing_items(struct emitter *e, unsigned slice)
{
   struct ir *ir = &e->ir;
   const struct gang *gang = e->gang;
   LLVMValueRef first = e->gang_loop.counter;
   LLVMValueRef in_range = lanes_below(e, first, slice * gang->lanes, e->num_items);
   if (gang->row_pitch == gang->key.block[0])
      return in_range;

   LLVMValueRef items = ir_steps(ir, 32, gang->lanes, 1);
   items = ir_add(ir, items, ir_const(ir, items, (uint64_t)slice * gang->lanes));
   if (gang_width(gang) % gang->row_pitch)
      items = ir_add(ir, items, ir_splat(ir, first, gang->lanes));

   LLVMValueRef columns = LLVMBuildURem(ir->b, items, ir_const(ir, items, gang->row_pitch), "");
   LLVMValueRef in_row = ir_icmp(ir, LLVMIntULT, columns, ir_const(ir, items, gang->key.block[0]));
   return gang_group_size(gang) % gang_width(gang) ? ir_and(ir, in_range, in_row) : in_row;
}

void
gangs_enter(struct emitter *e)
{
   if (e->in_gang_loop)
      return;

   e->in_gang_loop = true;
   e->gang_loop = ir_begin_loop(&e->ir, ir_int(&e->ir, 32, 0));
   for (unsigned s = 0; e->gang->has_tail && s < e->gang->slices; s++)
      e->tail_mask.part[s] = existing_items(e, s);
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
