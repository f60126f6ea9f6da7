/* SPDX-License-Identifier: MIT */

#include "cpu/image_texel.h"

#include "nir_format_convert.h"

#include "cpu/image.h"

static nir_def *
load_descriptor(nir_builder *b, unsigned descriptor, unsigned field, unsigned bit_size)
{
   const unsigned offset = descriptor * sizeof(struct cpu_image_descriptor) + field;

   return nir_load_ubo(b, 1, bit_size, nir_imm_int(b, CPU_IMAGE_UBO), nir_imm_int(b, offset),
                       .access = ACCESS_CAN_REORDER | ACCESS_NON_WRITEABLE | ACCESS_CAN_SPECULATE,
                       .align_mul = bit_size / 8, .range_base = offset, .range = bit_size / 8);
}

void
texel_view_init(nir_builder *b, struct texel_view *view, unsigned descriptor, uint16_t key,
                enum glsl_sampler_dim dim, bool is_array)
{
   *view = (struct texel_view){
      .format = util_format_description(key & ~CPU_VIEW_KEY_LARGE),
      .large = key & CPU_VIEW_KEY_LARGE,
      .num_coords = glsl_get_sampler_dim_coordinate_components(dim),
      .axis = {0, 1, 2},
      .is_array = is_array,
   };
   if (is_array)
      view->axis[view->num_coords++] = 2;

   /* At the top of the kernel, the loads are outside its loops and shared by all its accesses. */
   nir_builder top = nir_builder_at(nir_before_impl(b->impl));

   view->base = load_descriptor(&top, descriptor, offsetof(struct cpu_image_descriptor, base), 64);
   view->row_stride =
      load_descriptor(&top, descriptor, offsetof(struct cpu_image_descriptor, row_stride), 32);
   view->layer_stride =
      load_descriptor(&top, descriptor, offsetof(struct cpu_image_descriptor, layer_stride), 64);
   for (unsigned i = 0; i < 3; i++) {
      view->size[i] = load_descriptor(
         &top, descriptor, offsetof(struct cpu_image_descriptor, size) + i * sizeof(uint32_t), 32);
   }
}

static nir_def *
texel_address(nir_builder *b, const struct texel_view *view, nir_def *const position[3])
{
   const unsigned bits = view->large ? 64 : 32;
   nir_def *const strides[3] = {NULL, view->row_stride, view->layer_stride};
   nir_def *offset = nir_imul_imm(b, nir_u2uN(b, position[0], bits), view->format->block.bits / 8);

   for (unsigned i = 1; i < 3; i++) {
      if (position[i]) {
         offset = nir_iadd(
            b, offset, nir_imul(b, nir_u2uN(b, position[i], bits), nir_u2uN(b, strides[i], bits)));
      }
   }
   return nir_iadd(b, view->base, nir_i2i64(b, offset));
}

nir_def *
texel_load(nir_builder *b, const struct texel_view *view, nir_def *const position[3],
           enum gl_access_qualifier access)
{
   const unsigned bits = view->format->block.bits, word = MIN2(bits, 32);

   return nir_u2u32(b, nir_build_load_global(b, bits / word, word, texel_address(b, view, position),
                                             .access = access, .align_mul = word / 8));
}

void
texel_store(nir_builder *b, const struct texel_view *view, nir_def *const position[3],
            nir_def *color)
{
   const enum pipe_format format = view->format->format;
   const unsigned word = MIN2(view->format->block.bits, 32);

   /* Of the components that share a channel, the first is the one stored. */
   if (util_format_is_luminance(format) || util_format_is_intensity(format))
      color = nir_replicate(b, nir_channel(b, color, 0), 4);

   nir_def *words = nir_u2uN(b, nir_format_pack_rgba(b, format, color), word);
   nir_build_store_global(b, words, texel_address(b, view, position), .align_mul = word / 8);
}

/* Mesa's conversion needs fpow. Here x^2.4 is x^2 times a polynomial in sqrt(x), which is right to
 * 1 part in 10,000.
 */
