/* SPDX-License-Identifier: MIT */

/* When each work-item walks along a row of its own, every step is a gather.
 * Several steps at once are one short vector for each lane, and a few shuffles.
 * So such a loop gets an unrolled copy in front, which runs while that many
 * steps remain.
 */

#include "access.h"
#include "lower.h"

#include "compiler/nir/nir_builder.h"
#include "compiler/nir/nir_control_flow.h"
#include "util/compat.h"
#include "util/u_dynarray.h"

#define MAX_UNROLLED_SIZE 512
#define MAX_DEPTH         12

struct walk {
   nir_loop *loop;

   /* The only way out: `compare` of the counter, which grows by `step`, and a limit. */
   nir_if *exit;
   bool exits_if_true;
   nir_alu_instr *compare;
   unsigned counter_index;
   int64_t step;
};

static bool
is_outside(nir_loop *loop, nir_scalar value)
{
   return nir_scalar_is_const(value) ||
          nir_def_instr(value.def)->block->index < nir_loop_first_block(loop)->index;
}

/* Takes a constant term off the value. */
static int64_t
strip_constant(nir_scalar *value)
{
   for (unsigned i = 0;
        nir_scalar_is_alu(*value) && nir_scalar_alu_op(*value) == nir_op_iadd && i < 2; i++) {
      nir_alu_instr *sum = nir_instr_as_alu(nir_def_instr(value->def));
      if (nir_scalar_is_const(alu_scalar(sum, i))) {
         *value = alu_scalar(sum, !i);
         return nir_scalar_as_int(alu_scalar(sum, i));
      }
   }
   return 0;
}

/* 0 if the value is no counter of the loop. */
static int64_t
counter_step(nir_loop *loop, nir_scalar value)
{
   nir_instr *instr = nir_def_instr(value.def);
   if (instr->type != nir_instr_type_phi || instr->block != nir_loop_first_block(loop))
      return 0;

   nir_phi_src *again =
      nir_phi_get_src_from_block(nir_instr_as_phi(instr), nir_loop_last_block(loop));
   nir_scalar next = src_scalar(&again->src);
   int64_t step = strip_constant(&next);
   return nir_scalar_equal(next, value) ? step : 0;
}

/* How much the value grows with each iteration, if nothing wraps. */
static bool
find_step(nir_loop *loop, nir_scalar value, unsigned depth, uint64_t *step)
{
   *step = counter_step(loop, value);
   if (*step || is_outside(loop, value))
      return true;
   if (!nir_scalar_is_alu(value) || depth == 0)
      return nir_scalar_is_intrinsic(value) &&
             nir_intrinsic_can_reorder(nir_instr_as_intrinsic(nir_def_instr(value.def)));

   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(value.def));
   uint64_t steps[NIR_ALU_MAX_INPUTS] = {0}, any = 0;
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (!find_step(loop, alu_scalar(alu, i), depth - 1, &steps[i]))
         return false;
      any |= steps[i];
   }

   *step = steps[0] + steps[1];
   if (!any || alu->op == nir_op_iadd || nir_op_infos[alu->op].is_conversion)
      return true;
   if (alu->op != nir_op_imul && alu->op != nir_op_ishl)
      return false;

   nir_scalar factor = alu_scalar(alu, steps[0] != 0);
   if (!nir_scalar_is_const(factor))
      return false;
   *step *= alu->op == nir_op_imul ? nir_scalar_as_uint(factor)
                                   : BITFIELD64_BIT(nir_scalar_as_uint(factor) % 64);
   return true;
}

/* 1 if unrolling would not help. */
static unsigned
choose_factor(nir_loop *loop, const struct shapes *shapes, unsigned bytes_per_lane)
{
   unsigned factor = 1, size = 0;

   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_foreach_instr (instr, block) {
         struct access access;
         uint64_t step;

         size++;
         if (block->cf_node.parent == &loop->cf_node && access_init(&access, shapes, instr) &&
             access.kind != ACCESS_MODIFY && access.space != SPACE_SCRATCH &&
             access.pattern == PATTERN_SCATTERED &&
             find_step(loop, access.offset, MAX_DEPTH, &step) &&
             step == (uint64_t)access.components * access.element_bytes)
            factor = MAX2(factor,
                          MIN2(bytes_per_lane / step, NIR_MAX_VEC_COMPONENTS / access.components));
      }
   }

   while (factor > 1 && factor * size > MAX_UNROLLED_SIZE)
      factor /= 2;
   return factor;
}

static bool
find_exit(struct walk *walk)
{
   nir_foreach_block_in_cf_node (block, &walk->loop->cf_node) {
      nir_cf_node *parent = block->cf_node.parent;
      if (enclosing_loop(&block->cf_node) != walk->loop)
         return false;
      if (!nir_block_ends_in_jump(block))
         continue;
      if (walk->exit || !nir_block_ends_in_break(block) || parent->parent != &walk->loop->cf_node)
         return false;

      walk->exit = nir_cf_node_as_if(parent);
      walk->exits_if_true = block == nir_if_last_then_block(walk->exit);
   }
   return walk->exit;
}

