/* SPDX-License-Identifier: MIT */

/* NIR unrolls every copy of a known size. That lets small arrays become registers, and makes large
 * ones take minutes to compile. These become loops.
 */

#include "nir/passes.h"

#define MAX_UNROLLED_ELEMENTS 256
#define MAX_UNROLLED_BYTES    1024

struct counted_loop {
   nir_loop *loop;
   nir_variable *counter;
   nir_def *index;
};

static struct counted_loop
begin_loop(nir_builder *b, nir_def *count)
{
   struct counted_loop loop = {
      .counter = nir_local_variable_create(b->impl, glsl_uint_type(), "element"),
   };

   nir_store_var(b, loop.counter, nir_imm_int(b, 0), 0x1);
   loop.loop = nir_push_loop(b);
   loop.loop->control = nir_loop_control_dont_unroll;
   loop.index = nir_u2u64(b, nir_load_var(b, loop.counter));
   nir_break_if(b, nir_uge(b, nir_load_var(b, loop.counter), count));
   return loop;
}

static void
end_loop(nir_builder *b, const struct counted_loop *loop)
{
   nir_store_var(b, loop->counter, nir_iadd_imm(b, nir_load_var(b, loop->counter), 1), 0x1);
   nir_pop_loop(b, loop->loop);
}

/* Returns the outermost wildcard, and how many elements all of them stand for. */
static nir_deref_instr *
find_wildcard(nir_deref_instr *deref, uint64_t *elements)
{
   nir_deref_instr *outermost = NULL;

   for (*elements = 1; deref && deref->deref_type != nir_deref_type_cast;
        deref = nir_deref_instr_parent(deref)) {
      if (deref->deref_type == nir_deref_type_array_wildcard) {
         outermost = deref;
         *elements *= glsl_get_length(nir_deref_instr_parent(deref)->type);
      }
   }
   return outermost;
}

static nir_deref_instr *
replace_wildcard(nir_builder *b, nir_deref_instr *deref, const nir_deref_instr *wildcard,
                 nir_def *index)
{
   nir_deref_instr *parent = nir_deref_instr_parent(deref);

   if (deref == wildcard)
      return nir_build_deref_array(b, parent, index);
   return nir_build_deref_follower(b, replace_wildcard(b, parent, wildcard, index), deref);
}

static void
emit_copy(nir_builder *b, const nir_intrinsic_instr *copy, nir_deref_instr *dst,
          nir_deref_instr *src)
{
   uint64_t elements;
   nir_deref_instr *dst_wildcard = find_wildcard(dst, &elements);
   nir_deref_instr *src_wildcard = find_wildcard(src, &elements);

   if (!dst_wildcard || !src_wildcard) {
      nir_def *value = nir_load_deref_with_access(b, src, nir_intrinsic_src_access(copy));
      nir_store_deref_with_access(b, dst, value, ~0u, nir_intrinsic_dst_access(copy));
      return;
   }

   const unsigned length = glsl_get_length(nir_deref_instr_parent(dst_wildcard)->type);
   const struct counted_loop loop = begin_loop(b, nir_imm_int(b, (int)length));
   emit_copy(b, copy, replace_wildcard(b, dst, dst_wildcard, loop.index),
             replace_wildcard(b, src, src_wildcard, loop.index));
   end_loop(b, &loop);
}

static bool
has_cast(const nir_deref_instr *deref)
{
   while (deref->deref_type != nir_deref_type_var && deref->deref_type != nir_deref_type_cast)
      deref = nir_deref_instr_parent(deref);
   return deref->deref_type == nir_deref_type_cast;
}

static bool
may_overlap(const nir_intrinsic_instr *copy)
{
   nir_deref_instr *dst = nir_src_as_deref(copy->src[0]), *src = nir_src_as_deref(copy->src[1]);

   return !nir_deref_mode_must_be(src, nir_var_read_only_modes) && (has_cast(dst) || has_cast(src));
}

static bool
lower_typed_copy(nir_builder *b, nir_intrinsic_instr *copy, void *all)
{
   if (copy->intrinsic != nir_intrinsic_copy_deref || !(*(bool *)all || may_overlap(copy)))
      return false;

   uint64_t elements;
   b->cursor = nir_after_instr(&copy->instr);
   if (find_wildcard(nir_src_as_deref(copy->src[0]), &elements) && elements > MAX_UNROLLED_ELEMENTS)
      emit_copy(b, copy, nir_src_as_deref(copy->src[0]), nir_src_as_deref(copy->src[1]));
   else
      nir_lower_deref_copy_instr(b, copy);
   nir_instr_remove(&copy->instr);
   return true;
}

bool
kernel_lower_copies(nir_shader *nir, bool all)
{
   return nir_shader_intrinsics_pass(nir, lower_typed_copy, nir_metadata_none, &all);
}

static unsigned
known_alignment(nir_deref_instr *deref)
{
   uint32_t multiple, offset;

   return nir_get_explicit_deref_align(deref, true, &multiple, &offset)
             ? nir_combined_align(multiple, offset)
             : 1;
}

static nir_deref_instr *
unit_at(nir_builder *b, nir_deref_instr *start, unsigned unit, nir_def *index)
{
   nir_deref_instr *units = nir_build_deref_cast_with_alignment(
      b, &start->def, start->modes, glsl_uintN_t_type(8 * unit), unit, unit, 0);

   return nir_build_deref_ptr_as_array(b, units, index);
}

static bool
loop_byte_copy(nir_builder *b, nir_intrinsic_instr *copy, void *data)
{
   if (copy->intrinsic != nir_intrinsic_memcpy_deref || !nir_src_is_const(copy->src[2]))
      return false;

   const uint64_t size = nir_src_as_uint(copy->src[2]);
   if (size <= MAX_UNROLLED_BYTES || size > UINT32_MAX)
      return false;

   nir_deref_instr *dst = nir_src_as_deref(copy->src[0]);
   nir_deref_instr *src = nir_src_as_deref(copy->src[1]);
   const unsigned unit = MIN4(known_alignment(dst), known_alignment(src), size & -size, 4);

   b->cursor = nir_after_instr(&copy->instr);
   const struct counted_loop loop = begin_loop(b, nir_imm_int(b, (int)(size / unit)));
   emit_copy(b, copy, unit_at(b, dst, unit, loop.index), unit_at(b, src, unit, loop.index));
   end_loop(b, &loop);
   nir_instr_remove(&copy->instr);
   return true;
}

bool
kernel_loop_large_memcpys(nir_shader *nir)
{
   return nir_shader_intrinsics_pass(nir, loop_byte_copy, nir_metadata_none, NULL);
}
