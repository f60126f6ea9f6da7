/* SPDX-License-Identifier: MIT */

/* Where gangs take turns, the kernel falls into stretches between barriers, and
 * each stretch is a loop over the group's gangs. A branch or a loop with a
 * barrier in it lies outside those loops: the group takes it as a whole.
 */

#pragma once

#include "shape.h"

enum def_storage {
   /* Its LLVM value reaches every use. */
   STORAGE_NONE,
   /* A use follows a branch that the gang may skip. */
   STORAGE_LOCAL,
   /* Later stretches compute it again. */
   STORAGE_RECOMPUTED,
   /* Each gang keeps it in the workspace for later stretches. */
   STORAGE_PER_GANG,
};

struct stretches {
   /* Of nir_cf_node. */
   struct set *group_nodes;
   /* The stretch of each instruction, by its index. */
   unsigned *of_instr;
   /* An enum def_storage for each value. */
   uint8_t *storage;
};

/* The result belongs to the shapes. */
struct stretches *stretches_analyze(nir_function_impl *impl, const struct shapes *shapes);

static inline bool
node_is_group_wide(const struct stretches *stretches, const nir_cf_node *node)
{
   return node && _mesa_set_search(stretches->group_nodes, node);
}

/* Whether the block is entered and left outside the loops over gangs. */
static inline bool
block_joins_group(const struct stretches *stretches, nir_block *block)
{
   nir_cf_node *before = nir_cf_node_prev(&block->cf_node);
   return node_is_group_wide(stretches, before ? before : block->cf_node.parent);
}
