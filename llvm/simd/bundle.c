/* SPDX-License-Identifier: MIT */

/* Bundles grow forwards from loads. Those with an operand that would have to be shuffled together
 * are then dropped, and so is each connected set that needs more shuffles than it spares.
 */

#include "bundle.h"

#include "util/compat.h"
#include "util/u_dynarray.h"
#include "util/u_math.h"

/* A value with more uses than this starts no bundle, since matching them is quadratic. */
#define MAX_USES 32

#define LOOP_WEIGHT 8

struct tuple
tuple_of_vector(nir_def *def)
{
   struct tuple tuple = {.size = def->num_components};
   for (unsigned c = 0; c < tuple.size; c++)
      tuple.members[c] = nir_scalar_resolved(def, c);
   return tuple;
}

static nir_instr *
member_instr(const struct bundle *bundle, unsigned index)
{
   return nir_def_instr(bundle->tuple.members[index].def);
}

struct tuple
bundle_operand(const struct bundle *bundle, unsigned index)
{
   struct tuple operand = {.size = bundle->tuple.size};
   for (unsigned c = 0; c < operand.size; c++)
      operand.members[c] = alu_scalar(nir_instr_as_alu(member_instr(bundle, c)), index);
   return operand;
}

struct tuple
bundle_incoming(const struct bundle *phis, nir_block *from)
{
   struct tuple incoming = {.size = phis->tuple.size};
   for (unsigned c = 0; c < incoming.size; c++) {
      nir_phi_instr *phi = nir_instr_as_phi(member_instr(phis, c));
      incoming.members[c] = src_scalar(&nir_phi_get_src_from_block(phi, from)->src);
   }
   return incoming;
}

enum tuple_kind
tuple_classify(const struct shapes *shapes, const struct tuple *tuple)
{
   bool pattern = true, repeated = true;

   for (unsigned c = 0; c < tuple->size; c++) {
      pattern &= shape_is_lane_uniform(shape_of(shapes, tuple->members[c]));
      repeated &= nir_scalar_equal(tuple->members[c], tuple->members[0]);
   }
   return pattern ? TUPLE_PATTERN : repeated ? TUPLE_REPEATED : TUPLE_MIXED;
}

struct bundle *
bundles_find(const struct bundles *bundles, const struct tuple *tuple)
{
   struct bundle *bundle = bundles->of_def[tuple->members[0].def->index];
   bool same = bundle && bundle->tuple.size == tuple->size;

   /* What is kept in a variable is kept there by component. */
   for (unsigned c = 0; same && c < tuple->size; c++) {
      same = nir_scalar_equal(bundle->tuple.members[c], tuple->members[c]) &&
             bundles->stretches->storage[tuple->members[c].def->index] == STORAGE_NONE;
   }
   return same ? bundle : NULL;
}

struct search {
   struct bundles *bundles;
   /* Of struct bundle *, with dropped ones. */
   struct util_dynarray all;
};

static void
set_bundle(struct bundles *bundles, const struct tuple *tuple, struct bundle *bundle)
{
   for (unsigned c = 0; c < tuple->size; c++)
      bundles->of_def[tuple->members[c].def->index] = bundle;
}

static bool
is_kept(const struct bundles *bundles, const struct bundle *bundle)
{
   return bundles->of_def[bundle->tuple.members[0].def->index] == bundle;
}

static void
add_bundle(struct search *search, const struct tuple *tuple, nir_instr *last)
{
   struct bundle *bundle = ralloc(search->bundles, struct bundle);
   *bundle = (struct bundle){.tuple = *tuple, .last = last, .leader = bundle};
   set_bundle(search->bundles, tuple, bundle);
   util_dynarray_append_typed(&search->all, struct bundle *, bundle);
}

