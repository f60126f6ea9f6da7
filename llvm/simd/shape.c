/* SPDX-License-Identifier: MIT */

/* Finds the shapes of all values, and the control flow that needs masks. Both
 * start from the best case, and get worse until nothing changes.
 */

#include "shape.h"

#include "access.h"
#include "util/compat.h"
#include "util/u_math.h"

static const struct shape uniform = {.kind = SHAPE_UNIFORM, .slices_in_step = true};
static const struct shape varying = {.kind = SHAPE_VARYING};

static struct shape
shape_of_constant(const nir_load_const_instr *constant)
{
   uint64_t value = nir_const_value_as_uint(constant->value[0], constant->def.bit_size);
   struct shape shape = uniform;

   if (constant->def.num_components == 1) {
      shape.zero_bits = value ? ffsll((long long)value) - 1 : 64;
      shape.bound = bound_or_none(util_last_bit64(value));
   }
   return shape;
}

static struct shape
counting(unsigned slice_stride, unsigned multiple, unsigned limit)
{
   return (struct shape){
      .kind = SHAPE_AFFINE,
      .lane_stride = 1,
      .slices_in_step = true,
      .slice_stride = slice_stride,
      .zero_bits = util_logbase2(multiple),
      .bound = bound_or_none(util_logbase2_ceil(limit)),
   };
}

static struct shape
shape_of_load(struct shape address)
{
   if (address.kind == SHAPE_VARYING)
      return (struct shape){
         .kind = SHAPE_VARYING,
         .predictable = address.predictable && !address.lane_stride,
      };
   if (address.lane_stride)
      return varying;
   return (struct shape){.kind = address.kind, .slices_in_step = shape_is_gang_uniform(address)};
}

static struct shape
shape_of_intrinsic(const struct shapes *shapes, nir_intrinsic_instr *intr)
{
   const struct gang *gang = shapes->gang;
   const struct shape per_slice = {.kind = SHAPE_AFFINE};
   struct access access;

   if (access_init(&access, shapes, &intr->instr))
      return access.kind == ACCESS_LOAD && access.space != SPACE_SCRATCH
                ? shape_of_load(access.shape)
                : varying;

   switch (intr->intrinsic) {
   case nir_intrinsic_load_local_invocation_index:
      return counting(gang->lanes, gang_width(gang),
                      gang->merges_groups || !gang_group_size(gang)
                         ? INT32_MAX
                         : align(gang_group_size(gang), gang_width(gang)));
   case nir_intrinsic_load_subgroup_invocation:
      return counting(0, gang->lanes, gang->lanes);

   case nir_intrinsic_load_local_invocation_id:
   case nir_intrinsic_load_workgroup_id:
   case nir_intrinsic_load_workgroup_size:
   case nir_intrinsic_load_num_workgroups:
   case nir_intrinsic_load_shared_base_ptr:
   case nir_intrinsic_load_scratch_base_ptr:
   case nir_intrinsic_load_constant_base_ptr:
      return uniform;

   case nir_intrinsic_reduce:
      return nir_intrinsic_cluster_size(intr) ? varying : per_slice;

   case nir_intrinsic_ballot:
   case nir_intrinsic_vote_any:
   case nir_intrinsic_vote_all:
   case nir_intrinsic_read_first_invocation:
      return per_slice;

   default:
      return varying;
   }
}

static bool
is_under_masked_if(const struct shapes *shapes, nir_block *block)
{
   for (nir_cf_node *node = block->cf_node.parent; node->type == nir_cf_node_if;
        node = node->parent) {
      if (if_is_masked(shapes, nir_cf_node_as_if(node)))
         return true;
   }
   return false;
}

bool
jump_is_masked(const struct shapes *shapes, nir_jump_instr *jump)
{
   nir_block *block = jump->instr.block;

   /* Lanes that wait for the next iteration must not be jumped past. */
   return is_under_masked_if(shapes, block) ||
          loop_flags(shapes, enclosing_loop(&block->cf_node)) & LOOP_MASKED_CONTINUE;
}

bool
block_merges_lanes(const struct shapes *shapes, nir_block *block)
{
   nir_cf_node *before = nir_cf_node_prev(&block->cf_node);

   if (!before) {
      nir_cf_node *parent = block->cf_node.parent;
      return parent->type == nir_cf_node_loop &&
             loop_flags(shapes, nir_cf_node_as_loop(parent)) & LOOP_MASKED_CONTINUE;
   }
   if (before->type == nir_cf_node_loop)
      return loop_flags(shapes, nir_cf_node_as_loop(before)) & LOOP_MASKED_BREAK;
   return if_is_masked(shapes, nir_cf_node_as_if(before)) && nir_block_num_preds(block) > 1;
}

