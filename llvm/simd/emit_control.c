/* SPDX-License-Identifier: MIT */

/* Uniform branches and loops stay what they are. In the others, the gang runs
 * every side that some lane takes, under a mask.
 */

#include "emit.h"

#include "util/compat.h"

/* A side that is no longer than this is run without testing its mask. */
#define MAX_UNTESTED_INSTRS 6

#define MAX_COPIED_INSTRS 1500

static void emit_list(struct emitter *e, struct exec_list *list);

LLVMValueRef
active_lanes(struct emitter *e, unsigned slice)
{
   gangs_enter(e);
   return e->mask ? variable_read(e, &e->mask->lanes, slice) : e->tail_mask.part[slice];
}

static LLVMTypeRef
mask_type(struct emitter *e)
{
   return LLVMVectorType(ir_int_type(&e->ir, 1), e->gang->lanes);
}

LLVMValueRef
active_lanes_or_all(struct emitter *e, unsigned slice)
{
   LLVMValueRef lanes = active_lanes(e, slice);
   return lanes ? lanes : LLVMConstAllOnes(mask_type(e));
}

static void
mask_init(struct emitter *e, struct mask *mask, bool group_wide)
{
   mask->parent = e->mask;
   variable_init(e, &mask->lanes, mask_type(e), e->gang->slices, group_wide);
}

LLVMValueRef
any_in_gang(struct emitter *e)
{
   LLVMValueRef lanes = active_lanes_or_all(e, 0);
   for (unsigned s = 1; s < e->gang->slices; s++)
      lanes = ir_or(&e->ir, lanes, active_lanes_or_all(e, s));
   return ir_any(&e->ir, lanes);
}

static LLVMValueRef
any_active(struct emitter *e, bool group_wide)
{
   if (!group_wide)
      return any_in_gang(e);

   struct ir *ir = &e->ir;
   LLVMValueRef seen = ir_alloca(ir, ir_int_type(ir, 1));

   gangs_leave(e);
   ir_write(ir, seen, ir_int(ir, 1, false));
   LLVMValueRef here = any_in_gang(e);
   ir_write(ir, seen, ir_or(ir, ir_read(ir, seen), here));
   gangs_leave(e);
   return ir_read(ir, seen);
}

static void
emit_masked_jump(struct emitter *e, nir_jump_type type)
{
   struct ir *ir = &e->ir;
   struct loop *loop = e->loop;

   for (unsigned s = 0; s < e->gang->slices; s++) {
      LLVMValueRef leaving = active_lanes(e, s);
      if (type == nir_jump_continue) {
         variable_write(e, &loop->continued, s,
                        ir_or(ir, variable_read(e, &loop->continued, s), leaving));
      }
      for (struct mask *mask = e->mask; mask != loop->mask.parent; mask = mask->parent) {
         variable_write(e, &mask->lanes, s,
                        ir_and(ir, variable_read(e, &mask->lanes, s), ir_not(ir, leaving)));
      }
   }
}

static void
emit_jump(struct emitter *e, nir_jump_instr *jump)
{
   if (jump_is_masked(e->shapes, jump)) {
      emit_masked_jump(e, jump->type);
      return;
   }

   if (node_is_group_wide(e->stretches, &e->loop->nir->cf_node))
      gangs_leave(e);
   ir_jump(&e->ir, jump->type == nir_jump_break ? e->loop->exit : e->loop->latch, ir_block(&e->ir));
}

static void
emit_block(struct emitter *e, nir_block *block)
{
   nir_foreach_instr (instr, block) {
      if (instr->type == nir_instr_type_phi)
         phi_read(e, nir_instr_as_phi(instr));
      else if (instr->type != nir_instr_type_jump)
         emit_instr(e, instr);
   }

   if (nir_block_ends_in_jump(block) || nir_cf_node_is_last(&block->cf_node))
      phis_write(e, block, block->successors[0]);
   if (nir_block_ends_in_jump(block))
      emit_jump(e, nir_instr_as_jump(nir_block_last_instr(block)));
}