static nir_def *
srgb_to_linear(nir_builder *b, nir_def *encoded)
{
   static const float coefficients[] = {
      -0.0548037597f, 0.293697086f, -0.681634991f, 0.914867037f,
      -0.849856958f,  1.34198863f,  0.035742957f,
   };

   nir_def *x = nir_ffma_imm12(b, encoded, 1 / 1.055, 0.055 / 1.055);
   nir_def *root = nir_fsqrt(b, x);
   nir_def *sum = nir_imm_float(b, coefficients[0]);
   for (unsigned i = 1; i < ARRAY_SIZE(coefficients); i++)
      sum = nir_ffma_imm2(b, sum, root, coefficients[i]);

   nir_def *curve = nir_fmul(b, nir_fmul(b, x, x), sum);
   curve = nir_bcsel(b, nir_fge_imm(b, encoded, 1), nir_imm_float(b, 1), curve);
   return nir_bcsel(b, nir_fle_imm(b, encoded, 0.04045), nir_fmul_imm(b, encoded, 1 / 12.92),
                    curve);
}

/* The stored value that stands for 1.0 in a normalised channel. */
static float
channel_unit(const struct util_format_channel_description *channel)
{
   return (float)BITFIELD_MASK(channel->size - (channel->type == UTIL_FORMAT_TYPE_SIGNED));
}

static bool
channel_is_srgb(const struct util_format_description *format, unsigned i)
{
   return format->colorspace == UTIL_FORMAT_COLORSPACE_SRGB && format->swizzle[3] != i;
}

static nir_def *
decode_channel(nir_builder *b, const struct util_format_description *format, unsigned i,
               nir_def *words)
{
   const struct util_format_channel_description *channel = &format->channel[i];
   const unsigned size = channel->size, shift = channel->shift % 32;
   nir_def *word = nir_channel(b, words, channel->shift / 32);

   if (channel->type == UTIL_FORMAT_TYPE_FLOAT)
      return size == 32 ? word : nir_f2f32(b, nir_u2u16(b, nir_ushr_imm(b, word, shift)));

   const bool is_signed = channel->type == UTIL_FORMAT_TYPE_SIGNED;
   nir_def *value = is_signed ? nir_ishr_imm(b, nir_ishl_imm(b, word, 32 - size - shift), 32 - size)
                              : nir_iand_imm(b, nir_ushr_imm(b, word, shift), BITFIELD_MASK(size));
   if (!channel->normalized)
      return value;

   value = nir_i2f32(b, value);
   if (channel_is_srgb(format, i))
      return srgb_to_linear(b, nir_fmul_imm(b, value, 1 / channel_unit(channel)));
   return is_signed ? nir_fmax(b, value, nir_imm_float(b, -channel_unit(channel))) : value;
}

nir_def *
texel_channels(nir_builder *b, const struct texel_view *view, nir_def *words)
{
   nir_def *channels[4];

   for (unsigned i = 0; i < view->format->nr_channels; i++)
      channels[i] = decode_channel(b, view->format, i, words);
   return nir_vec(b, channels, view->format->nr_channels);
}

nir_def *
texel_color(nir_builder *b, const struct texel_view *view, nir_def *channels)
{
   const struct util_format_description *format = view->format;
   nir_def *rgba[4];

   for (unsigned c = 0; c < 4; c++) {
      const unsigned i = format->swizzle[c];

      if (i > PIPE_SWIZZLE_W) {
         const bool one = i == PIPE_SWIZZLE_1;
         rgba[c] = util_format_is_pure_integer(format->format) ? nir_imm_int(b, one)
                                                               : nir_imm_float(b, one);
         continue;
      }

      /* For every width in use, the unit times its rounded reciprocal is exactly 1. */
      rgba[c] = nir_channel(b, channels, i);
      if (format->channel[i].normalized && !channel_is_srgb(format, i))
         rgba[c] = nir_fmul_imm(b, rgba[c], 1 / channel_unit(&format->channel[i]));
   }
   return nir_vec(b, rgba, 4);
}
