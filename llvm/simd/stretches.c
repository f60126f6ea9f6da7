/* SPDX-License-Identifier: MIT */

#include "stretches.h"

#include "access.h"
#include "util/compat.h"

/* Instructions that cost no more to repeat than to store and load. */
#define MAX_RECOMPUTED_VECTOR_OPS 3
#define MAX_RECOMPUTED_OPS        24

struct finder {
   const struct shapes *shapes;
   struct stretches *result;
   unsigned current;
};

static void
mark_ancestors(struct stretches *stretches, nir_block *block)
{
   for (nir_cf_node *node = block->cf_node.parent; node->type != nir_cf_node_function;
        node = node->parent)
      _mesa_set_add(stretches->group_nodes, node);
}

static void
find_group_nodes(struct stretches *stretches, nir_function_impl *impl)
{
   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (is_group_barrier(instr))
            mark_ancestors(stretches, block);
      }
   }

   nir_foreach_block (block, impl) {
      if (nir_block_ends_in_jump(block) &&
          node_is_group_wide(stretches, &enclosing_loop(&block->cf_node)->cf_node))
         mark_ancestors(stretches, block);
   }
}

static bool
is_cheap(const struct shapes *shapes, nir_scalar value, int *ops, int *vector_ops)
{
   struct shape shape = shape_of(shapes, value);
   if (shape.kind == SHAPE_UNIFORM)
      return true;

   if (nir_scalar_is_intrinsic(value)) {
      return nir_scalar_intrinsic_op(value) == nir_intrinsic_load_local_invocation_index ||
             nir_scalar_intrinsic_op(value) == nir_intrinsic_load_subgroup_invocation;
   }
   if (!nir_scalar_is_alu(value) || --*ops < 0 ||
       (shape.kind == SHAPE_VARYING && --*vector_ops < 0))
      return false;

   nir_alu_instr *alu = nir_instr_as_alu(nir_def_instr(value.def));
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++) {
      if (!is_cheap(shapes, alu_scalar(alu, i), ops, vector_ops))
         return false;
   }
   return true;
}

static nir_block *
last_block_of_list(nir_block *block)
{
   nir_cf_node *parent = block->cf_node.parent;
   if (parent->type != nir_cf_node_if)
      return nir_cf_node_cf_tree_last(parent);

   nir_if *nif = nir_cf_node_as_if(parent);
   nir_block *last_then = nir_if_last_then_block(nif);
   return block->index <= last_then->index ? last_then : nir_if_last_else_block(nif);
}

static void
note_use(struct finder *f, nir_scalar value, const nir_block *block)
{
   nir_instr *instr = nir_def_instr(value.def);
   uint8_t *storage = &f->result->storage[value.def->index];
   if (instr->type == nir_instr_type_load_const || instr->type == nir_instr_type_undef)
      return;

   if (*storage == STORAGE_NONE && block->index > last_block_of_list(instr->block)->index)
      *storage = STORAGE_LOCAL;

   if (f->result->of_instr[instr->index] != f->current && *storage < STORAGE_RECOMPUTED &&
       shape_of(f->shapes, value).kind != SHAPE_UNIFORM) {
      int ops = MAX_RECOMPUTED_OPS, vector_ops = MAX_RECOMPUTED_VECTOR_OPS;
      bool cheap = is_cheap(f->shapes, value, &ops, &vector_ops);
      *storage = cheap ? STORAGE_RECOMPUTED : STORAGE_PER_GANG;
   }
}

/* What a recomputed value is made from is read wherever that is. */
static void
note_recomputed_use(struct finder *f, nir_scalar value, const nir_block *block)
{
   nir_scalar operands[MAX_OPERANDS];
   unsigned count = instr_operands(nir_def_instr(value.def), operands);

   for (unsigned i = 0; i < count; i++) {
      if (shape_of(f->shapes, operands[i]).kind == SHAPE_UNIFORM)
         note_use(f, operands[i], block);
      else
         note_recomputed_use(f, operands[i], block);
   }
}

static void
visit_use(struct finder *f, nir_scalar value, const nir_block *block)
{
   note_use(f, value, block);
   if (f->result->storage[value.def->index] == STORAGE_RECOMPUTED)
      note_recomputed_use(f, value, block);
}

static void
visit_block(struct finder *f, nir_block *block)
{
   bool joins_group = block_joins_group(f->result, block);
   f->current += joins_group;

   nir_foreach_instr (instr, block) {
      f->current += f->shapes->gang->takes_turns && is_group_barrier(instr);
      f->result->of_instr[instr->index] = f->current;

      if (instr->type == nir_instr_type_phi && joins_group) {
         nir_def *def = nir_instr_def(instr);
         if (f->shapes->of_def[def->index].kind != SHAPE_UNIFORM)
            f->result->storage[def->index] = STORAGE_PER_GANG;
      }

      nir_scalar operands[MAX_OPERANDS];
      unsigned count = instr_operands(instr, operands);
      for (unsigned i = 0; i < count; i++)
         visit_use(f, operands[i], block);
   }

   nir_if *next_if = nir_block_get_following_if(block);
   if (next_if)
      visit_use(f, src_scalar(&next_if->condition), block);
   else if (block->successors[0]) {
      nir_foreach_phi (phi, block->successors[0])
         visit_use(f, src_scalar(&nir_phi_get_src_from_block(phi, block)->src), block);
   }
}

struct stretches *
stretches_analyze(nir_function_impl *impl, const struct shapes *shapes)
{
   unsigned num_instrs = nir_index_instrs(impl);
   struct stretches *stretches = ralloc((void *)shapes, struct stretches);
   *stretches = (struct stretches){
      .group_nodes = _mesa_pointer_set_create(stretches),
      .of_instr = rzalloc_array(stretches, unsigned, num_instrs),
      .storage = rzalloc_array(stretches, uint8_t, impl->ssa_alloc),
   };
   if (shapes->gang->takes_turns)
      find_group_nodes(stretches, impl);

   struct finder finder = {.shapes = shapes, .result = stretches};
   nir_foreach_block (block, impl)
      visit_block(&finder, block);

   return stretches;
}
