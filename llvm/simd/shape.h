/* SPDX-License-Identifier: MIT */

/* How each value differs between the work-items of a gang. */

#pragma once

#include "gang.h"

enum shape_kind {
   SHAPE_UNREACHED,
   /* One scalar. Where gangs take turns, it is the same for the whole group. */
   SHAPE_UNIFORM,
   /* A scalar per slice, plus lane_stride for each lane, with wrap-around. */
   SHAPE_AFFINE,
   /* A vector per slice. */
   SHAPE_VARYING,
};

struct shape {
   enum shape_kind kind;

   /* For a varying value that is `predictable`, the stride that it probably has. */
   int64_t lane_stride;
   bool predictable;

   /* Whether the scalars of all slices follow from the first by slice_stride. */
   bool slices_in_step;
   int64_t slice_stride;

   /* Low bits that are zero in each scalar that is computed. */
   uint8_t zero_bits;

   /* If not 0, all lanes are below 2^bound. It is at most 31, so widening keeps the strides. */
   uint8_t bound;
};

#define MAX_BOUND 31

static inline uint8_t
bound_or_none(unsigned bits)
{
   return bits <= MAX_BOUND ? MAX2(bits, 1) : 0;
}

struct shapes {
   const nir_shader *nir;
   const struct gang *gang;
   struct shape *of_def;
   /* By the index of a loop's first block. */
   uint8_t *loop_flags;
};

enum loop_flag {
   /* Some lanes may take the jump while others stay. */
   LOOP_MASKED_BREAK = 1 << 0,
   LOOP_MASKED_CONTINUE = 1 << 1,
};

/* The result is a ralloc context. Expects scalar ALU instructions and phis. */
struct shapes *shapes_analyze(nir_function_impl *impl, const struct gang *gang);

struct shape shape_of_alu(const struct shapes *shapes, nir_alu_instr *alu);

/* A value that is one or the other for a whole gang. */
struct shape shape_join(struct shape a, struct shape b);

/* A value that is one or the other for each lane. Mostly that is an index with its case for a
 * border, which is constant, mirrored or irregular.
 */
struct shape shape_guess_either(struct shape a, struct shape b);

bool jump_is_masked(const struct shapes *shapes, nir_jump_instr *jump);

/* Whether lanes arrive at the block separately. */
bool block_merges_lanes(const struct shapes *shapes, nir_block *block);

static inline struct shape
shape_of(const struct shapes *shapes, nir_scalar scalar)
{
   return shapes->of_def[nir_scalar_chase_movs(scalar).def->index];
}

static inline nir_scalar
src_scalar(const nir_src *src)
{
   return nir_scalar_resolved(src->ssa, 0);
}

static inline nir_scalar
alu_scalar(const nir_alu_instr *alu, unsigned index)
{
   return nir_scalar_resolved(alu->src[index].src.ssa, alu->src[index].swizzle[0]);
}

static inline bool
if_is_masked(const struct shapes *shapes, const nir_if *nif)
{
   return shape_of(shapes, src_scalar(&nif->condition)).kind > SHAPE_UNIFORM;
}

static inline unsigned
loop_flags(const struct shapes *shapes, nir_loop *loop)
{
   return shapes->loop_flags[nir_loop_first_block(loop)->index];
}

static inline bool
shape_is_lane_uniform(struct shape shape)
{
   return shape.kind != SHAPE_VARYING && shape.lane_stride == 0;
}

static inline bool
shape_is_gang_uniform(struct shape shape)
{
   return shape_is_lane_uniform(shape) && shape.slices_in_step && shape.slice_stride == 0;
}

/* How many scalars or vectors hold a value. */
static inline unsigned
shape_num_parts(struct shape shape, const struct gang *gang)
{
   return shape.slices_in_step ? 1 : gang->slices;
}

static inline nir_loop *
enclosing_loop(nir_cf_node *node)
{
   do
      node = node->parent;
   while (node && node->type != nir_cf_node_loop);
   return node ? nir_cf_node_as_loop(node) : NULL;
}

static inline unsigned
loop_depth(nir_cf_node *node)
{
   nir_loop *loop = enclosing_loop(node);
   return loop ? 1 + loop_depth(&loop->cf_node) : 0;
}