static struct shape
shape_of_phi(const struct shapes *shapes, nir_phi_instr *phi)
{
   struct shape shape = {SHAPE_UNREACHED};

   nir_foreach_phi_src (src, phi)
      shape = shape_join(shape, shape_of(shapes, src_scalar(&src->src)));

   if (!block_merges_lanes(shapes, phi->instr.block))
      return shape;

   if (nir_cf_node_prev(&phi->instr.block->cf_node)) {
      struct shape guess = varying;
      nir_foreach_phi_src (src, phi)
         guess = shape_guess_either(guess, shape_of(shapes, src_scalar(&src->src)));
      return guess;
   }
   return (struct shape){
      .kind = SHAPE_VARYING,
      .predictable = shape.lane_stride != 0,
      .lane_stride = shape.lane_stride,
   };
}

static struct shape
shape_of_instr(const struct shapes *shapes, nir_instr *instr)
{
   switch (instr->type) {
   case nir_instr_type_alu: {
      nir_alu_instr *alu = nir_instr_as_alu(instr);
      return nir_op_is_vec_or_mov(alu->op) ? uniform : shape_of_alu(shapes, alu);
   }
   case nir_instr_type_intrinsic:
      return shape_of_intrinsic(shapes, nir_instr_as_intrinsic(instr));
   case nir_instr_type_phi:
      return shape_of_phi(shapes, nir_instr_as_phi(instr));
   case nir_instr_type_load_const:
      return shape_of_constant(nir_instr_as_load_const(instr));
   default:
      return uniform;
   }
}

/* Gives each shape one spelling. */
static struct shape
normalize(const struct gang *gang, struct shape shape, unsigned bits)
{
   if (gang_is_solo(gang))
      return uniform;

   if (bits < 32)
      shape.bound = 0;
   shape.lane_stride =
      gang->lanes > 1 ? util_sign_extend(shape.lane_stride & BITFIELD64_MASK(bits), bits) : 0;
   shape.slice_stride = util_sign_extend(shape.slice_stride & BITFIELD64_MASK(bits), bits);

   if (shape.kind == SHAPE_AFFINE && gang->slices == 1) {
      shape.slices_in_step = true;
      shape.slice_stride = 0;
   }
   if (shape.kind == SHAPE_AFFINE && shape_is_gang_uniform(shape) && !gang->takes_turns)
      shape.kind = SHAPE_UNIFORM;
   return shape;
}

static bool
shapes_equal(struct shape a, struct shape b)
{
   return a.kind == b.kind && a.lane_stride == b.lane_stride && a.predictable == b.predictable &&
          a.slices_in_step == b.slices_in_step && a.slice_stride == b.slice_stride &&
          a.zero_bits == b.zero_bits && a.bound == b.bound;
}

static bool
visit_jump(struct shapes *shapes, nir_jump_instr *jump)
{
   if (!jump_is_masked(shapes, jump))
      return false;

   nir_loop *loop = enclosing_loop(&jump->instr.block->cf_node);
   uint8_t *flags = &shapes->loop_flags[nir_loop_first_block(loop)->index];
   uint8_t old = *flags;

   *flags |= jump->type == nir_jump_break ? LOOP_MASKED_BREAK : LOOP_MASKED_CONTINUE;
   return *flags != old;
}

static bool
visit_instr(struct shapes *shapes, nir_instr *instr)
{
   if (instr->type == nir_instr_type_jump)
      return visit_jump(shapes, nir_instr_as_jump(instr));

   nir_def *def = nir_instr_def(instr);
   if (!def)
      return false;

   struct shape old = shapes->of_def[def->index];
   struct shape shape = normalize(shapes->gang, shape_of_instr(shapes, instr), def->bit_size);

   /* Every cycle passes through a phi, so this ensures an end. */
   if (instr->type == nir_instr_type_phi)
      shape = shape_join(old, shape);

   shapes->of_def[def->index] = shape;
   return !shapes_equal(old, shape);
}

struct shapes *
shapes_analyze(nir_function_impl *impl, const struct gang *gang)
{
   nir_metadata_require(impl, nir_metadata_block_index);

   struct shapes *shapes = ralloc(impl, struct shapes);
   *shapes = (struct shapes){
      .nir = impl->function->shader,
      .gang = gang,
      .of_def = rzalloc_array(shapes, struct shape, impl->ssa_alloc),
      .loop_flags = rzalloc_array(shapes, uint8_t, impl->num_blocks),
   };

   bool changed;
   do {
      changed = false;
      nir_foreach_block (block, impl) {
         nir_foreach_instr (instr, block)
            changed |= visit_instr(shapes, instr);
      }
   } while (changed);

   return shapes;
}
