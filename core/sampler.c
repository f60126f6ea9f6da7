/* SPDX-License-Identifier: MIT */

#include "core/sampler.h"

#include <stdlib.h>

#include "pipe/p_state.h"

static void
sampler_destroy(struct object *object)
{
   free(object);
}

struct sampler *
sampler_create(struct context *context, struct sampler_modes modes)
{
   struct sampler *sampler = calloc(1, sizeof(*sampler));
   if (!sampler)
      return NULL;

   object_init(&sampler->base, OBJECT_SAMPLER, context, sampler_destroy);
   sampler->modes = modes;
   return sampler;
}

static enum pipe_tex_wrap
wrap_mode(cl_addressing_mode addressing)
{
   switch (addressing) {
   case CL_ADDRESS_CLAMP:
      return PIPE_TEX_WRAP_CLAMP_TO_BORDER;
   case CL_ADDRESS_REPEAT:
      return PIPE_TEX_WRAP_REPEAT;
   case CL_ADDRESS_MIRRORED_REPEAT:
      return PIPE_TEX_WRAP_MIRROR_REPEAT;
   default:
      return PIPE_TEX_WRAP_CLAMP_TO_EDGE;
   }
}

void
sampler_modes_to_pipe(struct sampler_modes modes, struct pipe_sampler_state *state)
{
   const enum pipe_tex_filter filter =
      modes.filter == CL_FILTER_LINEAR ? PIPE_TEX_FILTER_LINEAR : PIPE_TEX_FILTER_NEAREST;
   enum pipe_tex_wrap wrap = wrap_mode(modes.addressing);

   /* OpenCL leaves repeating undefined for unnormalised coordinates, and Gallium forbids it. */
   if (!modes.normalized && wrap != PIPE_TEX_WRAP_CLAMP_TO_BORDER)
      wrap = PIPE_TEX_WRAP_CLAMP_TO_EDGE;

   memset(state, 0, sizeof(*state));
   state->wrap_s = state->wrap_t = state->wrap_r = wrap;
   state->min_img_filter = state->mag_img_filter = filter;
   state->min_mip_filter = PIPE_TEX_MIPFILTER_NONE;
   state->unnormalized_coords = !modes.normalized;
}
