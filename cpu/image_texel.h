/* SPDX-License-Identifier: MIT */

/* Builds the NIR that finds, decodes and encodes single texels. */

#ifndef CPU_IMAGE_TEXEL_H
#define CPU_IMAGE_TEXEL_H

#include "nir_builder.h"
#include "util/format/u_format.h"

/* An image, as one instruction sees it. A texel's position is three scalars, of which those that
 * the image lacks are NULL.
 */
struct texel_view {
   const struct util_format_description *format;
   bool large;

   /* The position's axis for each of the instruction's coordinates. */
   unsigned num_coords, axis[3];
   bool is_array;

   nir_def *base, *row_stride, *layer_stride, *size[3];
};

void texel_view_init(nir_builder *b, struct texel_view *view, unsigned descriptor, uint16_t key,
                     enum glsl_sampler_dim dim, bool is_array);

/* A texel's bits, in 32-bit words. */
nir_def *texel_load(nir_builder *b, const struct texel_view *view, nir_def *const position[3],
                    enum gl_access_qualifier access);
void texel_store(nir_builder *b, const struct texel_view *view, nir_def *const position[3],
                 nir_def *color);

/* Decoding has two steps, with any filtering between them. The first gives the format's channels,
 * as integers or as floats that are not yet scaled; the second gives RGBA.
 */
nir_def *texel_channels(nir_builder *b, const struct texel_view *view, nir_def *words);
nir_def *texel_color(nir_builder *b, const struct texel_view *view, nir_def *channels);

#endif