static bool
moves_whole_records(const struct access *access)
{
   if (access->components == 1 || access->space == SPACE_SCRATCH ||
       access->pattern == PATTERN_BROADCAST)
      return false;
   return access->pattern == PATTERN_DENSE
             ? access->shape.lane_stride == (int64_t)access->components * access->element_bytes
             : util_is_power_of_two_nonzero(access->components);
}

/* Whether two instructions could be one. */
static bool
are_alike(const nir_instr *a, const nir_instr *b)
{
   if (a->type != b->type || a->block != b->block)
      return false;
   if (a->type == nir_instr_type_phi)
      return true;

   const nir_alu_instr *first = nir_instr_as_alu(a), *second = nir_instr_as_alu(b);
   bool alike =
      first->op == second->op && nir_alu_instr_is_exact(first) == nir_alu_instr_is_exact(second);
   for (unsigned i = 0; alike && i < nir_op_infos[first->op].num_inputs; i++)
      alike = nir_src_bit_size(first->src[i].src) == nir_src_bit_size(second->src[i].src);
   return alike;
}

static bool
may_join(const struct bundles *bundles, nir_instr *instr)
{
   if (instr->type == nir_instr_type_phi) {
      if (block_merges_lanes(bundles->shapes, instr->block) ||
          block_joins_group(bundles->stretches, instr->block))
         return false;
   } else if (instr->type != nir_instr_type_alu ||
              nir_op_is_vec_or_mov(nir_instr_as_alu(instr)->op)) {
      return false;
   }

   unsigned index = nir_instr_def(instr)->index;
   return !bundles->of_def[index] && bundles->shapes->of_def[index].kind == SHAPE_VARYING;
}

/* The first instruction that reads the value and could join a bundle, after `after` if that is
 * not NULL, and alike to `model` if that is not.
 */
static nir_instr *
first_reader(const struct bundles *bundles, nir_scalar value, const nir_instr *after,
             const nir_instr *model)
{
   nir_instr *first = NULL;

   nir_foreach_use (use, value.def) {
      nir_instr *reader = nir_src_parent_instr(use);
      if (!may_join(bundles, reader) || (model && !are_alike(model, reader)) ||
          (after && reader->index <= after->index) || (first && first->index < reader->index))
         continue;
      if (reader->type == nir_instr_type_phi ||
          container_of(use, nir_alu_src, src)->swizzle[0] == value.comp)
         first = reader;
   }
   return first;
}

static bool
is_read_before(nir_def *def, const nir_instr *last)
{
   nir_foreach_use (use, def) {
      const nir_instr *reader = nir_src_parent_instr(use);
      if (reader->type != nir_instr_type_phi && reader->index <= last->index)
         return true;
   }
   return false;
}

/* Instructions other than phis come in the order of their components. */
static void
bundle_readers(struct search *search, const struct bundle *source, nir_instr *model)
{
   const struct bundles *bundles = search->bundles;
   struct tuple readers = {.size = source->tuple.size};
   nir_instr *last = model;

   for (unsigned c = 0; c < readers.size; c++) {
      const nir_instr *after = model->type == nir_instr_type_phi ? NULL : last;
      nir_instr *next = c ? first_reader(bundles, source->tuple.members[c], after, model) : model;
      for (unsigned i = 0; next && i < c; i++)
         next = nir_def_instr(readers.members[i].def) == next ? NULL : next;
      if (!next)
         return;

      readers.members[c] = nir_get_scalar(nir_instr_def(next), 0);
      last = next->index > last->index ? next : last;
   }

   for (unsigned c = 0; c < readers.size; c++) {
      if (is_read_before(readers.members[c].def, last))
         return;
   }
   if (bundles->stretches->of_instr[model->index] == bundles->stretches->of_instr[last->index])
      add_bundle(search, &readers, last);
}

static void
grow(struct search *search, const struct bundle *source)
{
   nir_scalar first = source->tuple.members[0];
   if (list_length(&first.def->uses) > MAX_USES * first.def->num_components)
      return;

   for (nir_instr *model = NULL; (model = first_reader(search->bundles, first, model, NULL));)
      bundle_readers(search, source, model);
}

