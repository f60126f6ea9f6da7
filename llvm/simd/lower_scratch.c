/* SPDX-License-Identifier: MIT */

/* Private memory is interleaved by lane, a word at a time, so that an index
 * which all lanes share is a plain vector access. Pointers to it rule that out:
 * then each item gets a block of its own.
 */

#include "lower.h"

#include "compiler/nir/nir_builder.h"

static nir_def *
load_word(nir_builder *b, nir_def *offset, unsigned bits)
{
   return nir_load_scratch(b, 1, bits, offset, .align_mul = bits / 8);
}

static nir_def *
load_piece(nir_builder *b, nir_def *offset, unsigned bits, unsigned word_bits)
{
   if (bits == word_bits)
      return load_word(b, offset, bits);

   nir_def *word = load_word(b, nir_iand_imm(b, offset, ~3u), 32);
   return nir_u2uN(b, nir_ushr(b, word, nir_ishl_imm(b, offset, 3)), bits);
}

static void
store_piece(nir_builder *b, nir_def *offset, nir_def *value, unsigned word_bits)
{
   if (value->bit_size < word_bits) {
      nir_def *shift = nir_ishl_imm(b, offset, 3);
      nir_def *field = nir_ishl(b, nir_imm_int(b, BITFIELD_MASK(value->bit_size)), shift);

      offset = nir_iand_imm(b, offset, ~3u);
      value = nir_ior(b, nir_iand(b, load_word(b, offset, 32), nir_inot(b, field)),
                      nir_ishl(b, nir_u2u32(b, value), shift));
   }
   nir_store_scratch(b, value, offset, .align_mul = word_bits / 8, .write_mask = 1);
}

/* NULL for other intrinsics. */
static nir_def *
moved_value(nir_intrinsic_instr *intr)
{
   return intr->intrinsic == nir_intrinsic_store_scratch  ? intr->src[0].ssa
          : intr->intrinsic == nir_intrinsic_load_scratch ? &intr->def
                                                          : NULL;
}

static unsigned
aligned_bits(nir_intrinsic_instr *intr)
{
   return MIN2(moved_value(intr)->bit_size, nir_intrinsic_align(intr) * 8);
}

static bool
note_size(UNUSED nir_builder *b, nir_intrinsic_instr *intr, void *sizes)
{
   if (moved_value(intr))
      *(unsigned *)sizes |= aligned_bits(intr);
   return false;
}

static bool
split_into_words(nir_builder *b, nir_intrinsic_instr *intr, void *data)
{
   nir_def *value = moved_value(intr);
   if (!value)
      return false;

   b->cursor = nir_before_instr(&intr->instr);
   bool is_store = value != &intr->def;
   nir_def *offset = nir_u2u32(b, intr->src[is_store].ssa);
   unsigned word_bits = *(unsigned *)data, bits = MIN2(aligned_bits(intr), word_bits);
   unsigned count = value->num_components * value->bit_size / bits;
   nir_def *pieces[NIR_MAX_VEC_COMPONENTS * 8];

   for (unsigned i = 0; i < count; i++) {
      nir_def *at = nir_iadd_imm(b, offset, i * bits / 8);
      if (is_store)
         store_piece(b, at, nir_extract_bits(b, &value, 1, i * bits, 1, bits), word_bits);
      else
         pieces[i] = load_piece(b, at, bits, word_bits);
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
   nir_def *item = gang_is_solo(gang) ? nir_imm_int(b, 0) : nir_load_local_invocation_index(b);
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
   if (gang_is_solo(gang) || simd_uses_intrinsic(nir, nir_intrinsic_load_scratch_base_ptr)) {
      nir->scratch_size = align(nir->scratch_size, nir->scratch_size < 64 ? 32 : SIMD_ALIGNMENT);
      return nir_shader_intrinsics_pass(nir, make_flat, nir_metadata_control_flow, (void *)gang);
   }

   /* A word has 32 bits, unless all accesses agree on another size. */
   unsigned sizes = 0;
   nir_shader_intrinsics_pass(nir, note_size, nir_metadata_all, &sizes);
   unsigned word_bits = util_is_power_of_two_nonzero(sizes) ? sizes : 32;

   nir->scratch_size = align(nir->scratch_size, word_bits / 8);
   return nir_shader_intrinsics_pass(nir, split_into_words, nir_metadata_control_flow, &word_bits);
}
