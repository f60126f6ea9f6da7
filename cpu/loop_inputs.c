/* SPDX-License-Identifier: MIT */

/* Follows the conditions that enter, leave and skip loops back to what they are computed from. */

#include "compiler/nir/nir.h"
#include "util/argument_load.h"
#include "util/compat.h"

#include "loop_inputs.h"

enum {
   /* On an instruction: it has been put on the list. */
   SEEN = 1,
};

struct search {
   struct cpu_loop_inputs inputs;
   /* Has room for every definition. */
   nir_instr **pending;
   unsigned num_pending;
};

static bool
add_source(nir_src *source, void *data)
{
   struct search *search = data;
   nir_instr *instr = nir_def_instr(source->ssa);
   if (instr->pass_flags != SEEN) {
      instr->pass_flags = SEEN;
      search->pending[search->num_pending++] = instr;
   }
   return true;
}

static void
add_enclosing_conditions(struct search *search, nir_cf_node *node)
{
   for (; node; node = node->parent) {
      if (node->type == nir_cf_node_if)
         add_source(&nir_cf_node_as_if(node)->condition, search);
   }
}

static bool
add_word(struct cpu_loop_inputs *inputs, unsigned word)
{
   for (unsigned i = 0; i < inputs->num_words; i++) {
      if (inputs->words[i] == word)
         return true;
   }
   if (inputs->num_words == CPU_MAX_LOOP_INPUTS)
      return false;

   inputs->words[inputs->num_words++] = word;
   return true;
}

static bool
add_argument(struct cpu_loop_inputs *inputs, nir_intrinsic_instr *load)
{
   if (!is_argument_load(load))
      return false;

   unsigned begin = nir_src_as_uint(load->src[1]);
   unsigned end = begin + load->def.num_components * load->def.bit_size / 8;
   for (unsigned word = begin / 4; word < DIV_ROUND_UP(end, 4); word++) {
      if (!add_word(inputs, word))
         return false;
   }
   return true;
}

static bool
follow_intrinsic(struct search *search, nir_intrinsic_instr *intrinsic)
{
   switch (intrinsic->intrinsic) {
   case nir_intrinsic_load_global_invocation_id:
   case nir_intrinsic_load_local_invocation_id:
   case nir_intrinsic_load_local_invocation_index:
   case nir_intrinsic_load_workgroup_id:
   case nir_intrinsic_load_workgroup_size:
   case nir_intrinsic_load_num_workgroups:
      return true;
   case nir_intrinsic_load_ubo:
      return add_argument(&search->inputs, intrinsic);
   default:
      return false;
   }
}

static bool
follow(struct search *search, nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_phi: {
      /* Those at a loop's start and end are decided by its jumps, which are followed anyway. */
      nir_cf_node *before = nir_cf_node_prev(&instr->block->cf_node);
      if (before && before->type == nir_cf_node_if)
         add_source(&nir_cf_node_as_if(before)->condition, search);
      return nir_foreach_src(instr, add_source, search);
   }
   case nir_instr_type_alu:
   case nir_instr_type_load_const:
   case nir_instr_type_undef:
      return nir_foreach_src(instr, add_source, search);
   case nir_instr_type_intrinsic:
      return follow_intrinsic(search, nir_instr_as_intrinsic(instr));
   default:
      return false;
   }
}

struct cpu_loop_inputs
cpu_find_loop_inputs(nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct search search = {.pending = calloc(impl->ssa_alloc + 1, sizeof(nir_instr *))};
   if (!search.pending)
      return search.inputs;

   /* Every loop has a break, so this also finds the conditions that loops stand under. */
   nir_shader_clear_pass_flags(nir);
   nir_foreach_block (block, impl) {
      if (nir_block_ends_in_jump(block))
         add_enclosing_conditions(&search, &block->cf_node);
   }

   search.inputs.known = true;
   while (search.num_pending && search.inputs.known)
      search.inputs.known = follow(&search, search.pending[--search.num_pending]);

   free(search.pending);
   return search.inputs;
}