#define MAX_INPUTS 4

/* Returns more than MAX_INPUTS if they do not fit. */
static unsigned
inputs_of(const struct bundle *bundle, struct tuple inputs[MAX_INPUTS])
{
   unsigned count = 0;

   if (bundle->last->type == nir_instr_type_alu) {
      for (; count < nir_op_infos[nir_instr_as_alu(bundle->last)->op].num_inputs; count++)
         inputs[count] = bundle_operand(bundle, count);
   } else if (bundle->last->type == nir_instr_type_phi) {
      nir_foreach_phi_src (src, nir_instr_as_phi(bundle->last)) {
         if (count++ < MAX_INPUTS)
            inputs[count - 1] = bundle_incoming(bundle, src->pred);
      }
   }
   return count;
}

static bool
has_ready_inputs(const struct bundles *bundles, const struct bundle *bundle)
{
   struct tuple inputs[MAX_INPUTS];
   unsigned count = inputs_of(bundle, inputs);
   bool has_bundle = count == 0;

   for (unsigned i = 0; i < count; i++) {
      bool is_bundle = count <= MAX_INPUTS && bundles_find(bundles, &inputs[i]);
      if (count > MAX_INPUTS ||
          (!is_bundle && tuple_classify(bundles->shapes, &inputs[i]) == TUPLE_MIXED))
         return false;
      has_bundle |= is_bundle;
   }
   return has_bundle;
}

static void
drop_unready(struct search *search)
{
   for (bool changed = true; changed;) {
      changed = false;
      util_dynarray_foreach (&search->all, struct bundle *, bundle) {
         if (is_kept(search->bundles, *bundle) && !has_ready_inputs(search->bundles, *bundle)) {
            set_bundle(search->bundles, &(*bundle)->tuple, NULL);
            changed = true;
         }
      }
   }
}

static struct bundle *
leader_of(struct bundle *bundle)
{
   while (bundle->leader != bundle)
      bundle = bundle->leader = bundle->leader->leader;
   return bundle;
}

static float
block_weight(nir_block *block)
{
   return powf(LOOP_WEIGHT, (float)loop_depth(&block->cf_node));
}

static unsigned
member_bits(const struct bundle *bundle)
{
   return bundle->tuple.members[0].def->bit_size;
}

static float
registers_of(const struct bundle *bundle)
{
   return (float)(bundle->tuple.size * MAX2(member_bits(bundle), 32)) / 32;
}

static float
shuffles_to_sort(const struct bundle *bundle)
{
   return registers_of(bundle) * (float)util_logbase2_ceil(bundle->tuple.size);
}

/* Bytes and shorts would be moved as words, and taken apart with shifts. */
static float
shuffles_spared(const struct bundle *bundle)
{
   return member_bits(bundle) < 32 ? registers_of(bundle) : shuffles_to_sort(bundle);
}

static bool
is_stored_whole(const struct bundles *bundles, const struct bundle *bundle, nir_instr *reader)
{
   nir_def *vector = nir_instr_def(reader);
   struct access store;

   if (vector) {
      if (!list_is_singular(&vector->uses) || nir_def_used_by_if(vector))
         return false;
      reader = nir_src_parent_instr(list_first_entry(&vector->uses, nir_src, use_link));
   }
   if (!access_init(&store, bundles->shapes, reader) || store.kind != ACCESS_STORE ||
       !moves_whole_records(&store))
      return false;

   struct tuple data = tuple_of_vector(store.intr->src[0].ssa);
   return bundles_find(bundles, &data) == bundle;
}

