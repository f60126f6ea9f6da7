/* SPDX-License-Identifier: MIT */

/* Takes a gather that is the same in each iteration out of its loop. LLVM cannot,
 * since it does not know whether a lane's address is valid before the loop.
 */

#include "access.h"
#include "lower.h"

#include "util/compat.h"

#define MAX_DEPTH 10

struct gather {
   nir_loop *loop;
   nir_intrinsic_instr *load;
   /* The test at the top of the loop, if the load comes after it. */
   nir_if *exit;
};

static bool
is_inside(nir_loop *loop, nir_instr *instr)
{
   nir_loop *around = enclosing_loop(&instr->block->cf_node);
   while (around && around != loop)
      around = enclosing_loop(&around->cf_node);
   return around;
}

static bool
can_compute_before(nir_loop *loop, nir_def *def, bool first_iteration, unsigned depth)
{
   nir_instr *instr = nir_def_instr(def);
   if (!is_inside(loop, instr) || instr->type == nir_instr_type_load_const)
      return true;
   if (instr->type == nir_instr_type_phi)
      return first_iteration && instr->block == nir_loop_first_block(loop);
   if (instr->type != nir_instr_type_alu || !depth)
      return false;

   nir_alu_instr *alu = nir_instr_as_alu(instr);
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (!can_compute_before(loop, alu->src[i].src.ssa, first_iteration, depth - 1))
         return false;
   }
   return true;
}

static nir_def *
initial_value(nir_loop *loop, nir_phi_instr *phi)
{
   return nir_phi_get_src_from_block(phi, nir_cf_node_cf_tree_prev(&loop->cf_node))->src.ssa;
}

static nir_def *
compute_before(nir_builder *b, nir_loop *loop, nir_def *def)
{
   nir_instr *instr = nir_def_instr(def);
   if (!is_inside(loop, instr))
      return def;
   if (instr->type == nir_instr_type_phi)
      return initial_value(loop, nir_instr_as_phi(instr));

   nir_instr *copy = nir_instr_clone(b->shader, instr);
   if (copy->type == nir_instr_type_alu) {
      nir_alu_instr *alu = nir_instr_as_alu(copy);
      for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
         alu->src[i].src = nir_src_for_ssa(compute_before(b, loop, alu->src[i].src.ssa));
   } else if (copy->type == nir_instr_type_intrinsic) {
      nir_intrinsic_instr *load = nir_instr_as_intrinsic(copy);
      for (unsigned i = 0; i < nir_intrinsic_infos[load->intrinsic].num_srcs; i++)
         load->src[i] = nir_src_for_ssa(compute_before(b, loop, load->src[i].ssa));
   }
   nir_builder_instr_insert(b, copy);
   return nir_instr_def(copy);
}

static bool
may_change_global_memory(nir_loop *loop, const struct shapes *shapes)
{
   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_foreach_instr (instr, block) {
         struct access access;
         if (access_init(&access, shapes, instr)
                ? access.kind != ACCESS_LOAD && access.space <= SPACE_BUFFER
                : instr->type == nir_instr_type_intrinsic && !nir_instr_def(instr))
            return true;
      }
   }
   return false;
}

static void
find_in_block(nir_block *block, struct gather gather, const struct shapes *shapes,
              struct util_dynarray *found)
{
   nir_foreach_instr (instr, block) {
      struct access access;
      bool hoists = access_init(&access, shapes, instr) && access.kind == ACCESS_LOAD &&
                    access.space <= SPACE_BUFFER && access.pattern == PATTERN_SCATTERED &&
                    !access_is_volatile(&access);

      for (unsigned i = 0; hoists && i < nir_intrinsic_infos[access.intr->intrinsic].num_srcs; i++)
         hoists = can_compute_before(gather.loop, access.intr->src[i].ssa, false, MAX_DEPTH);

      if (hoists) {
         gather.load = access.intr;
         util_dynarray_append_typed(found, struct gather, gather);
      }
   }
}

static void
find_in_loop(nir_loop *loop, const struct shapes *shapes, struct util_dynarray *found)
{
   nir_block *header = nir_loop_first_block(loop);
   nir_if *exit = nir_block_get_following_if(header);
   if (may_change_global_memory(loop, shapes))
      return;

   find_in_block(header, (struct gather){loop}, shapes, found);
   if (exit && exec_list_is_singular(&exit->then_list) && exec_list_is_singular(&exit->else_list) &&
       nir_block_ends_in_jump(nir_if_last_then_block(exit)) !=
          nir_block_ends_in_jump(nir_if_last_else_block(exit)) &&
       can_compute_before(loop, exit->condition.ssa, true, MAX_DEPTH))
      find_in_block(nir_cf_node_cf_tree_next(&exit->cf_node), (struct gather){loop, NULL, exit},
                    shapes, found);
}

static void
hoist(const struct gather *gather)
{
   nir_builder b = nir_builder_at(nir_before_cf_node(&gather->loop->cf_node));
   nir_def *old = &gather->load->def, *value;

   if (gather->exit) {
      nir_def *nothing = nir_imm_zero(&b, old->num_components, old->bit_size);
      nir_def *condition = compute_before(&b, gather->loop, gather->exit->condition.ssa);
      bool exits_if_true = nir_block_ends_in_jump(nir_if_last_then_block(gather->exit));

      nir_push_if(&b, exits_if_true ? nir_inot(&b, condition) : condition);
      value = compute_before(&b, gather->loop, old);
      nir_pop_if(&b, NULL);
      value = nir_if_phi(&b, value, nothing);
   } else {
      value = compute_before(&b, gather->loop, old);
   }
   nir_def_replace(old, value);
}

bool
simd_hoist_gathers(nir_shader *nir, const struct gang *gang)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct shapes *shapes = shapes_analyze(impl, gang);
   struct util_dynarray found;
   util_dynarray_init(&found, shapes);

   nir_foreach_block (block, impl) {
      if (nir_block_get_following_loop(block))
         find_in_loop(nir_block_get_following_loop(block), shapes, &found);
   }
   util_dynarray_foreach (&found, struct gather, gather)
      hoist(gather);

   bool progress = found.size;
   ralloc_free(shapes);
   return nir_progress(progress, impl, nir_metadata_none);
}
