/* SPDX-License-Identifier: MIT */

/* On a GPU a short loop spends its time waiting for its loads. Unrolled in part, it has several
 * under way at once. NIR cannot do that without knowing the trip count, so the driver is asked to.
 */

#include "nir/passes.h"

#define MAX_INSTRUCTIONS 64

static bool
waits_for_loads(nir_loop *loop)
{
   unsigned instructions = 0;
   bool loads = false;

   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_foreach_instr (instr, block) {
         instructions += instr->type != nir_instr_type_load_const;
         if (instr->type != nir_instr_type_intrinsic)
            continue;

         /* No load may move past a store or a barrier. */
         const nir_intrinsic_op op = nir_instr_as_intrinsic(instr)->intrinsic;
         if (!(nir_intrinsic_infos[op].flags & NIR_INTRINSIC_CAN_ELIMINATE))
            return false;
         loads |= op == nir_intrinsic_load_global || op == nir_intrinsic_load_global_constant;
      }
   }
   return loads && instructions <= MAX_INSTRUCTIONS;
}

/* Returns whether the list holds a loop. */
static bool
hint_innermost_loops(struct exec_list *list)
{
   bool found = false;

   foreach_list_typed (nir_cf_node, node, node, list) {
      if (node->type == nir_cf_node_if) {
         found |= hint_innermost_loops(&nir_cf_node_as_if(node)->then_list);
         found |= hint_innermost_loops(&nir_cf_node_as_if(node)->else_list);
      } else if (node->type == nir_cf_node_loop) {
         nir_loop *loop = nir_cf_node_as_loop(node);

         /* With a known count the hint would mean all of the loop, however long. */
         if (!hint_innermost_loops(&loop->body) && loop->control == nir_loop_control_none &&
             !loop->info->max_trip_count && waits_for_loads(loop))
            loop->control = nir_loop_control_unroll;
         found = true;
      }
   }
   return found;
}

void
kernel_hint_unrolling(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);

   nir_metadata_require(impl, nir_metadata_loop_analysis, (nir_variable_mode)0, false);
   hint_innermost_loops(&impl->body);
}
