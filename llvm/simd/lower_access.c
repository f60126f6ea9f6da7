/* SPDX-License-Identifier: MIT */

/* A uchar4 per lane is one vector of words, which shifts take apart for less
 * than shuffles would cost.
 */

#include "bundle.h"
#include "lower.h"

#include "compiler/nir/nir_builder.h"
#include "util/compat.h"

/* In pass_flags: the access's data stay in the order of memory. */
#define BUNDLED 1

static nir_def *
unpack(nir_builder *b, nir_def *words, unsigned count, unsigned bits)
{
   unsigned per_word = words->bit_size / bits;
   nir_def *components[NIR_MAX_VEC_COMPONENTS];

   for (unsigned i = 0; i < count; i++) {
      nir_def *word = nir_channel(b, words, i / per_word);
      components[i] = nir_u2uN(b, nir_ushr_imm(b, word, i % per_word * bits), bits);
   }
   return nir_vec(b, components, count);
}

static nir_def *
pack(nir_builder *b, nir_def *value, unsigned word_bits)
{
   unsigned per_word = word_bits / value->bit_size;
   nir_def *words[NIR_MAX_VEC_COMPONENTS] = {0};

   for (unsigned i = 0; i < value->num_components; i++) {
      nir_def *field = nir_u2uN(b, nir_channel(b, value, i), word_bits);
      field = nir_ishl_imm(b, field, i % per_word * value->bit_size);
      words[i / per_word] = i % per_word ? nir_ior(b, words[i / per_word], field) : field;
   }
   return nir_vec(b, words, value->num_components / per_word);
}

static bool
move_as_words(nir_builder *b, nir_intrinsic_instr *intr, UNUSED void *data)
{
   bool is_store = intr->intrinsic == nir_intrinsic_store_global ||
                   intr->intrinsic == nir_intrinsic_store_ssbo ||
                   intr->intrinsic == nir_intrinsic_store_shared;
   if (!is_store && intr->intrinsic != nir_intrinsic_load_global &&
       intr->intrinsic != nir_intrinsic_load_ssbo &&
       intr->intrinsic != nir_intrinsic_load_global_constant &&
       intr->intrinsic != nir_intrinsic_load_shared)
      return false;

   nir_def *value = is_store ? intr->src[0].ssa : &intr->def;
   unsigned count = value->num_components, bits = value->bit_size;
   unsigned word_bits = MIN2(count * bits, 32);
   if (bits >= 32 || count == 1 || !util_is_power_of_two_nonzero(count) ||
       intr->instr.pass_flags == BUNDLED)
      return false;

   intr->num_components = count * bits / word_bits;
   if (is_store) {
      b->cursor = nir_before_instr(&intr->instr);
      nir_src_rewrite(&intr->src[0], pack(b, value, word_bits));
      nir_intrinsic_set_write_mask(intr, nir_component_mask(intr->num_components));
   } else {
      b->cursor = nir_after_instr(&intr->instr);
      value->num_components = intr->num_components;
      value->bit_size = word_bits;

      nir_def *unpacked = unpack(b, value, count, bits);
      nir_def_rewrite_uses_after_instr(value, unpacked, nir_def_instr(unpacked));
   }
   return true;
}

bool
simd_move_as_words(nir_shader *nir, const struct gang *gang)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   struct shapes *shapes = shapes_analyze(impl, gang);
   const struct bundles *bundles = bundles_analyze(impl, shapes, stretches_analyze(impl, shapes));

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         struct access access;
         if (!access_init(&access, shapes, instr))
            continue;

         struct tuple data = tuple_of_vector(access.kind == ACCESS_STORE ? access.intr->src[0].ssa
                                                                         : &access.intr->def);
         instr->pass_flags = bundles_find(bundles, &data) ? BUNDLED : 0;
      }
   }

   ralloc_free(shapes);
   return nir_shader_intrinsics_pass(nir, move_as_words, nir_metadata_control_flow, NULL);
}
