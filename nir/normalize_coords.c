/* SPDX-License-Identifier: MIT */

/* Vulkan has no unnormalised coordinates for 3D images and arrays. A sampler that a kernel uses on
 * one is bound as normalised whatever its mode, and the kernel scales its coordinates to match.
 */

#include "compiler/nir/nir_builtin_builder.h"

#include "nir/passes.h"

static uint32_t
sampler_bit(const nir_tex_instr *tex)
{
   const int deref = nir_tex_instr_src_index(tex, nir_tex_src_sampler_deref);

   if (deref < 0)
      return BITFIELD_BIT(tex->sampler_index);
   return BITFIELD_BIT(
      nir_deref_instr_get_variable(nir_src_as_deref(tex->src[deref].src))->data.binding);
}

static nir_tex_instr *
as_sample(nir_instr *instr)
{
   nir_tex_instr *tex = instr->type == nir_instr_type_tex ? nir_instr_as_tex(instr) : NULL;

   return tex && nir_tex_instr_need_sampler(tex) ? tex : NULL;
}

static bool
find_sampler(nir_builder *b, nir_instr *instr, void *samplers)
{
   const nir_tex_instr *tex = as_sample(instr);

   if (tex && (tex->is_array || tex->sampler_dim == GLSL_SAMPLER_DIM_3D))
      *(uint32_t *)samplers |= sampler_bit(tex);
   return false;
}

static bool
scale_coords(nir_builder *b, nir_instr *instr, void *samplers)
{
   nir_tex_instr *tex = as_sample(instr);
   if (!tex || !(*(uint32_t *)samplers & sampler_bit(tex)))
      return false;

   nir_src *src = &tex->src[nir_tex_instr_src_index(tex, nir_tex_src_coord)].src;
   nir_def *size = nir_i2f32(b, nir_get_texture_size(b, tex));
   nir_def *scales =
      nir_test_mask(b, kernel_load_hidden(b, unnormalized_samplers, 1), sampler_bit(tex));
   nir_def *filters = nir_test_mask(b, kernel_load_hidden(b, linear_samplers, 1), sampler_bit(tex));
   nir_def *coords = src->ssa;

   for (unsigned i = 0; i < tex->coord_components - tex->is_array; i++) {
      nir_def *coord = nir_channel(b, coords, i);

      /* From a texel's centre, no rounding can reach its neighbour. */
      nir_def *texels = nir_bcsel(b, filters, coord, nir_fadd_imm(b, nir_ffloor(b, coord), 0.5));
      nir_def *scaled = nir_fdiv(b, texels, nir_channel(b, size, i));
      coords = nir_vector_insert_imm(b, coords, nir_bcsel(b, scales, scaled, coord), i);
   }
   nir_src_rewrite(src, coords);
   return true;
}

bool
kernel_normalize_coords(nir_shader *nir, uint32_t *samplers)
{
   nir_shader_instructions_pass(nir, find_sampler, nir_metadata_all, samplers);
   return nir_shader_instructions_pass(nir, scale_coords, nir_metadata_control_flow, samplers);
}
