/* SPDX-License-Identifier: MIT */

/* What a kernel's work-items have to do with each other. Both the driver and
 * the compiler go by it.
 */

#pragma once

#include "compiler/nir/nir.h"

struct simd_traits {
   bool has_barrier;
   bool has_subgroups;
   bool has_shared_memory;
   bool reads_group_ids;
   bool reads_y;
};

/* Otherwise groups are only a way of numbering the items. */
static inline bool
simd_items_cooperate(struct simd_traits traits)
{
   return traits.has_barrier || traits.has_subgroups || traits.has_shared_memory;
}

static inline void
simd_traits_add(struct simd_traits *traits, const nir_intrinsic_instr *intr)
{
   switch (intr->intrinsic) {
   case nir_intrinsic_barrier:
      traits->has_barrier |= nir_intrinsic_execution_scope(intr) >= SCOPE_WORKGROUP;
      traits->has_subgroups |= nir_intrinsic_execution_scope(intr) == SCOPE_SUBGROUP;
      break;

   case nir_intrinsic_load_local_invocation_id:
   case nir_intrinsic_load_local_invocation_index:
   case nir_intrinsic_load_workgroup_id:
      traits->reads_group_ids = true;
      FALLTHROUGH;
   case nir_intrinsic_load_global_invocation_id:
      traits->reads_y |= nir_def_components_read(&intr->def) & 2;
      break;

   case nir_intrinsic_load_shared:
   case nir_intrinsic_store_shared:
   case nir_intrinsic_shared_atomic:
   case nir_intrinsic_shared_atomic_swap:
   case nir_intrinsic_load_shared_base_ptr:
      traits->has_shared_memory = true;
      break;

   case nir_intrinsic_load_subgroup_size:
   case nir_intrinsic_load_subgroup_id:
   case nir_intrinsic_load_subgroup_invocation:
   case nir_intrinsic_load_num_subgroups:
   case nir_intrinsic_load_subgroup_eq_mask:
   case nir_intrinsic_load_subgroup_ge_mask:
   case nir_intrinsic_load_subgroup_gt_mask:
   case nir_intrinsic_load_subgroup_le_mask:
   case nir_intrinsic_load_subgroup_lt_mask:
   case nir_intrinsic_ballot:
   case nir_intrinsic_inverse_ballot:
   case nir_intrinsic_ballot_bit_count_inclusive:
   case nir_intrinsic_ballot_bit_count_exclusive:
   case nir_intrinsic_elect:
   case nir_intrinsic_first_invocation:
   case nir_intrinsic_last_invocation:
   case nir_intrinsic_vote_any:
   case nir_intrinsic_vote_all:
   case nir_intrinsic_vote_ieq:
   case nir_intrinsic_vote_feq:
   case nir_intrinsic_read_first_invocation:
   case nir_intrinsic_read_invocation:
   case nir_intrinsic_shuffle:
   case nir_intrinsic_shuffle_xor:
   case nir_intrinsic_shuffle_up:
   case nir_intrinsic_shuffle_down:
   case nir_intrinsic_rotate:
   case nir_intrinsic_reduce:
   case nir_intrinsic_inclusive_scan:
   case nir_intrinsic_exclusive_scan:
      traits->has_subgroups = true;
      break;

   default:
      break;
   }
}

static inline struct simd_traits
simd_traits_of(nir_shader *nir)
{
   struct simd_traits traits = {0};

   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      nir_foreach_instr (instr, block) {
         if (instr->type == nir_instr_type_intrinsic)
            simd_traits_add(&traits, nir_instr_as_intrinsic(instr));
      }
   }
   return traits;
}
