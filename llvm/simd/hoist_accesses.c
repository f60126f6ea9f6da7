/* SPDX-License-Identifier: MIT */

/* Takes accesses whose address is the same in each iteration out of their loop: gathers, and sums
 * such as `c[i] += ...` that are kept in memory. LLVM cannot, since it does not know whether a
 * lane's address is valid before the loop, nor that arguments are disjoint.
 */

#include "lower.h"
#include "origins.h"

#include "compiler/nir/nir_builder.h"
#include "util/compat.h"

#define MAX_DEPTH 10

/* Each access is compared with each store. */
#define MAX_STORES 32

/* In pass_flags: the access belongs to a cell already, perhaps of an outer loop. */
#define TAKEN 1

/* Memory that the first iteration is sure to reach, and that a register can stand for. */
struct cell {
   nir_loop *loop;
   /* The test at the top of the loop, if the access comes after it. */
   nir_if *exit;
   /* A store, if the loop has one for the cell. */
   nir_intrinsic_instr *access;
   /* Then also all the loop's accesses to it, as nir_intrinsic_instr pointers. */
   struct util_dynarray uses;
};

struct search {
   const struct origins *origins;
   /* Of struct access, in the loop at hand. */
   struct util_dynarray accesses, stores;
   struct util_dynarray cells;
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
   }
   nir_builder_instr_insert(b, copy);
   return nir_instr_def(copy);
}

/* Returns false if the loop also orders memory, or has too many stores. */
static bool
list_accesses(struct search *search, nir_loop *loop)
{
   util_dynarray_clear(&search->accesses);
   util_dynarray_clear(&search->stores);

   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_foreach_instr (instr, block) {
         struct access access;
         if (access_init(&access, search->origins->shapes, instr)) {
            if (access_is_volatile(&access) ||
                (access.kind == ACCESS_MODIFY && access.space != SPACE_SHARED))
               return false;

            util_dynarray_append_typed(&search->accesses, struct access, access);
            if (access.kind != ACCESS_LOAD && access.space != SPACE_SCRATCH)
               util_dynarray_append_typed(&search->stores, struct access, access);
         } else if (instr->type == nir_instr_type_intrinsic && !nir_instr_def(instr)) {
            return false;
         }
      }
   }
   return util_dynarray_num_elements(&search->stores, struct access) <= MAX_STORES;
}

static bool
is_plain(const struct access *access)
{
   return access->kind == ACCESS_LOAD ||
          (access->kind == ACCESS_STORE &&
           nir_intrinsic_write_mask(access->intr) == nir_component_mask(access->components));
}

static bool
has_fixed_address(nir_loop *loop, const struct access *access)
{
   const nir_intrinsic_instr *intr = access->intr;

   for (unsigned i = access->kind == ACCESS_STORE;
        i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
      if (!can_compute_before(loop, intr->src[i].ssa, false, MAX_DEPTH))
         return false;
   }
   return true;
}

static bool
is_same_cell(const struct access *a, const struct access *b)
{
   return a->space == b->space && a->components == b->components &&
          a->element_bytes == b->element_bytes && nir_scalar_equal(a->base, b->base) &&
          nir_scalar_equal(a->offset, b->offset) &&
          (a->space != SPACE_SHARED || nir_intrinsic_base(a->intr) == nir_intrinsic_base(b->intr));
}

static bool
is_never_changed(const struct search *search, const struct access *load)
{
   util_dynarray_foreach (&search->stores, struct access, store) {
      if (origins_may_overlap(search->origins, load, store))
         return false;
   }
   return true;
}

/* Fails if an access of another shape may reach the store's cell. */
static bool
collect_uses(const struct search *search, const struct access *store, struct cell *cell)
{
   util_dynarray_foreach (&search->accesses, struct access, other) {
      if (!origins_may_overlap(search->origins, store, other))
         continue;

      bool precedes_exit =
         cell->exit && other->intr->instr.block == nir_loop_first_block(cell->loop);
      if (!is_plain(other) || !is_same_cell(store, other) || precedes_exit)
         return false;
      util_dynarray_append_typed(&cell->uses, nir_intrinsic_instr *, other->intr);
   }
   return true;
}

static void
find_in_block(struct search *search, nir_block *block, nir_loop *loop, nir_if *exit)
{
   util_dynarray_foreach (&search->accesses, struct access, access) {
      const nir_instr *instr = &access->intr->instr;
      if (instr->block != block || instr->pass_flags == TAKEN || access->space > SPACE_SHARED ||
          !is_plain(access) || !has_fixed_address(loop, access))
         continue;

      struct cell cell = {loop, exit, access->intr};
      util_dynarray_init(&cell.uses, search->cells.mem_ctx);
      if (access->kind == ACCESS_STORE
             ? !collect_uses(search, access, &cell)
             : access->pattern != PATTERN_SCATTERED || !is_never_changed(search, access))
         continue;

      util_dynarray_append_typed(&search->cells, struct cell, cell);
      util_dynarray_foreach (&cell.uses, nir_intrinsic_instr *, use)
         (*use)->instr.pass_flags = TAKEN;
   }
}

