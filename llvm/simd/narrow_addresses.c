/* SPDX-License-Identifier: MIT */

/* A 32-bit index that is widened has no stride, since it may wrap between two
 * lanes. But a valid access stays within the object that its pointer came from.
 * If objects are smaller than 2 GiB, the low 32 bits of the offset from that
 * pointer therefore say all, and those do keep their stride. They also make
 * gathers half as wide.
 */

#include "lower.h"
#include "origins.h"

#include "compiler/nir/nir_builder.h"
#include "util/compat.h"
#include "util/u_dynarray.h"

struct narrower {
   nir_builder b;
   const struct origins *origins;
   /* The low bits of a value, [0] with its pointer and [1] without. */
   nir_def *(*low_bits)[2];
};

static nir_def *low_bits(struct narrower *n, nir_scalar value, bool drop_pointer);

static nir_def *
truncate_value(nir_builder *b, nir_scalar value)
{
   b->cursor = nir_after_instr_and_phis(nir_def_instr(value.def));
   return nir_u2u32(b, nir_channel(b, value.def, value.comp));
}

static nir_def *
low_bits_of_alu(struct narrower *n, nir_alu_instr *alu, bool drop_pointer)
{
   bool is_constant_shift = alu->op == nir_op_ishl && nir_scalar_is_const(alu_scalar(alu, 1)) &&
                            nir_scalar_as_uint(alu_scalar(alu, 1)) < 32;

   if (alu->op == nir_op_u2u64 || alu->op == nir_op_i2i64) {
      n->b.cursor = nir_after_instr(&alu->instr);
      nir_def *source = nir_mov_alu(&n->b, alu->src[0], 1);
      return alu->op == nir_op_u2u64 ? nir_u2u32(&n->b, source) : nir_i2i32(&n->b, source);
   }
   if (alu->op != nir_op_iadd && alu->op != nir_op_imul && alu->op != nir_op_ineg &&
       !is_constant_shift)
      return truncate_value(&n->b, nir_get_scalar(&alu->def, 0));

   nir_def *operands[2] = {0};
   for (unsigned i = 0; i < nir_op_infos[alu->op].num_inputs; i++)
      operands[i] = low_bits(n, alu_scalar(alu, i), drop_pointer);

   n->b.cursor = nir_after_instr(&alu->instr);
   return nir_build_alu(&n->b, alu->op, operands[0], operands[1], NULL, NULL);
}

static nir_def *
low_bits_of_phi(struct narrower *n, nir_phi_instr *wide, bool drop_pointer)
{
   nir_phi_instr *phi = nir_phi_instr_create(n->b.shader);
   nir_def_init(&phi->instr, &phi->def, 1, 32);
   n->low_bits[wide->def.index][drop_pointer] = &phi->def;

   nir_foreach_phi_src (src, wide)
      nir_phi_instr_add_src(phi, src->pred, low_bits(n, src_scalar(&src->src), drop_pointer));

   nir_instr_insert_after(&wide->instr, &phi->instr);
   return &phi->def;
}

static nir_def *
low_bits(struct narrower *n, nir_scalar value, bool drop_pointer)
{
   if (value.def->bit_size != 64)
      return truncate_value(&n->b, value);

   struct origin origin = origin_of(n->origins, value);
   drop_pointer &= origin.kind == ORIGIN_POINTER;

   if (drop_pointer && nir_scalar_equal(origin.pointer, value)) {
      n->b.cursor = nir_before_impl(n->b.impl);
      return nir_imm_int(&n->b, 0);
   }
   if (!is_computed(value))
      return truncate_value(&n->b, value);

   nir_def **known = &n->low_bits[value.def->index][drop_pointer];
   nir_instr *instr = nir_def_instr(value.def);
   if (!*known) {
      *known = instr->type == nir_instr_type_phi
                  ? low_bits_of_phi(n, nir_instr_as_phi(instr), drop_pointer)
                  : low_bits_of_alu(n, nir_instr_as_alu(instr), drop_pointer);
   }
   return *known;
}

