/* SPDX-License-Identifier: MIT */

/* The fields of a record are best moved together. But a[i] and a[i + 1] are a
 * whole vector each, and together they would be a gather.
 */

#include "lower.h"
#include "origins.h"

#include "compiler/nir/nir_builder.h"
#include "util/compat.h"

/* In one block. For each pair of them, NIR looks at all that lie between. */
#define MAX_MERGED_ACCESSES 600

/* Bytes between lanes, up to which merged accesses can stay dense. */
static unsigned
room_between_lanes(const struct access *access)
{
   int64_t stride = llabs(access->shape.lane_stride);
   bool has_stride = access->shape.kind != SHAPE_VARYING || access->shape.predictable;

   return has_stride && stride && stride <= 2 * (int64_t)access->element_bytes * access->components
             ? MIN2(stride, UINT8_MAX)
             : UINT8_MAX;
}

static void
split_load(nir_builder *b, const struct access *access, unsigned length)
{
   nir_intrinsic_instr *whole = access->intr;
   nir_def *pieces[NIR_MAX_VEC_COMPONENTS];
   unsigned count = access->components / length;

   b->cursor = nir_before_instr(&whole->instr);
   for (unsigned i = 0; i < count; i++) {
      nir_intrinsic_instr *piece =
         nir_instr_as_intrinsic(nir_instr_clone(b->shader, &whole->instr));
      nir_src *offset = nir_get_io_offset_src(piece);

      *offset = nir_src_for_ssa(
         nir_iadd_imm(b, offset->ssa, (uint64_t)i * length * access->element_bytes));
      piece->num_components = piece->def.num_components = length;
      nir_intrinsic_set_align(piece, 1, 0);
      nir_builder_instr_insert(b, &piece->instr);
      pieces[i] = &piece->def;
   }
   nir_def_replace(&whole->def,
                   nir_extract_bits(b, pieces, count, 0, access->components, whole->def.bit_size));
}

/* Leaves each access's room in its pass_flags. */
static bool
split_overlapping_loads(nir_function_impl *impl, const struct gang *gang)
{
   struct shapes *shapes = shapes_analyze(impl, gang);
   nir_builder b = nir_builder_create(impl);
   bool progress = false;

   /* Backwards, since the shapes know nothing of new values. */
   nir_foreach_block_reverse (block, impl) {
      nir_foreach_instr_reverse_safe (instr, block) {
         struct access access;
         if (!access_init(&access, shapes, instr))
            continue;

         unsigned room = instr->pass_flags = room_between_lanes(&access);
         unsigned length = room / access.element_bytes;
         if (access.kind == ACCESS_LOAD && room % access.element_bytes == 0 &&
             length < access.components && access.components % length == 0) {
            split_load(&b, &access, length);
            progress = true;
         }
      }
   }

   ralloc_free(shapes);
   nir_progress(true, impl, nir_metadata_control_flow);
   return progress;
}

/* NIR then merges accesses across the loads of arguments that nothing writes. */
static void
mark_unwritten_loads(nir_function_impl *impl, const struct gang *gang)
{
   struct shapes *shapes = shapes_analyze(impl, gang);
   const struct origins *origins = origins_analyze(impl, shapes);
   bool written[MAX_ARGUMENT_SLOTS] = {0}, writes_anywhere = false;
   struct access access;

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         if (!access_init(&access, shapes, instr) || access.kind == ACCESS_LOAD ||
             access.space > SPACE_BUFFER)
            continue;

         int slot = origins_argument(origins, &access);
         *(slot < 0 ? &writes_anywhere : &written[slot]) = true;
      }
   }

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         int slot = access_init(&access, shapes, instr) ? origins_argument(origins, &access) : -1;
         if (slot >= 0 && !writes_anywhere && !written[slot] && !access_is_volatile(&access))
            nir_intrinsic_set_access(access.intr,
                                     nir_intrinsic_access(access.intr) | ACCESS_CAN_REORDER);
      }
   }
   ralloc_free(shapes);
}

/* Loading again after a barrier is cheaper than keeping the value. */
static bool
unmark_load(UNUSED nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   if (intr->intrinsic == nir_intrinsic_load_global || intr->intrinsic == nir_intrinsic_load_ssbo)
      nir_intrinsic_set_access(intr, nir_intrinsic_access(intr) & ~ACCESS_CAN_REORDER);
   return false;
}

static bool
should_merge(UNUSED unsigned align_mul, UNUSED unsigned align_offset, unsigned bit_size,
             unsigned num_components, int64_t hole_size, nir_intrinsic_instr *low,
             nir_intrinsic_instr *high, void *only_equals)
{
   bool is_load = nir_intrinsic_infos[low->intrinsic].has_dest;
   nir_def *value = is_load ? &low->def : low->src[0].ssa;

   if (*(bool *)only_equals && (low->num_components != high->num_components || hole_size))
      return false;

   /* Rounding a load up to a valid size would read what the kernel does not. */
   return hole_size <= 0 && bit_size == value->bit_size &&
          nir_num_components_valid(num_components) &&
          num_components * bit_size / 8 <= low->instr.pass_flags;
}

static bool
can_afford_merging(nir_function_impl *impl)
{
   nir_foreach_block (block, impl) {
      unsigned accesses = 0;
      nir_foreach_instr (instr, block) {
         accesses += instr->type == nir_instr_type_intrinsic &&
                     nir_intrinsic_has_align_mul(nir_instr_as_intrinsic(instr));
      }
      if (accesses > MAX_MERGED_ACCESSES)
         return false;
   }
   return true;
}

bool
simd_regroup_accesses(nir_shader *nir, const struct gang *gang)
{
   bool only_equals = true;
   const nir_load_store_vectorize_options merge = {
      .callback = should_merge,
      .cb_data = &only_equals,
      .modes = nir_var_mem_global | nir_var_mem_ssbo | nir_var_mem_shared,
   };

   nir_shader_clear_pass_flags(nir);
   bool progress = split_overlapping_loads(nir_shader_get_entrypoint(nir), gang);
   if (!can_afford_merging(nir_shader_get_entrypoint(nir)))
      return progress;

   if (gang->key.disjoint_arguments)
      mark_unwritten_loads(nir_shader_get_entrypoint(nir), gang);

   /* A vector that grew one by one would stop at five, as there is none of six. */
   while (nir_opt_load_store_vectorize(nir, &merge))
      progress = true;

   only_equals = false;
   progress |= nir_opt_load_store_vectorize(nir, &merge);
   nir_shader_intrinsics_pass(nir, unmark_load, nir_metadata_all, NULL);
   return progress;
}
