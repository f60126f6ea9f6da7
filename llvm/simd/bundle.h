/* SPDX-License-Identifier: MIT */

/* `c[i] = a[i] + b[i]` on float4 does the same to each component. Then the
 * records can stay as they lie in memory, and need no shuffles. A bundle is one
 * value for each component.
 */

#pragma once

#include "access.h"

enum bundle_kind {
   BUNDLE_MIXED,
   /* The same for all lanes. */
   BUNDLE_PATTERN,
   /* One varying value for all components. */
   BUNDLE_REPEATED,
   BUNDLE_LOADED,
   BUNDLE_COMPUTED,
};

struct bundle {
   unsigned size;
   nir_scalar members[NIR_MAX_VEC_COMPONENTS];
};

struct bundle bundle_of_store(const nir_intrinsic_instr *store);
/* Of a computed bundle. */
struct bundle bundle_operand(const struct bundle *bundle, unsigned index);
enum bundle_kind bundle_classify(const struct shapes *shapes, const struct bundle *bundle);

/* Whether the store's data is made of bundles alone, which nothing else uses.
 * If so, and `instrs` is not NULL, adds their instructions to it.
 */
bool store_is_bundled(const struct shapes *shapes, const struct access *store, struct set *instrs);