static bool
find_counter(struct walk *walk)
{
   nir_scalar condition = src_scalar(&walk->exit->condition);
   if (!nir_scalar_is_alu(condition))
      return false;

   walk->compare = nir_instr_as_alu(nir_def_instr(condition.def));
   nir_op op = walk->compare->op;
   bool is_less = op == nir_op_ilt || op == nir_op_ult,
        is_equality = op == nir_op_ieq || op == nir_op_ine;
   if (!is_less && !is_equality && op != nir_op_ige && op != nir_op_uge)
      return false;

   unsigned index = walk->counter_index = is_outside(walk->loop, alu_scalar(walk->compare, 0));
   nir_scalar counter = alu_scalar(walk->compare, index);
   strip_constant(&counter);
   walk->step = counter_step(walk->loop, counter);

   bool exits_when_reached = is_equality ? walk->exits_if_true == (op == nir_op_ieq)
                                         : walk->exits_if_true == (is_less == index);
   return exits_when_reached && walk->step > 0 && walk->step < 1 << 16 &&
          is_outside(walk->loop, alu_scalar(walk->compare, !index));
}

/* Whether the loop would go on for `factor` more iterations. Its counter is a register by now. */
static nir_def *
steps_remain(nir_builder *b, const struct walk *walk, unsigned factor)
{
   nir_scalar counter = alu_scalar(walk->compare, walk->counter_index);
   nir_scalar end = alu_scalar(walk->compare, !walk->counter_index);
   int64_t lead = strip_constant(&counter);

   nir_def *reg = nir_instr_as_intrinsic(nir_def_instr(counter.def))->src[0].ssa;
   nir_def *now = nir_iadd_imm(b, nir_load_reg(b, reg), lead);
   nir_def *limit = nir_scalar_is_const(end)
                       ? nir_imm_intN_t(b, nir_scalar_as_uint(end), now->bit_size)
                       : nir_channel(b, end.def, end.comp);

   nir_def *far = nir_ugt_imm(b, nir_isub(b, limit, now), (factor - 1) * walk->step);
   nir_op op = walk->compare->op;
   if (op == nir_op_ieq || op == nir_op_ine)
      return far;
   return nir_iand(
      b, far,
      op == nir_op_ilt || op == nir_op_ige ? nir_ilt(b, now, limit) : nir_ult(b, now, limit));
}

static void
append_copy(nir_loop *loop, nir_cf_list *body)
{
   nir_cf_list_clone_and_reinsert(body, &loop->cf_node, nir_after_cf_list(&loop->body), NULL);
}

static void
unroll(nir_function_impl *impl, const struct walk *walk, unsigned factor)
{
   nir_loop *loop = walk->loop;
   nir_convert_loop_to_lcssa(loop);
   compat_lower_phis_to_regs_block(nir_loop_first_block(loop));
   compat_lower_phis_to_regs_block(nir_cf_node_cf_tree_next(&loop->cf_node));

   nir_builder b = nir_builder_at(nir_before_cf_node(&loop->cf_node));
   nir_def *stays = nir_imm_bool(&b, !walk->exits_if_true);
   nir_loop *fast = nir_push_loop(&b);
   nir_break_if(&b, nir_inot(&b, steps_remain(&b, walk, factor)));
   nir_pop_loop(&b, fast);

   nir_cf_list body;
   nir_cf_list_extract(&body, &loop->body);
   append_copy(loop, &body);

   nir_src_rewrite(&walk->exit->condition, stays);
   for (unsigned i = 0; i < factor; i++)
      append_copy(fast, &body);
   nir_cf_delete(&body);
}

struct candidate {
   struct walk walk;
   unsigned factor;
};

bool
simd_unroll_walks(nir_shader *nir, const struct gang *gang, unsigned bytes_per_lane)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct shapes *shapes = shapes_analyze(impl, gang);
   struct util_dynarray candidates;
   util_dynarray_init(&candidates, shapes);

   nir_foreach_block (block, impl) {
      struct candidate next = {.walk.loop = nir_block_get_following_loop(block)};
      if (!next.walk.loop || !find_exit(&next.walk) || !find_counter(&next.walk))
         continue;

      next.factor = choose_factor(next.walk.loop, shapes, bytes_per_lane);
      /* A long copy is only worth having besides a short one if it is longer. */
      if (next.factor >
          (bytes_per_lane > SHORT_WALK ? choose_factor(next.walk.loop, shapes, SHORT_WALK) : 1))
         util_dynarray_append_typed(&candidates, struct candidate, next);
   }

   bool progress = candidates.size;
   util_dynarray_foreach_reverse (&candidates, struct candidate, candidate) {
      unroll(impl, &candidate->walk, candidate->factor);
      nir_progress(true, impl, nir_metadata_none);
      nir_lower_reg_intrinsics_to_ssa_impl(impl);
   }

   ralloc_free(shapes);
   nir_progress(true, impl, progress ? nir_metadata_none : nir_metadata_all);
   return progress;
}