/* Leaves or enters the loop over gangs, as branches at this level need. */
static void
reach_level(struct emitter *e, bool group_wide)
{
   if (group_wide)
      gangs_leave(e);
   else
      gangs_enter(e);
}

static void
emit_uniform_if(struct emitter *e, nir_if *nif, bool group_wide)
{
   LLVMValueRef condition = value_scalar(e, src_scalar(&nif->condition), 0);

   reach_level(e, group_wide);
   struct ir_if branch = ir_begin_if(&e->ir, condition);
   emit_list(e, &nif->then_list);
   reach_level(e, group_wide);
   ir_else(&e->ir, &branch);
   emit_list(e, &nif->else_list);
   reach_level(e, group_wide);
   ir_end_if(&e->ir, &branch);
}

static bool
is_worth_skipping(struct exec_list *list)
{
   if (!exec_list_is_singular(list))
      return true;

   unsigned count = 0;
   nir_cf_node *only = exec_node_data(nir_cf_node, exec_list_get_head(list), node);
   nir_foreach_instr (instr, nir_cf_node_as_block(only)) {
      if (instr->type == nir_instr_type_intrinsic)
         return true;
      count += instr->type == nir_instr_type_alu;
   }
   return count > MAX_UNTESTED_INSTRS;
}

static void
emit_masked_side(struct emitter *e, nir_if *nif, struct exec_list *list, struct mask *mask,
                 bool group_wide)
{
   /* The built-ins keep a branch only round their rare cases. */
   bool is_rare = nif->control == nir_selection_control_dont_flatten;
   e->mask = mask;

   if (is_worth_skipping(list)) {
      struct ir_if branch =
         (is_rare ? ir_begin_unlikely_if : ir_begin_if)(&e->ir, any_active(e, group_wide));
      emit_list(e, list);
      reach_level(e, group_wide);
      ir_end_if(&e->ir, &branch);
   } else {
      emit_list(e, list);
   }

   e->mask = mask->parent;
}

static void
emit_both_sides(struct emitter *e, nir_if *nif, bool group_wide)
{
   struct ir *ir = &e->ir;
   struct mask taken, not_taken;
   mask_init(e, &taken, group_wide);
   mask_init(e, &not_taken, group_wide);

   for (unsigned s = 0; s < e->gang->slices; s++) {
      LLVMValueRef condition = value_vector(e, src_scalar(&nif->condition), s);
      LLVMValueRef lanes = active_lanes_or_all(e, s);
      variable_write(e, &taken.lanes, s, ir_and(ir, lanes, condition));
      variable_write(e, &not_taken.lanes, s, ir_and(ir, lanes, ir_not(ir, condition)));
   }

   if (else_goes_first(nif))
      emit_masked_side(e, nif, &nif->else_list, &not_taken, group_wide);
   emit_masked_side(e, nif, &nif->then_list, &taken, group_wide);
   if (!else_goes_first(nif))
      emit_masked_side(e, nif, &nif->else_list, &not_taken, group_wide);
}

static void
emit_unmasked(struct emitter *e, struct exec_list *list)
{
   struct parts tail_mask = e->tail_mask;

   e->tail_mask = (struct parts){0};
   emit_list(e, list);
   e->tail_mask = tail_mask;
}

static LLVMValueRef
all_lanes(struct emitter *e, const nir_if *nif, bool taken)
{
   struct ir *ir = &e->ir;
   LLVMValueRef all = LLVMConstAllOnes(mask_type(e));

   for (unsigned s = 0; s < e->gang->slices; s++) {
      LLVMValueRef condition = nif ? value_vector(e, src_scalar(&nif->condition), s) : all;
      all = ir_and(
         ir, all, ir_and(ir, active_lanes_or_all(e, s), taken ? condition : ir_not(ir, condition)));
   }
   return ir_all(ir, all);
}

