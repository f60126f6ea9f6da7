/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_SAMPLER_H
#define TREFOIL_CORE_SAMPLER_H

#include "core/object.h"

struct pipe_sampler_state;

struct sampler_modes {
   cl_bool normalized;
   cl_addressing_mode addressing;
   cl_filter_mode filter;
};

struct sampler {
   struct object base;
   struct sampler_modes modes;

   /* As the application gave them, with the final zero. */
   cl_sampler_properties properties[7];
   unsigned num_properties;
};

OBJECT_DEFINE_CASTS(sampler, cl_sampler, OBJECT_SAMPLER)

/* Returns NULL when out of memory. */
struct sampler *sampler_create(struct context *context, struct sampler_modes modes);

/* There are few enough modes to keep a pipe context's sampler states in an array. */
#define SAMPLER_NUM_MODES 20

static inline unsigned
sampler_modes_index(struct sampler_modes modes)
{
   return (modes.addressing - CL_ADDRESS_NONE) * 4 + (modes.filter == CL_FILTER_LINEAR) * 2 +
          !!modes.normalized;
}

void sampler_modes_to_pipe(struct sampler_modes modes, struct pipe_sampler_state *state);

#endif