static bool
reads_whole(const struct bundles *bundles, const struct bundle *bundle, nir_instr *reader)
{
   const nir_def *def = nir_instr_def(reader);
   const struct bundle *other =
      def && reader->type != nir_instr_type_intrinsic ? bundles->of_def[def->index] : NULL;
   struct tuple inputs[MAX_INPUTS];

   for (unsigned i = other ? inputs_of(other, inputs) : 0; i > 0; i--) {
      if (bundles_find(bundles, &inputs[i - 1]) == bundle)
         return true;
   }
   return false;
}

/* In shuffles, against computing each component by itself. */
static float
gain_from_uses(const struct bundles *bundles, const struct bundle *bundle)
{
   const bool is_load = bundle->last->type == nir_instr_type_intrinsic;
   const float here = block_weight(bundle->last->block);
   float sorted = 0, stored = 0;

   for (unsigned c = 0; c < (is_load ? 1 : bundle->tuple.size); c++) {
      nir_foreach_use_including_if (use, bundle->tuple.members[c].def) {
         nir_instr *reader = nir_src_is_if(use) ? NULL : nir_src_parent_instr(use);
         if (reader && reads_whole(bundles, bundle, reader))
            continue;

         /* A masked phi is written in every iteration. */
         if (reader && is_stored_whole(bundles, bundle, reader))
            stored = block_weight(reader->block);
         else if (!reader || (reader->type == nir_instr_type_phi &&
                              block_merges_lanes(bundles->shapes, reader->block)))
            sorted = here;
         else
            sorted = MAX2(sorted, MIN2(block_weight(reader->block), here));
      }
   }

   return stored * shuffles_spared(bundle) + (is_load
                                                 ? (sorted ? 0 : here * shuffles_spared(bundle))
                                                 : -sorted * shuffles_to_sort(bundle));
}

static void
drop_unprofitable(struct search *search)
{
   struct bundles *bundles = search->bundles;

   util_dynarray_foreach (&search->all, struct bundle *, entry) {
      struct bundle *bundle = *entry;
      struct tuple inputs[MAX_INPUTS];
      if (!is_kept(bundles, bundle))
         continue;

      leader_of(bundle)->gain += gain_from_uses(bundles, bundle);
      for (unsigned i = inputs_of(bundle, inputs); i > 0; i--) {
         struct bundle *input = bundles_find(bundles, &inputs[i - 1]);
         struct bundle *leader = leader_of(bundle), *other = input ? leader_of(input) : leader;

         if (other != leader) {
            other->leader = leader;
            leader->gain += other->gain;
         } else if (tuple_classify(bundles->shapes, &inputs[i - 1]) == TUPLE_REPEATED) {
            leader->gain -= block_weight(nir_def_instr(inputs[i - 1].members[0].def)->block) *
                            registers_of(bundle);
         }
      }
   }

   util_dynarray_foreach (&search->all, struct bundle *, bundle) {
      if (is_kept(bundles, *bundle) && leader_of(*bundle)->gain <= 0)
         set_bundle(bundles, &(*bundle)->tuple, NULL);
   }
}

struct bundles *
bundles_analyze(nir_function_impl *impl, const struct shapes *shapes,
                const struct stretches *stretches)
{
   struct bundles *bundles = ralloc(shapes, struct bundles);
   *bundles =
      (struct bundles){shapes, stretches, rzalloc_array(bundles, struct bundle *, impl->ssa_alloc)};

   struct search search = {bundles};
   util_dynarray_init(&search.all, bundles);

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         struct access load;
         if (!access_init(&load, shapes, instr) || load.kind != ACCESS_LOAD ||
             !moves_whole_records(&load))
            continue;

         struct tuple components = tuple_of_vector(&load.intr->def);
         add_bundle(&search, &components, instr);
      }
   }
   for (unsigned i = 0; i < util_dynarray_num_elements(&search.all, struct bundle *); i++)
      grow(&search, *util_dynarray_element(&search.all, struct bundle *, i));

   drop_unready(&search);
   drop_unprofitable(&search);
   return bundles;
}