static nir_intrinsic_op
narrowed_op(nir_intrinsic_op op)
{
   switch (op) {
   case nir_intrinsic_load_global:
   case nir_intrinsic_load_global_constant:
      return nir_intrinsic_load_ssbo;
   case nir_intrinsic_store_global:
      return nir_intrinsic_store_ssbo;
   case nir_intrinsic_global_atomic:
      return nir_intrinsic_ssbo_atomic;
   case nir_intrinsic_global_atomic_swap:
      return nir_intrinsic_ssbo_atomic_swap;
   default:
      return nir_num_intrinsics;
   }
}

static void
replace_access(nir_builder *b, nir_intrinsic_instr *wide, nir_def *pointer, nir_def *offset)
{
   const nir_intrinsic_info *info = &nir_intrinsic_infos[wide->intrinsic];
   nir_intrinsic_instr *intr = nir_intrinsic_instr_create(b->shader, narrowed_op(wide->intrinsic));
   nir_src *next = intr->src;

   for (unsigned i = 0; i < info->num_srcs; i++) {
      bool is_address = &wide->src[i] == nir_get_io_offset_src(wide);
      if (is_address)
         *next++ = nir_src_for_ssa(pointer);
      *next++ = nir_src_for_ssa(is_address ? offset : wide->src[i].ssa);
   }

   intr->num_components = wide->num_components;
   nir_intrinsic_copy_const_indices(intr, wide);
   if (info->has_dest) {
      nir_def_init(&intr->instr, &intr->def, wide->def.num_components, wide->def.bit_size);
      nir_def_rewrite_uses(&wide->def, &intr->def);
   }
   nir_builder_instr_insert(b, &intr->instr);
   nir_instr_remove(&wide->instr);
}

struct narrowed {
   nir_intrinsic_instr *intr;
   nir_def *pointer, *offset;
};

static bool
narrow_address(struct narrower *n, const struct shapes *shapes, struct narrowed *result)
{
   nir_intrinsic_instr *intr = result->intr;
   if (narrowed_op(intr->intrinsic) == nir_num_intrinsics)
      return false;

   nir_scalar address = src_scalar(nir_get_io_offset_src(intr));
   struct origin origin = origin_of(n->origins, address);

   /* Far-apart lanes need it too, for a lane's neighbouring accesses to be merged. */
   struct access access;
   access_init(&access, shapes, &intr->instr);
   if ((access.shape.kind != SHAPE_VARYING && access.pattern != PATTERN_SCATTERED) ||
       origin.kind != ORIGIN_POINTER || !shape_is_lane_uniform(shape_of(shapes, origin.pointer)))
      return false;

   result->offset = low_bits(n, address, true);
   n->b.cursor = nir_before_instr(&intr->instr);
   result->pointer = nir_channel(&n->b, origin.pointer.def, origin.pointer.comp);
   return true;
}

bool
simd_narrow_addresses(nir_shader *nir, const struct gang *gang)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct shapes *shapes = shapes_analyze(impl, gang);
   struct narrower n = {
      .b = nir_builder_create(impl),
      .origins = origins_analyze(impl, shapes),
      .low_bits = rzalloc_array_size(shapes, sizeof(*n.low_bits), impl->ssa_alloc),
   };

   /* Loads are replaced last, as the analyses know only the old ones. */
   struct util_dynarray accesses;
   util_dynarray_init(&accesses, shapes);
   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (instr->type != nir_instr_type_intrinsic)
            continue;

         struct narrowed access = {nir_instr_as_intrinsic(instr)};
         if (narrow_address(&n, shapes, &access))
            util_dynarray_append_typed(&accesses, struct narrowed, access);
      }
   }

   /* Backwards, since a load may be the offset of a later one. */
   util_dynarray_foreach_reverse (&accesses, struct narrowed, access) {
      n.b.cursor = nir_before_instr(&access->intr->instr);
      replace_access(&n.b, access->intr, access->pointer, access->offset);
   }

   bool progress = accesses.size;
   ralloc_free(shapes);
   nir_progress(true, impl, progress ? nir_metadata_control_flow : nir_metadata_all);
   return progress;
}
