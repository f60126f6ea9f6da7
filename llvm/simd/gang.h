/* SPDX-License-Identifier: MIT */

#pragma once

#include "abi.h"
#include "traits.h"

#define MAX_LANES  16
#define MAX_SLICES 8

/* A gang is the work-items that one pass through the code runs: `slices`
 * vectors of `lanes` neighbouring items each. Several slices hide the latency
 * of dependent instructions.
 *
 * Items are numbered by load_local_invocation_index: along one row of many
 * groups if groups are merged, and through one group otherwise.
 */
struct gang {
   enum simd_isa isa;
   struct simd_key key;
   bool merges_groups;

   /* Indices from one row of a group to the next. Idle items pad a row to whole vectors. */
   unsigned row_pitch;
   struct simd_traits traits;

   unsigned lanes;
   unsigned slices;

   /* Whether one lane promised to be faster than many. A rival has the other width even so. */
   bool prefers_one_lane;
   bool has_rival;

   /* Whether the last gang of a row or group may be partly empty. */
   bool has_tail;

   /* Whether several gangs meet at barriers. */
   bool takes_turns;
};

static inline unsigned
gang_width(const struct gang *gang)
{
   return gang->lanes * gang->slices;
}

/* With the padding; 0 if it is only known at run time. */
static inline unsigned
gang_group_size(const struct gang *gang)
{
   return gang->row_pitch * gang->key.block[1] * gang->key.block[2];
}

/* The kernel's control flow and values are then simply scalar. */
static inline bool
gang_is_solo(const struct gang *gang)
{
   return gang_width(gang) == 1 && !gang->takes_turns;
}

static inline bool
is_group_barrier(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return intr->intrinsic == nir_intrinsic_barrier &&
          nir_intrinsic_execution_scope(intr) >= SCOPE_WORKGROUP;
}

/* One thread runs a whole group, so only wider scopes need a fence. */
static inline bool
is_device_fence(const nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return intr->intrinsic == nir_intrinsic_barrier &&
          nir_intrinsic_memory_scope(intr) > SCOPE_WORKGROUP &&
          nir_intrinsic_memory_modes(intr) & ~nir_var_mem_shared;
}

/* Fills in all that the kernel alone decides. The width is left at one register. */
void gang_init(struct gang *gang, nir_shader *nir, const struct simd_request *request);

/* Chooses the lanes and slices that promise to be fastest. */
void gang_choose_width(struct gang *gang, nir_shader *nir);

struct cost;
struct cost gang_estimate(const struct gang *gang, nir_shader *nir);
float gang_cycles_per_item(const struct gang *gang, struct cost cost);