static void
find_in_loop(struct search *search, nir_loop *loop)
{
   nir_block *header = nir_loop_first_block(loop);
   nir_if *exit = nir_block_get_following_if(header);
   if (!list_accesses(search, loop))
      return;

   find_in_block(search, header, loop, NULL);
   if (exit && exec_list_is_singular(&exit->then_list) && exec_list_is_singular(&exit->else_list) &&
       nir_block_ends_in_jump(nir_if_last_then_block(exit)) !=
          nir_block_ends_in_jump(nir_if_last_else_block(exit)) &&
       (nir_block_ends_in_break(nir_if_last_then_block(exit)) ||
        nir_block_ends_in_break(nir_if_last_else_block(exit))) &&
       can_compute_before(loop, exit->condition.ssa, true, MAX_DEPTH))
      find_in_block(search, nir_cf_node_cf_tree_next(&exit->cf_node), loop, exit);
}

static bool
is_store(const nir_intrinsic_instr *intr)
{
   return !nir_intrinsic_infos[intr->intrinsic].has_dest;
}

static nir_intrinsic_op
load_for(nir_intrinsic_op op)
{
   return op == nir_intrinsic_store_global   ? nir_intrinsic_load_global
          : op == nir_intrinsic_store_ssbo   ? nir_intrinsic_load_ssbo
          : op == nir_intrinsic_store_shared ? nir_intrinsic_load_shared
                                             : op;
}

/* Not yet inserted. Its address is computed at the cursor. */
static nir_intrinsic_instr *
create_load(nir_builder *b, const struct cell *cell)
{
   const nir_intrinsic_instr *model = cell->access;
   const nir_def *value = is_store(model) ? model->src[0].ssa : &model->def;
   nir_intrinsic_instr *load = nir_intrinsic_instr_create(b->shader, load_for(model->intrinsic));

   for (unsigned i = 0; i < nir_intrinsic_infos[load->intrinsic].num_srcs; i++)
      load->src[i] =
         nir_src_for_ssa(compute_before(b, cell->loop, model->src[is_store(model) + i].ssa));
   if (nir_intrinsic_has_base(load))
      nir_intrinsic_set_base(load, nir_intrinsic_base(model));
   nir_intrinsic_set_align(load, nir_intrinsic_align_mul(model), nir_intrinsic_align_offset(model));
   load->num_components = value->num_components;
   nir_def_init(&load->instr, &load->def, value->num_components, value->bit_size);
   return load;
}

static void
keep_in_register(nir_builder *b, const struct cell *cell, const nir_intrinsic_instr *load,
                 nir_def *initial, nir_def *entered)
{
   nir_def *reg = nir_decl_reg(b, initial->num_components, initial->bit_size, 0);
   nir_store_reg(b, initial, reg);

   b->cursor = nir_after_cf_node_and_phis(&cell->loop->cf_node);
   nir_push_if(b, entered);
   nir_intrinsic_instr *store =
      nir_instr_as_intrinsic(nir_instr_clone(b->shader, &cell->access->instr));
   store->src[0] = nir_src_for_ssa(nir_load_reg(b, reg));
   for (unsigned i = 0; i < nir_intrinsic_infos[load->intrinsic].num_srcs; i++)
      store->src[i + 1] = nir_src_for_ssa(load->src[i].ssa);
   nir_builder_instr_insert(b, &store->instr);
   nir_pop_if(b, NULL);

   util_dynarray_foreach (&cell->uses, nir_intrinsic_instr *, use) {
      b->cursor = nir_before_instr(&(*use)->instr);
      if (is_store(*use))
         nir_store_reg(b, (*use)->src[0].ssa, reg);
      else
         nir_def_rewrite_uses(&(*use)->def, nir_load_reg(b, reg));
      nir_instr_remove(&(*use)->instr);
   }
}

static void
hoist(const struct cell *cell)
{
   nir_builder b = nir_builder_at(nir_before_cf_node(&cell->loop->cf_node));
   nir_intrinsic_instr *load = create_load(&b, cell);
   nir_def *nothing = nir_imm_zero(&b, load->def.num_components, load->def.bit_size);
   nir_def *entered = nir_imm_true(&b);

   if (cell->exit) {
      entered = compute_before(&b, cell->loop, cell->exit->condition.ssa);
      if (nir_block_ends_in_jump(nir_if_last_then_block(cell->exit)))
         entered = nir_inot(&b, entered);
   }

   nir_push_if(&b, entered);
   nir_builder_instr_insert(&b, &load->instr);
   nir_pop_if(&b, NULL);
   nir_def *value = nir_if_phi(&b, &load->def, nothing);

   if (is_store(cell->access))
      keep_in_register(&b, cell, load, value, entered);
   else
      nir_def_replace(&cell->access->def, value);
}

bool
simd_hoist_accesses(nir_shader *nir, const struct gang *gang)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct shapes *shapes = shapes_analyze(impl, gang);
   struct search search = {.origins = origins_analyze(impl, shapes)};
   util_dynarray_init(&search.accesses, shapes);
   util_dynarray_init(&search.stores, shapes);
   util_dynarray_init(&search.cells, shapes);

   nir_shader_clear_pass_flags(nir);
   nir_foreach_block (block, impl) {
      if (nir_block_get_following_loop(block))
         find_in_loop(&search, nir_block_get_following_loop(block));
   }
   util_dynarray_foreach (&search.cells, struct cell, cell)
      hoist(cell);

   bool progress = nir_progress(search.cells.size, impl, nir_metadata_none);
   if (progress)
      nir_lower_reg_intrinsics_to_ssa_impl(impl);
   ralloc_free(shapes);
   return progress;
}
