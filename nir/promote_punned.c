/* SPDX-License-Identifier: MIT */

/* NIR keeps a private variable in memory once it is reached through a cast, as a union or an array
 * given to vload4() is. If every access has a known offset, it can be registers all the same.
 */

#include "nir/passes.h"
#include "util/compat.h"

#define MAX_PROMOTED_SIZE 4096

/* How a variable is accessed. */
struct usage {
   bool is_cast, must_stay;

   /* A bit for each size of element. */
   unsigned element_bits;

   nir_variable *words;
};

struct place {
   struct usage *usage; /* NULL outside private variables */
   const nir_variable *var;
   int64_t offset;
   bool is_known;
};

static struct place
place_of(struct hash_table *usages, nir_deref_instr *deref)
{
   if (deref->deref_type == nir_deref_type_var) {
      const struct hash_entry *entry = _mesa_hash_table_search(usages, deref->var);
      return (struct place){entry ? entry->data : NULL, deref->var, .is_known = true};
   }

   nir_deref_instr *parent = nir_deref_instr_parent(deref);
   if (!parent)
      return (struct place){0};

   struct place place = place_of(usages, parent);
   if (!place.usage || deref->deref_type == nir_deref_type_cast)
      return place;

   if (deref->deref_type == nir_deref_type_struct) {
      place.offset += glsl_get_struct_field_offset(parent->type, deref->strct.index);
   } else if (deref->deref_type != nir_deref_type_array_wildcard &&
              nir_src_is_const(deref->arr.index) &&
              nir_src_as_int(deref->arr.index) >= -MAX_PROMOTED_SIZE &&
              nir_src_as_int(deref->arr.index) <= MAX_PROMOTED_SIZE) {
      place.offset += nir_src_as_int(deref->arr.index) * nir_deref_instr_array_stride(deref);
   } else {
      place.is_known = false;
   }
   return place;
}

/* NULL unless the instruction is a load or a store. */
static nir_def *
moved_value(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return NULL;

   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return intr->intrinsic == nir_intrinsic_store_deref  ? intr->src[1].ssa
          : intr->intrinsic == nir_intrinsic_load_deref ? &intr->def
                                                        : NULL;
}

static bool
note_use(struct place place, nir_src *use)
{
   if (nir_src_is_if(use))
      return false;

   nir_instr *user = nir_src_parent_instr(use);
   if (user->type == nir_instr_type_deref)
      return use == &nir_instr_as_deref(user)->parent;

   const nir_def *value = moved_value(user);
   if (!value || value->bit_size < 8 || use != &nir_instr_as_intrinsic(user)->src[0])
      return false;

   const unsigned bytes = value->bit_size / 8;
   place.usage->element_bits |= value->bit_size;
   return place.is_known && place.offset >= 0 && place.offset % bytes == 0 &&
          place.offset + (int64_t)bytes * value->num_components <=
             glsl_get_cl_size(place.var->type);
}

static bool
note_uses(UNUSED nir_builder *b, nir_instr *instr, void *usages)
{
   if (instr->type != nir_instr_type_deref)
      return false;

   nir_deref_instr *deref = nir_instr_as_deref(instr);
   const struct place place = place_of(usages, deref);
   if (!place.usage)
      return false;

   place.usage->is_cast |= deref->deref_type == nir_deref_type_cast;
   nir_foreach_use_including_if (use, &deref->def)
      place.usage->must_stay |= !note_use(place, use);
   return false;
}

static unsigned
word_bits(const struct usage *usage)
{
   return util_is_power_of_two_nonzero(usage->element_bits) ? usage->element_bits : 32;
}

static nir_deref_instr *
word_at(nir_builder *b, const struct usage *usage, unsigned bit)
{
   return nir_build_deref_array_imm(b, nir_build_deref_var(b, usage->words),
                                    bit / word_bits(usage));
}

static nir_def *
load_element(nir_builder *b, const struct usage *usage, unsigned bit, unsigned bits)
{
   nir_def *word = nir_load_deref(b, word_at(b, usage, bit));

   if (bits > word->bit_size)
      return nir_pack_64_2x32_split(b, word, nir_load_deref(b, word_at(b, usage, bit + 32)));
   return nir_u2uN(b, nir_ushr_imm(b, word, bit % word->bit_size), bits);
}

static void
store_element(nir_builder *b, const struct usage *usage, unsigned bit, nir_def *value)
{
   nir_deref_instr *word = word_at(b, usage, bit);

   if (value->bit_size > word_bits(usage)) {
      nir_store_deref(b, word_at(b, usage, bit + 32), nir_unpack_64_2x32_split_y(b, value), 1);
      value = nir_unpack_64_2x32_split_x(b, value);
   } else if (value->bit_size < word_bits(usage)) {
      const uint32_t field = BITFIELD_RANGE(bit % 32, value->bit_size);
      value = nir_ior(b, nir_iand_imm(b, nir_load_deref(b, word), ~field),
                      nir_ishl_imm(b, nir_u2u32(b, value), bit % 32));
   }
   nir_store_deref(b, word, value, 1);
}

/* They start as zeros, since NIR would take a word that is partly undefined for wholly so. */
static void
create_words(nir_builder *b, struct usage *usage, const nir_variable *var)
{
   const unsigned bits = word_bits(usage);
   const unsigned count = DIV_ROUND_UP(glsl_get_cl_size(var->type) * 8, bits);

   usage->words =
      nir_local_variable_create(b->impl, glsl_array_type(glsl_uintN_t_type(bits), count, 0), NULL);
   b->cursor = nir_before_impl(b->impl);
   for (unsigned i = 0; usage->element_bits & (bits - 1) && i < count; i++)
      nir_store_deref(b, word_at(b, usage, i * bits), nir_imm_intN_t(b, 0, bits), 1);
}

static bool
access_words(nir_builder *b, nir_intrinsic_instr *intr, void *usages)
{
   nir_def *value = moved_value(&intr->instr);
   if (!value)
      return false;

   const struct place place = place_of(usages, nir_src_as_deref(intr->src[0]));
   struct usage *usage = place.usage;
   if (!usage || !usage->is_cast || usage->must_stay)
      return false;
   if (!usage->words)
      create_words(b, usage, place.var);

   b->cursor = nir_before_instr(&intr->instr);
   nir_def *elements[NIR_MAX_VEC_COMPONENTS];
   for (unsigned i = 0; i < value->num_components; i++) {
      const unsigned bit = (unsigned)place.offset * 8 + i * value->bit_size;
      if (value == &intr->def)
         elements[i] = load_element(b, usage, bit, value->bit_size);
      else if (nir_intrinsic_write_mask(intr) & BITFIELD_BIT(i))
         store_element(b, usage, bit, nir_channel(b, value, i));
   }

   if (value == &intr->def)
      nir_def_rewrite_uses(value, nir_vec(b, elements, value->num_components));
   nir_instr_remove(&intr->instr);
   return true;
}

bool
kernel_promote_punned(nir_shader *nir)
{
   struct hash_table *usages = _mesa_pointer_hash_table_create(NULL);

   nir_foreach_function_temp_variable (var, nir_shader_get_entrypoint(nir)) {
      if (glsl_get_cl_size(var->type) <= MAX_PROMOTED_SIZE)
         _mesa_hash_table_insert(usages, var, rzalloc(usages, struct usage));
   }

   nir_shader_instructions_pass(nir, note_uses, nir_metadata_all, usages);
   const bool progress =
      nir_shader_intrinsics_pass(nir, access_words, nir_metadata_control_flow, usages);
   _mesa_hash_table_destroy(usages, NULL);
   return progress;
}
