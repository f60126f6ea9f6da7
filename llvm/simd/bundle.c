/* SPDX-License-Identifier: MIT */

#include "bundle.h"

#include "util/compat.h"

#define MAX_BUNDLES 48

struct bundle
bundle_of_store(const nir_intrinsic_instr *store)
{
   struct bundle bundle = {.size = store->num_components};
   for (unsigned c = 0; c < bundle.size; c++)
      bundle.members[c] = nir_scalar_resolved(store->src[0].ssa, c);
   return bundle;
}

struct bundle
bundle_operand(const struct bundle *bundle, unsigned index)
{
   struct bundle operand = {.size = bundle->size};
   for (unsigned c = 0; c < bundle->size; c++)
      operand.members[c] =
         alu_scalar(nir_instr_as_alu(nir_def_instr(bundle->members[c].def)), index);
   return operand;
}

static bool
is_contiguous(const struct access *access)
{
   return access->pattern == PATTERN_DENSE && access->shape.kind == SHAPE_AFFINE &&
          access->shape.lane_stride == (int64_t)access->components * access->element_bytes;
}

enum bundle_kind
bundle_classify(const struct shapes *shapes, const struct bundle *bundle)
{
   nir_scalar first = bundle->members[0];
   struct access load;
   bool pattern = true, repeated = true;
   bool loaded = access_init(&load, shapes, nir_def_instr(first.def)) && is_contiguous(&load) &&
                 load.components == bundle->size;
   bool computed = nir_scalar_is_alu(first);

   for (unsigned c = 0; c < bundle->size; c++) {
      nir_scalar member = bundle->members[c];
      pattern &= shape_is_lane_uniform(shape_of(shapes, member));
      repeated &= nir_scalar_equal(member, first);
      loaded &= member.def == first.def && member.comp == c;
      computed = computed && nir_scalar_is_alu(member) &&
                 nir_scalar_alu_op(member) == nir_scalar_alu_op(first) &&
                 nir_alu_instr_is_exact(nir_instr_as_alu(nir_def_instr(member.def))) ==
                    nir_alu_instr_is_exact(nir_instr_as_alu(nir_def_instr(first.def))) &&
                 nir_scalar_chase_alu_src(member, 0).def->bit_size ==
                    nir_scalar_chase_alu_src(first, 0).def->bit_size;
   }

   return pattern    ? BUNDLE_PATTERN
          : repeated ? BUNDLE_REPEATED
          : loaded   ? BUNDLE_LOADED
          : computed ? BUNDLE_COMPUTED
                     : BUNDLE_MIXED;
}

struct search {
   const struct shapes *shapes;
   const nir_block *block;
   struct set *instrs;
   unsigned num_bundles;
};

static bool
collect(struct search *search, const struct bundle *bundle)
{
   enum bundle_kind kind = bundle_classify(search->shapes, bundle);
   if (kind == BUNDLE_MIXED || ++search->num_bundles > MAX_BUNDLES)
      return false;

   /* Within one stretch, values need no further place to be kept in. */
   for (unsigned c = 0; c < bundle->size; c++) {
      nir_instr *instr = nir_def_instr(bundle->members[c].def);
      if (kind >= BUNDLE_LOADED && instr->block != search->block)
         return false;
      if (kind >= BUNDLE_LOADED)
         _mesa_set_add(search->instrs, instr);
   }

   for (unsigned i = 0; kind == BUNDLE_COMPUTED &&
                        i < nir_op_infos[nir_scalar_alu_op(bundle->members[0])].num_inputs;
        i++) {
      struct bundle operand = bundle_operand(bundle, i);
      if (!collect(search, &operand))
         return false;
   }
   return true;
}

static bool
is_used_only_by(const struct set *instrs, nir_def *def)
{
   nir_foreach_use_including_if (use, def) {
      if (nir_src_is_if(use) || !_mesa_set_search(instrs, nir_src_parent_instr(use)))
         return false;
   }
   return true;
}

bool
store_is_bundled(const struct shapes *shapes, const struct access *store, struct set *instrs)
{
   nir_intrinsic_instr *intr = store->intr;
   if (store->kind != ACCESS_STORE || store->components == 1 || !is_contiguous(store) ||
       shapes->gang->takes_turns)
      return false;

   struct search search = {shapes, intr->instr.block, _mesa_pointer_set_create(NULL)};
   struct bundle data = bundle_of_store(intr);
   bool bundled = collect(&search, &data);

   _mesa_set_add(search.instrs, &intr->instr);
   _mesa_set_add(search.instrs, nir_def_instr(intr->src[0].ssa));
   set_foreach (search.instrs, entry) {
      nir_def *def = nir_instr_def((nir_instr *)entry->key);
      bundled = bundled && (!def || is_used_only_by(search.instrs, def));
   }

   set_foreach (search.instrs, entry) {
      if (bundled && instrs)
         _mesa_set_add(instrs, entry->key);
   }
   _mesa_set_destroy(search.instrs, NULL);
   return bundled;
}
