/* SPDX-License-Identifier: MIT */

/* `sum += w * a[i]` on float4 does the same to each component. Then the records
 * can stay as they lie in memory, and need no shuffles. A bundle is one value
 * for each component, computed together as one long vector.
 */

#pragma once

#include "access.h"
#include "stretches.h"

struct tuple {
   unsigned size;
   nir_scalar members[NIR_MAX_VEC_COMPONENTS];
};

enum tuple_kind {
   TUPLE_MIXED,
   /* The same for all lanes. */
   TUPLE_PATTERN,
   /* One varying value for all components. */
   TUPLE_REPEATED,
};

/* The components of a load, or ALU instructions of one kind, or phis of one block. */
struct bundle {
   struct tuple tuple;
   /* Where all of it is computed. */
   nir_instr *last;

   /* Bundles that feed each other are kept or dropped together. */
   struct bundle *leader;
   float gain;
};

struct bundles {
   const struct shapes *shapes;
   const struct stretches *stretches;
   struct bundle **of_def;
};

/* Finds those that spare shuffles. The result belongs to the shapes. */
struct bundles *bundles_analyze(nir_function_impl *impl, const struct shapes *shapes,
                                const struct stretches *stretches);

/* The bundle that has just these members, or NULL. */
struct bundle *bundles_find(const struct bundles *bundles, const struct tuple *tuple);

enum tuple_kind tuple_classify(const struct shapes *shapes, const struct tuple *tuple);
struct tuple tuple_of_vector(nir_def *def);
struct tuple bundle_operand(const struct bundle *bundle, unsigned index);
struct tuple bundle_incoming(const struct bundle *phis, nir_block *from);
