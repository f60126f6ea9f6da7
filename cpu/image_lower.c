/* SPDX-License-Identifier: MIT */

/* Lowers image accesses to the formulas of the OpenCL specification's "Image Addressing and
 * Filtering". No coordinate, not even a NaN, reaches outside the image's memory.
 */

#include "pipe/p_defines.h"

#include "cpu/image.h"
#include "cpu/image_texel.h"
#include "util/compat.h"

#define TEXTURE_ACCESS (ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER)

static nir_def *
clamp_index(nir_builder *b, nir_def *index, nir_def *size)
{
   return nir_imin(b, nir_imax(b, index, nir_imm_int(b, 0)), nir_iadd_imm(b, size, -1));
}

static bool
is_layer(const struct texel_view *view, unsigned coord)
{
   return view->is_array && coord == view->num_coords - 1;
}

/* Takes an instruction's integer coordinates. */
static void
to_position(nir_builder *b, const struct texel_view *view, nir_def *coords, nir_def *position[3])
{
   position[0] = position[1] = position[2] = NULL;
   for (unsigned i = 0; i < view->num_coords; i++)
      position[view->axis[i]] = nir_i2i32(b, nir_channel(b, coords, i));
}

static nir_def *
is_inside(nir_builder *b, const struct texel_view *view, nir_def *const position[3])
{
   nir_def *inside = nir_imm_true(b);

   for (unsigned i = 0; i < 3; i++) {
      if (position[i])
         inside = nir_iand(b, inside, nir_ult(b, position[i], view->size[i]));
   }
   return inside;
}

/* Integer coordinates often step along a row from one work-item to the next. Clamping would hide
 * that, and turn a vector load into a gather, so a branch deals with those that are outside.
 */
static nir_def *
fetch(nir_builder *b, const struct texel_view *view, nir_def *coords, bool has_border,
      enum gl_access_qualifier access)
{
   nir_def *position[3];

   to_position(b, view, coords, position);
   for (unsigned i = 1; i < 3; i++) {
      if (position[i] && (!has_border || (view->is_array && i == 2)))
         position[i] = clamp_index(b, position[i], view->size[i]);
   }

   nir_push_if(b,
               has_border ? is_inside(b, view, position) : nir_ult(b, position[0], view->size[0]));
   nir_def *inside = texel_load(b, view, position, access & ~ACCESS_CAN_REORDER);
   nir_push_else(b, NULL);
   position[0] = clamp_index(b, position[0], view->size[0]);
   nir_def *outside = has_border ? nir_imm_zero(b, inside->num_components, 32)
                                 : texel_load(b, view, position, access);
   nir_pop_if(b, NULL);

   return texel_color(b, view, texel_channels(b, view, nir_if_phi(b, inside, outside)));
}

/* The one or two texels that a coordinate selects along an axis. */
struct taps {
   nir_def *index[2];
   nir_def *inside[2]; /* NULL without a border */
   nir_def *weight;    /* of the second; NULL if there is one */
};

/* Gives the coordinate in texels. */
static nir_def *
unnormalize(nir_builder *b, nir_def *coord, nir_def *extent, uint8_t sampler)
{
   if (sampler & CPU_SAMPLER_KEY_UNNORMALIZED)
      return coord;

   const enum pipe_tex_wrap wrap = sampler & CPU_SAMPLER_KEY_WRAP_MASK;
   if (wrap == PIPE_TEX_WRAP_REPEAT) {
      coord = nir_fsub(b, coord, nir_ffloor(b, coord));
   } else if (wrap == PIPE_TEX_WRAP_MIRROR_REPEAT) {
      nir_def *even = nir_fmul_imm(b, nir_fround_even(b, nir_fmul_imm(b, coord, 0.5)), 2);
      coord = nir_fabs(b, nir_fsub(b, coord, even));
   }
   return nir_fmul(b, coord, extent);
}

/* Converts a whole number, of which all that matters outside the image is the side. */
static nir_def *
to_index(nir_builder *b, nir_def *whole, nir_def *extent)
{
   return nir_f2i32(b, nir_fmin(b, nir_fmax(b, whole, nir_imm_float(b, -2)), extent));
}

