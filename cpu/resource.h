/* SPDX-License-Identifier: MIT */

#ifndef CPU_RESOURCE_H
#define CPU_RESOURCE_H

#include "pipe/p_state.h"

#include "image.h"

struct cpu_resource {
   struct pipe_resource base;
   struct cpu_image_memory memory;
   /* What we allocated for it, or 0 for the user's memory. */
   size_t own_size;
};

static inline struct cpu_resource *
cpu_resource(struct pipe_resource *resource)
{
   return (struct cpu_resource *)resource;
}

/* The address of the box's first texel or byte. */
uint8_t *cpu_resource_address(struct pipe_resource *resource, const struct pipe_box *box);

/* Bytes per unit of a box's x. */
unsigned cpu_resource_texel_size(const struct pipe_resource *resource);

void cpu_screen_init_resource_functions(struct pipe_screen *screen);

#endif
