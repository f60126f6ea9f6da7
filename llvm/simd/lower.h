/* SPDX-License-Identifier: MIT */

/* NIR passes that leave only what the emitter knows. */

#pragma once

#include "gang.h"

/* Runs all of them, and the optimisations between. */
void simd_prepare(nir_shader *nir, const struct gang *gang);

/* Expresses ids and sizes by the item's index (see struct gang). */
bool simd_lower_ids(nir_shader *nir, const struct gang *gang);

/* Exchanges x and y in all ids and sizes. */
bool simd_transpose_ids(nir_shader *nir);

/* Simplifies arithmetic whose operands have known ranges, once ids are lowered. */
bool simd_opt_ranges(nir_shader *nir, const struct gang *gang);

/* Leaves only aligned scalars of one size in private memory, or, if the kernel takes
 * its address, only global accesses.
 */
bool simd_lower_scratch(nir_shader *nir, const struct gang *gang);

/* Merges a lane's neighbouring accesses, or splits one, whichever moves whole vectors. */
bool simd_regroup_accesses(nir_shader *nir, const struct gang *gang);

/* Moves vectors of bytes and shorts as whole words. */
bool simd_move_as_words(nir_shader *nir, const struct gang *gang);

/* Turns global accesses into SSBO accesses, whose "buffer" is a 64-bit pointer
 * and whose offset is signed.
 */
bool simd_narrow_addresses(nir_shader *nir, const struct gang *gang);

/* Moves accesses whose address does not change out of their loop. */
bool simd_hoist_accesses(nir_shader *nir, const struct gang *gang);

/* A cache line, so that rows which evict each other are fetched once, and a register for the rest. */
#define LONG_WALK  64
#define SHORT_WALK 16

/* Unrolls loops in which each lane reads or writes consecutive elements. */
bool simd_unroll_walks(nir_shader *nir, const struct gang *gang, unsigned bytes_per_lane);

bool simd_uses_intrinsic(nir_shader *nir, nir_intrinsic_op op);
