/* SPDX-License-Identifier: MIT */

#include "access.h"

/* Beyond this many elements between lanes, most of a vector would be wasted. */
#define MAX_DENSE_STRIDE 4

/* Bytes are slow to move one by one, so more may be wasted. */
#define MAX_DENSE_BYTES 8

static bool
classify(struct access *access, nir_intrinsic_op op)
{
   static const struct {
      nir_intrinsic_op op;
      enum access_space space;
      enum access_kind kind;
   } known[] = {
      {nir_intrinsic_load_global, SPACE_GLOBAL, ACCESS_LOAD},
      {nir_intrinsic_load_global_constant, SPACE_GLOBAL, ACCESS_LOAD},
      {nir_intrinsic_store_global, SPACE_GLOBAL, ACCESS_STORE},
      {nir_intrinsic_global_atomic, SPACE_GLOBAL, ACCESS_MODIFY},
      {nir_intrinsic_global_atomic_swap, SPACE_GLOBAL, ACCESS_MODIFY},
      {nir_intrinsic_load_ssbo, SPACE_BUFFER, ACCESS_LOAD},
      {nir_intrinsic_store_ssbo, SPACE_BUFFER, ACCESS_STORE},
      {nir_intrinsic_ssbo_atomic, SPACE_BUFFER, ACCESS_MODIFY},
      {nir_intrinsic_ssbo_atomic_swap, SPACE_BUFFER, ACCESS_MODIFY},
      {nir_intrinsic_load_shared, SPACE_SHARED, ACCESS_LOAD},
      {nir_intrinsic_store_shared, SPACE_SHARED, ACCESS_STORE},
      {nir_intrinsic_shared_atomic, SPACE_SHARED, ACCESS_MODIFY},
      {nir_intrinsic_shared_atomic_swap, SPACE_SHARED, ACCESS_MODIFY},
      {nir_intrinsic_load_scratch, SPACE_SCRATCH, ACCESS_LOAD},
      {nir_intrinsic_store_scratch, SPACE_SCRATCH, ACCESS_STORE},
      {nir_intrinsic_load_ubo, SPACE_UBO, ACCESS_LOAD},
      {nir_intrinsic_load_constant, SPACE_CONSTANT, ACCESS_LOAD},
   };

   for (unsigned i = 0; i < ARRAY_SIZE(known); i++) {
      if (known[i].op == op) {
         access->space = known[i].space;
         access->kind = known[i].kind;
         return true;
      }
   }
   return false;
}

static bool
is_dense(const struct access *access, int64_t stride)
{
   int64_t bytes = access->element_bytes;
   if (stride % bytes || access->kind == ACCESS_MODIFY)
      return false;

   int64_t step = llabs(stride / bytes);
   return step >= access->components && step <= MAX3(MAX_DENSE_STRIDE, MAX_DENSE_BYTES / bytes,
                                                     util_next_power_of_two(access->components));
}

static void
choose_pattern(struct access *access)
{
   struct shape shape = access->shape;
   bool is_guess = shape.kind == SHAPE_VARYING;

   access->pattern = PATTERN_SCATTERED;
   if (is_guess && (!shape.predictable || access->space == SPACE_SCRATCH))
      return;

   if (shape.lane_stride == 0 && (!is_guess || access->kind == ACCESS_LOAD))
      access->pattern = PATTERN_BROADCAST;
   else if (access->space != SPACE_SCRATCH && is_dense(access, shape.lane_stride))
      access->pattern = PATTERN_DENSE;

   access->needs_test = is_guess && access->pattern != PATTERN_SCATTERED;
}

static struct shape
shape_with_base(struct shape offset, struct shape base)
{
   if (base.kind == SHAPE_UNREACHED || offset.kind == SHAPE_UNREACHED)
      return (struct shape){SHAPE_UNREACHED};
   if (!shape_is_lane_uniform(base))
      return (struct shape){.kind = SHAPE_VARYING};

   offset.kind = MAX2(offset.kind, base.kind);
   if (!shape_is_gang_uniform(base)) {
      offset.slices_in_step = false;
      offset.slice_stride = 0;
   }
   return offset;
}

bool
access_init(struct access *access, const struct shapes *shapes, nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   *access = (struct access){.intr = intr};
   if (!classify(access, intr->intrinsic))
      return false;

   nir_def *value = access->kind == ACCESS_STORE ? intr->src[0].ssa : &intr->def;
   access->components = value->num_components;
   access->element_bytes = value->bit_size / 8;
   access->offset = src_scalar(nir_get_io_offset_src(intr));

   access->shape = shape_of(shapes, access->offset);

   if (access->space == SPACE_BUFFER) {
      access->base = src_scalar(nir_get_io_offset_src(intr) - 1);
      access->shape = shape_with_base(access->shape, shape_of(shapes, access->base));
   }

   choose_pattern(access);
   return true;
}

unsigned
instr_operands(nir_instr *instr, nir_scalar operands[MAX_OPERANDS])
{
   unsigned count = 0;

   if (instr->type == nir_instr_type_alu) {
      nir_alu_instr *alu = nir_instr_as_alu(instr);
      while (!nir_op_is_vec_or_mov(alu->op) && count < nir_op_infos[alu->op].num_inputs) {
         operands[count] = alu_scalar(alu, count);
         count++;
      }
   } else if (instr->type == nir_instr_type_intrinsic) {
      nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      for (unsigned i = 0; i < nir_intrinsic_infos[intr->intrinsic].num_srcs; i++) {
         for (unsigned c = 0; c < intr->src[i].ssa->num_components; c++)
            operands[count++] = nir_scalar_resolved(intr->src[i].ssa, c);
      }
   }
   return count;
}