/* A bounds check holds for all lanes of nearly all gangs. */
static bool
is_bounds_check(struct emitter *e, nir_scalar condition, unsigned depth)
{
   if (shape_of(e->shapes, condition).kind != SHAPE_VARYING)
      return true;
   if (!depth || !nir_scalar_is_alu(condition))
      return false;

   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(condition.def));
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      nir_scalar operand = alu_scalar(alu, i);
      struct shape shape = shape_of(e->shapes, operand);
      bool counts = shape.kind != SHAPE_VARYING || (shape.predictable && operand.def->bit_size > 1);
      if (!counts && (operand.def->bit_size > 1 || !is_bounds_check(e, operand, depth - 1)))
         return false;
   }
   return true;
}

static unsigned
count_instrs(struct exec_list *list)
{
   nir_cf_node *first = exec_node_data(nir_cf_node, exec_list_get_head(list), node);
   nir_cf_node *last = exec_node_data(nir_cf_node, exec_list_get_tail(list), node);
   return nir_cf_node_as_block(last)->end_ip - nir_cf_node_as_block(first)->start_ip;
}

static bool
may_copy(struct emitter *e, struct exec_list *list)
{
   unsigned size = count_instrs(list) * e->gang->slices;
   if (e->gang->isa == SIMD_ISA_AVX512 || e->mask || e->copied + size > MAX_COPIED_INSTRS)
      return false;

   e->copied += size;
   return true;
}

/* Where masks are dear, the longer side of a bounds check gets a copy without them. */
static void
emit_masked_if(struct emitter *e, nir_if *nif, bool group_wide)
{
   bool taken = count_instrs(&nif->then_list) >= count_instrs(&nif->else_list);
   struct exec_list *side = taken ? &nif->then_list : &nif->else_list;

   if (group_wide || !is_worth_skipping(side) ||
       !is_bounds_check(e, src_scalar(&nif->condition), 6) || !may_copy(e, side)) {
      emit_both_sides(e, nif, group_wide);
      return;
   }

   struct ir_if branch = ir_begin_if(&e->ir, all_lanes(e, nif, taken));
   emit_unmasked(e, side);
   ir_else(&e->ir, &branch);
   emit_both_sides(e, nif, false);
   ir_end_if(&e->ir, &branch);
}

static void
emit_if(struct emitter *e, nir_if *nif, bool group_wide)
{
   phis_declare(e, nir_cf_node_cf_tree_next(&nif->cf_node));

   if (if_is_masked(e->shapes, nif))
      emit_masked_if(e, nif, group_wide);
   else
      emit_uniform_if(e, nif, group_wide);
}

static void
begin_masked_loop(struct emitter *e, struct loop *loop, bool group_wide)
{
   bool may_be_idle = gang_may_be_idle(e);

   mask_init(e, &loop->mask, group_wide);
   for (unsigned s = 0; s < e->gang->slices; s++)
      variable_write(e, &loop->mask.lanes, s, active_lanes_or_all(e, s));

   if (loop_flags(e->shapes, loop->nir) & LOOP_MASKED_CONTINUE) {
      variable_init(e, &loop->continued, mask_type(e), e->gang->slices, group_wide);
      for (unsigned s = 0; s < e->gang->slices; s++)
         variable_write(e, &loop->continued, s, LLVMConstNull(mask_type(e)));
   }

   e->mask = &loop->mask;
   if (may_be_idle && !group_wide)
      ir_continue_if(&e->ir, any_in_gang(e), loop->exit);
}

