/* SPDX-License-Identifier: MIT */

/* A phi is a variable that its predecessors write, each for its own lanes. */

#include "emit.h"

#include "util/compat.h"
#include "util/u_dynarray.h"

void
phis_declare(struct emitter *e, nir_block *block)
{
   nir_foreach_phi (phi, block) {
      struct def *def = &e->defs[phi->def.index];
      struct shape shape = e->shapes->of_def[phi->def.index];
      bool per_gang = shape.kind != SHAPE_UNIFORM && block_joins_group(e->stretches, block);

      /* A bundle has one variable, which belongs to its last member. */
      const struct bundle *bundle = e->bundles->of_def[phi->def.index];
      LLVMTypeRef type = value_type(e, &phi->def);
      if (bundle && bundle->last != &phi->instr)
         continue;
      if (bundle)
         type = LLVMVectorType(LLVMGetElementType(type), e->gang->lanes * bundle->tuple.size);

      variable_init(e, &def->incoming, type, shape_num_parts(shape, e->gang), per_gang);
      if (per_gang)
         def->homes = &def->incoming;

      /* Or an enclosing loop would carry the last value round. */
      for (unsigned i = 0; !per_gang && i < def->incoming.num_parts; i++)
         variable_write(e, &def->incoming, i, LLVMGetUndef(def->incoming.type));
   }
}

void
phi_read(struct emitter *e, nir_phi_instr *phi)
{
   const struct variable *incoming = &e->defs[phi->def.index].incoming;
   if (incoming->per_gang || !incoming->num_parts)
      return;

   struct parts parts = {0};
   for (unsigned i = 0; i < incoming->num_parts; i++)
      parts.part[i] = variable_read(e, incoming, i);

   const struct bundle *bundle = e->bundles->of_def[phi->def.index];
   if (bundle)
      bundle_set(e, bundle, &parts);
   else
      value_set(e, &phi->def, 0, &parts);
}

static LLVMValueRef
incoming_value(struct emitter *e, nir_phi_instr *phi, nir_block *from, unsigned part)
{
   const struct bundle *bundle = e->bundles->of_def[phi->def.index];
   if (bundle) {
      struct tuple incoming = bundle_incoming(bundle, from);
      return tuple_records(e, &incoming, part);
   }

   nir_scalar source = src_scalar(&nir_phi_get_src_from_block(phi, from)->src);
   return value_as(e, source, part, e->shapes->of_def[phi->def.index]);
}

/* Whether lanes that came another way have already left their values. */
static bool
edge_keeps_other_lanes(struct emitter *e, nir_block *from, nir_block *to)
{
   if (!block_merges_lanes(e->shapes, to))
      return false;

   nir_cf_node *before = nir_cf_node_prev(&to->cf_node);
   if (!before)
      return from->index >= to->index;
   if (before->type == nir_cf_node_loop)
      return true;

   nir_if *nif = nir_cf_node_as_if(before);
   return (from == nir_if_last_then_block(nif)) == else_goes_first(nif);
}

/* Lanes that stay in a loop may write too, since they will again. That spares a mask. */
static LLVMValueRef
lanes_to_write(struct emitter *e, nir_block *from, unsigned slice)
{
   return nir_block_ends_in_break(from) ? variable_read(e, &e->loop->mask.lanes, slice)
                                        : active_lanes(e, slice);
}

void
phis_write(struct emitter *e, nir_block *from, nir_block *to)
{
   if (exec_list_is_empty(&to->instr_list))
      return;

   bool masked = edge_keeps_other_lanes(e, from, to);
   struct util_dynarray values;
   util_dynarray_init(&values, NULL);

   /* One phi may be the source of another. */
   nir_foreach_phi (phi, to) {
      const struct variable *incoming = &e->defs[phi->def.index].incoming;
      for (unsigned i = 0; i < incoming->num_parts; i++) {
         LLVMValueRef value = incoming_value(e, phi, from, i);
         if (masked && e->mask)
            value =
               ir_select(&e->ir, lanes_to_write(e, from, i), value, variable_read(e, incoming, i));
         util_dynarray_append_typed(&values, LLVMValueRef, value);
      }
   }

   LLVMValueRef *next = util_dynarray_begin(&values);
   nir_foreach_phi (phi, to) {
      const struct variable *incoming = &e->defs[phi->def.index].incoming;
      for (unsigned i = 0; i < incoming->num_parts; i++)
         variable_write(e, incoming, i, *next++);
   }
   util_dynarray_fini(&values);
}