static struct taps
select_taps(nir_builder *b, nir_def *coord, nir_def *size, uint8_t sampler)
{
   const enum pipe_tex_wrap wrap = sampler & CPU_SAMPLER_KEY_WRAP_MASK;
   const bool linear = sampler & CPU_SAMPLER_KEY_LINEAR;
   nir_def *extent = nir_i2f32(b, size);
   struct taps taps = {0};

   coord = unnormalize(b, coord, extent, sampler);
   if (linear)
      coord = nir_fadd_imm(b, coord, -0.5);

   nir_def *whole = nir_ffloor(b, coord);
   nir_def *first = to_index(b, whole, extent);
   if (linear)
      taps.weight = nir_fsub(b, coord, whole);

   for (unsigned i = 0; i < (linear ? 2 : 1); i++) {
      nir_def *index = nir_iadd_imm(b, first, i);

      if (wrap == PIPE_TEX_WRAP_REPEAT) {
         index = nir_bcsel(b, nir_ilt_imm(b, index, 0), nir_iadd_imm(b, size, -1),
                           nir_bcsel(b, nir_ilt(b, index, size), index, nir_imm_int(b, 0)));
      } else {
         if (wrap == PIPE_TEX_WRAP_CLAMP_TO_BORDER)
            taps.inside[i] = nir_ult(b, index, size);
         index = clamp_index(b, index, size);
      }
      taps.index[i] = index;
   }
   return taps;
}

static struct taps
select_layer(nir_builder *b, nir_def *coord, nir_def *size)
{
   nir_def *index = to_index(b, nir_fround_even(b, coord), nir_i2f32(b, size));
   return (struct taps){.index[0] = clamp_index(b, index, size)};
}

/* Bit i of `corner` chooses between the taps of coordinate i. */
static nir_def *
load_corner(nir_builder *b, const struct texel_view *view, const struct taps *taps, unsigned corner)
{
   nir_def *position[3] = {NULL}, *inside = nir_imm_true(b);

   for (unsigned i = 0; i < view->num_coords; i++) {
      const unsigned tap = (corner >> i) & 1;

      position[view->axis[i]] = taps[i].index[tap];
      if (taps[i].inside[tap])
         inside = nir_iand(b, inside, taps[i].inside[tap]);
   }

   /* All-zero bits decode to the border colour of every format. */
   nir_def *words = texel_load(b, view, position, TEXTURE_ACCESS);
   return texel_channels(b, view, nir_bcsel(b, inside, words, nir_imm_int(b, 0)));
}

static nir_def *
interpolate(nir_builder *b, const struct texel_view *view, nir_def *x, nir_def *y, nir_def *weight)
{
   /* The short form overflows for large floats of opposite sign, and makes NaN of infinities. */
   if (util_format_is_float(view->format->format))
      return nir_ffma(b, y, weight, nir_fmul(b, x, nir_fsub_imm(b, 1, weight)));
   return nir_ffma(b, nir_fsub(b, y, x), weight, x);
}

static nir_def *
sample(nir_builder *b, const struct texel_view *view, nir_def *coords, uint8_t sampler)
{
   struct taps taps[3];
   nir_def *corners[8];
   unsigned filtered = 0;

   /* Which texel is chosen depends on each rounding here. */
   compat_builder_set_exact(b, true);
   for (unsigned i = 0; i < view->num_coords; i++) {
      nir_def *coord = nir_f2f32(b, nir_channel(b, coords, i));
      nir_def *size = view->size[view->axis[i]];

      taps[i] =
         is_layer(view, i) ? select_layer(b, coord, size) : select_taps(b, coord, size, sampler);
      filtered += taps[i].weight != NULL;
   }
   compat_builder_set_exact(b, false);

   for (unsigned corner = 0; corner < 1u << filtered; corner++)
      corners[corner] = load_corner(b, view, taps, corner);

   for (unsigned i = filtered; i--;) {
      for (unsigned corner = 0; corner < 1u << i; corner++) {
         corners[corner] =
            interpolate(b, view, corners[corner], corners[corner + (1u << i)], taps[i].weight);
      }
   }
   return texel_color(b, view, corners[0]);
}

/* SPIR-V's integer coordinates reach us converted to floats. Returns NULL for any others. */
static nir_def *
integer_coords(nir_builder *b, const struct texel_view *view, nir_def *coords)
{
   nir_scalar integers[3];

   for (unsigned i = 0; i < view->num_coords; i++) {
      const nir_scalar coord = nir_scalar_resolved(coords, i);

      if (nir_scalar_is_const(coord)) {
         const double value = nir_scalar_as_float(coord);
         if (fabs(value) > 1 << 24 || value != floor(value))
            return NULL;
         integers[i] = nir_get_scalar(nir_imm_int(b, (int)value), 0);
      } else if (nir_scalar_is_alu(coord) && nir_scalar_alu_op(coord) == nir_op_i2f32 &&
                 nir_scalar_chase_alu_src(coord, 0).def->bit_size == 32) {
         integers[i] = nir_scalar_chase_alu_src(coord, 0);
      } else {
         return NULL;
      }
   }
   return nir_vec_scalars(b, integers, view->num_coords);
}