static void
end_masked_iteration(struct emitter *e, struct loop *loop, bool group_wide)
{
   for (unsigned s = 0; s < loop->continued.num_parts; s++) {
      LLVMValueRef lanes = active_lanes(e, s);
      variable_write(e, &loop->mask.lanes, s,
                     ir_or(&e->ir, lanes, variable_read(e, &loop->continued, s)));
      variable_write(e, &loop->continued, s, LLVMConstNull(mask_type(e)));
   }

   /* Otherwise the last lane to break has left already. */
   if (loop->continued.num_parts)
      ir_continue_if(&e->ir, any_active(e, group_wide), loop->exit);
   e->mask = loop->mask.parent;
}

static void
emit_loop(struct emitter *e, nir_loop *nloop, bool group_wide)
{
   struct ir *ir = &e->ir;
   struct loop loop = {.nir = nloop, .latch = ir_block(ir), .exit = ir_block(ir)}, *outer = e->loop;
   nir_block *first = nir_loop_first_block(nloop);
   bool masked = loop_flags(e->shapes, nloop);

   phis_declare(e, first);
   phis_declare(e, nir_cf_node_cf_tree_next(&nloop->cf_node));
   phis_write(e, nir_cf_node_cf_tree_prev(&nloop->cf_node), first);
   if (masked)
      begin_masked_loop(e, &loop, group_wide);

   LLVMBasicBlockRef header = ir_block(ir);
   reach_level(e, group_wide);
   ir_enter(ir, header);

   e->loop = &loop;
   emit_list(e, &nloop->body);
   e->loop = outer;

   reach_level(e, group_wide);
   ir_enter(ir, loop.latch);
   if (masked)
      end_masked_iteration(e, &loop, group_wide);
   ir_jump(ir, header, loop.exit);
}

static bool
has_masked_jump(struct emitter *e, nir_cf_node *node)
{
   nir_foreach_block_in_cf_node (block, node) {
      if (nir_block_ends_in_jump(block) && e->loop &&
          enclosing_loop(&block->cf_node) == e->loop->nir &&
          jump_is_masked(e->shapes, nir_instr_as_jump(nir_block_last_instr(block))))
         return true;
   }
   return false;
}

static void
emit_list(struct emitter *e, struct exec_list *list)
{
   LLVMBasicBlockRef end = NULL;
   bool end_is_group_wide = false;

   foreach_list_typed (nir_cf_node, node, node, list) {
      if (node->type == nir_cf_node_block) {
         emit_block(e, nir_cf_node_as_block(node));
         continue;
      }

      bool group_wide = node_is_group_wide(e->stretches, node);
      if (!group_wide)
         gangs_enter(e);

      if (node->type == nir_cf_node_loop) {
         emit_loop(e, nir_cf_node_as_loop(node), group_wide);
         continue;
      }

      emit_if(e, nir_cf_node_as_if(node), group_wide);
      if (!has_masked_jump(e, node))
         continue;

      if (node->parent == &e->loop->nir->cf_node && !e->loop->continued.num_parts) {
         ir_continue_if(&e->ir, any_active(e, group_wide), e->loop->exit);
      } else {
         end = end ? end : ir_block(&e->ir);
         end_is_group_wide = group_wide;
         ir_continue_if(&e->ir, any_active(e, group_wide), end);
      }
   }

   if (end) {
      reach_level(e, end_is_group_wide);
      ir_enter(&e->ir, end);
   }
}

void
emit_body(struct emitter *e, nir_function_impl *impl)
{
   /* Only there is "uniform" known to hold for all gangs. */
   if (!e->gang->takes_turns)
      gangs_enter(e);

   bool branches =
      !exec_list_is_singular(&impl->body) && nir_block_get_following_if(nir_start_block(impl));
   if (e->gang->merges_groups && e->gang->has_tail && !branches && may_copy(e, &impl->body)) {
      struct ir_if branch = ir_begin_likely_if(&e->ir, all_lanes(e, NULL, true));
      emit_unmasked(e, &impl->body);
      ir_else(&e->ir, &branch);
      emit_list(e, &impl->body);
      ir_end_if(&e->ir, &branch);
   } else {
      emit_list(e, &impl->body);
   }
   gangs_leave(e);
}
