/* SPDX-License-Identifier: MIT */

/* Private memory is interleaved by lane, a word at a time, so that an index
 * which all lanes share is a plain vector access. Pointers to it rule that out:
 * then each item gets a block of its own.
 */

#include "lower.h"

#include "compiler/nir/nir_builder.h"

static nir_def *
load_word(nir_builder *b, nir_def *offset)
{
   return nir_load_scratch(b, 1, 32, offset, .align_mul = 4);
}

static nir_def *
load_piece(nir_builder *b, nir_def *offset, unsigned bits)
{
   if (bits == 32)
      return load_word(b, offset);

   nir_def *word = load_word(b, nir_iand_imm(b, offset, ~3u));
   return nir_u2uN(b, nir_ushr(b, word, nir_ishl_imm(b, offset, 3)), bits);
}

static void
store_piece(nir_builder *b, nir_def *offset, nir_def *value)
{
   if (value->bit_size < 32) {
      nir_def *shift = nir_ishl_imm(b, offset, 3);
      nir_def *field = nir_ishl(b, nir_imm_int(b, BITFIELD_MASK(value->bit_size)), shift);

      offset = nir_iand_imm(b, offset, ~3u);
      value = nir_ior(b, nir_iand(b, load_word(b, offset), nir_inot(b, field)),
                      nir_ishl(b, nir_u2u32(b, value), shift));
   }
   nir_store_scratch(b, value, offset, .align_mul = 4, .write_mask = 1);
}

static bool
split_into_words(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   bool is_store = intr->intrinsic == nir_intrinsic_store_scratch;
   if (!is_store && intr->intrinsic != nir_intrinsic_load_scratch)
      return false;

   b->cursor = nir_before_instr(&intr->instr);
   nir_def *value = is_store ? intr->src[0].ssa : &intr->def;
   nir_def *offset = nir_u2u32(b, intr->src[is_store].ssa);
   unsigned bits = MIN3(value->bit_size, nir_intrinsic_align(intr) * 8, 32);
   unsigned count = value->num_components * value->bit_size / bits;
   nir_def *pieces[NIR_MAX_VEC_COMPONENTS * 8];

   for (unsigned i = 0; i < count; i++) {
      nir_def *at = nir_iadd_imm(b, offset, i * bits / 8);
      if (is_store)
         store_piece(b, at, nir_extract_bits(b, &value, 1, i * bits, 1, bits));
      else
         pieces[i] = load_piece(b, at, bits);
   }

   if (!is_store) {
      nir_def_rewrite_uses(
         value, nir_extract_bits(b, pieces, count, 0, value->num_components, value->bit_size));
   }
   nir_instr_remove(&intr->instr);
   return true;
}

static nir_def *
own_block(nir_builder *b, const struct gang *gang)
{
   nir_def *item = nir_load_local_invocation_index(b);
   if (!gang->traits.has_barrier)
      item = nir_umod_imm(b, item, SIMD_MAX_GANG);

   return nir_iadd(b, nir_load_scratch_base_ptr(b, 1, 64, .base = 1),
                   nir_imul_imm(b, nir_u2u64(b, item), b->shader->scratch_size));
}

static bool
make_flat(nir_builder *b, nir_intrinsic_instr *intr, void *gang)
{
   b->cursor = nir_before_instr(&intr->instr);

   switch (intr->intrinsic) {
   case nir_intrinsic_load_scratch_base_ptr:
      nir_def_replace(&intr->def, own_block(b, gang));
      return true;
   case nir_intrinsic_load_scratch: {
      nir_def *address = nir_iadd(b, own_block(b, gang), nir_u2u64(b, intr->src[0].ssa));
      nir_def_replace(
         &intr->def, nir_build_load_global(b, intr->def.num_components, intr->def.bit_size, address,
                                           .align_mul = nir_intrinsic_align(intr)));
      return true;
   }
   case nir_intrinsic_store_scratch: {
      nir_def *address = nir_iadd(b, own_block(b, gang), nir_u2u64(b, intr->src[1].ssa));
      nir_build_store_global(b, intr->src[0].ssa, address, .align_mul = nir_intrinsic_align(intr),
                             .write_mask = nir_intrinsic_write_mask(intr));
      nir_instr_remove(&intr->instr);
      return true;
   }
   default:
      return false;
   }
}

bool
simd_lower_scratch(nir_shader *nir, const struct gang *gang)
{
   if (simd_uses_intrinsic(nir, nir_intrinsic_load_scratch_base_ptr)) {
      nir->scratch_size = align(nir->scratch_size, nir->scratch_size < 64 ? 32 : SIMD_ALIGNMENT);
      return nir_shader_intrinsics_pass(nir, make_flat, nir_metadata_control_flow, (void *)gang);
   }

   nir->scratch_size = align(nir->scratch_size, 4);
   return nir_shader_intrinsics_pass(nir, split_into_words, nir_metadata_control_flow, NULL);
}