static nir_def *
sample_or_fetch(nir_builder *b, const struct texel_view *view, nir_def *coords, uint8_t sampler)
{
   if (util_format_is_pure_integer(view->format->format))
      sampler &= ~CPU_SAMPLER_KEY_LINEAR;

   const bool picks_by_index =
      (sampler & ~CPU_SAMPLER_KEY_WRAP_MASK) == CPU_SAMPLER_KEY_UNNORMALIZED;
   nir_def *integers = picks_by_index ? integer_coords(b, view, coords) : NULL;
   if (!integers)
      return sample(b, view, coords, sampler);

   return fetch(b, view, integers,
                (sampler & CPU_SAMPLER_KEY_WRAP_MASK) == PIPE_TEX_WRAP_CLAMP_TO_BORDER,
                TEXTURE_ACCESS);
}

static nir_def *
query_size(nir_builder *b, const struct texel_view *view)
{
   nir_def *sizes[3];

   for (unsigned i = 0; i < view->num_coords; i++)
      sizes[i] = view->size[view->axis[i]];
   return nir_vec(b, sizes, view->num_coords);
}

static void
replace_result(nir_builder *b, nir_def *old, nir_def *result, nir_alu_type type)
{
   const nir_alu_type base = nir_alu_type_get_base_type(type);

   result = nir_resize_vector(b, result, old->num_components);
   nir_def_replace(old, nir_convert_to_bit_size(b, result, base, old->bit_size));
}

static void
lower_tex(nir_builder *b, nir_tex_instr *tex, const struct cpu_image_key *key)
{
   const uint16_t view_key = key->textures[tex->texture_index];
   const int coord = nir_tex_instr_src_index(tex, nir_tex_src_coord);
   struct texel_view view;
   nir_def *result;

   texel_view_init(b, &view, tex->texture_index, view_key, tex->sampler_dim, tex->is_array);

   if (tex->op == nir_texop_txs)
      result = query_size(b, &view);
   else if (coord < 0) /* the number of levels or samples */
      result = nir_imm_int(b, 1);
   else if (view_key == PIPE_FORMAT_NONE)
      result = nir_imm_zero(b, 4, 32);
   else if (tex->op == nir_texop_txf)
      result = fetch(b, &view, tex->src[coord].src.ssa, true, TEXTURE_ACCESS);
   else
      result =
         sample_or_fetch(b, &view, tex->src[coord].src.ssa, key->samplers[tex->sampler_index]);

   replace_result(b, &tex->def, result, tex->dest_type);
}

static void
lower_store(nir_builder *b, const struct texel_view *view, nir_intrinsic_instr *store)
{
   const nir_alu_type type = nir_alu_type_get_base_type(nir_intrinsic_src_type(store));
   nir_def *color = nir_convert_to_bit_size(b, nir_pad_vec4(b, store->src[3].ssa), type, 32);
   nir_def *position[3];

   to_position(b, view, store->src[1].ssa, position);
   nir_push_if(b, is_inside(b, view, position));
   compat_builder_set_exact(b, true);
   texel_store(b, view, position, color);
   compat_builder_set_exact(b, false);
   nir_pop_if(b, NULL);
}

static void
lower_image(nir_builder *b, nir_intrinsic_instr *intrin, const struct cpu_image_key *key)
{
   const unsigned index = nir_src_as_uint(intrin->src[0]);
   const bool is_bound = key->images[index] != PIPE_FORMAT_NONE;
   struct texel_view view;

   texel_view_init(b, &view, b->shader->info.num_textures + index, key->images[index],
                   nir_intrinsic_image_dim(intrin), nir_intrinsic_image_array(intrin));

   if (intrin->intrinsic == nir_intrinsic_image_size) {
      replace_result(b, &intrin->def, query_size(b, &view), nir_type_uint);
   } else if (intrin->intrinsic == nir_intrinsic_image_load) {
      nir_def *color =
         is_bound ? fetch(b, &view, intrin->src[1].ssa, true, 0) : nir_imm_zero(b, 4, 32);
      replace_result(b, &intrin->def, color, nir_intrinsic_dest_type(intrin));
   } else {
      if (is_bound)
         lower_store(b, &view, intrin);
      nir_instr_remove(&intrin->instr);
   }
}

static bool
lower_instr(nir_builder *b, nir_instr *instr, void *key)
{
   b->cursor = nir_before_instr(instr);

   if (instr->type == nir_instr_type_tex) {
      lower_tex(b, nir_instr_as_tex(instr), key);
      return true;
   }
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   nir_intrinsic_instr *intrin = nir_instr_as_intrinsic(instr);
   if (intrin->intrinsic != nir_intrinsic_image_load &&
       intrin->intrinsic != nir_intrinsic_image_store &&
       intrin->intrinsic != nir_intrinsic_image_size)
      return false;

   /* The backend refuses an image that is chosen at run time. */
   if (!nir_src_is_const(intrin->src[0]))
      return false;

   lower_image(b, intrin, key);
   return true;
}

bool
cpu_nir_lower_images(nir_shader *nir, const struct cpu_image_key *key)
{
   return nir_shader_instructions_pass(nir, lower_instr, nir_metadata_none, (void *)key);
}
