/* SPDX-License-Identifier: MIT */

#ifndef CPU_CONTEXT_H
#define CPU_CONTEXT_H

#include "pipe/p_context.h"
#include "pipe/p_state.h"
#include "util/launch_reach.h"
#include "util/u_debug.h"
#include "util/u_dynarray.h"

#include "image.h"
#include "pool.h"

#define CPU_MAX_ARGUMENTS_SIZE 65536

/* Work that is expected to take less than this is not worth a second thread. */
#define CPU_BRIEF_NS 10000

/* The least work that is worth handing to a thread at once. */
#define CPU_GRAIN_NS 2000

struct cpu_context {
   struct pipe_context base;

   struct cpu_stream *stream;
   unsigned num_seats;
   /* The newest job, until it is seen to be done. */
   struct cpu_job *last_job;

   struct cpu_shader *shader;
   struct cpu_arena *arena;
   struct launch_reach reach;

   /* A copy of constant buffer 0, with room for CPU_MAX_ARGUMENTS_SIZE. */
   void *arguments;
   unsigned arguments_size;

   /* Of struct pipe_resource *, with references. */
   struct util_dynarray globals;
   /* There was no memory for a binding, so the next launch must fail. */
   bool globals_incomplete;

   struct pipe_sampler_view *textures[CPU_MAX_TEXTURES];
   struct pipe_image_view images[CPU_MAX_IMAGES];
   uint8_t samplers[CPU_MAX_SAMPLERS];
};

static inline struct cpu_context *
cpu_context(struct pipe_context *pipe)
{
   return (struct cpu_context *)pipe;
}

static inline bool
cpu_context_is_idle(struct cpu_context *context)
{
   if (context->last_job && cpu_job_is_done(context->last_job))
      cpu_job_reference(&context->last_job, NULL);
   return !context->last_job;
}

void cpu_context_wait(struct cpu_context *context);

/* Takes over a job from malloc(). */
void cpu_context_submit(struct cpu_context *context, struct cpu_job *job);

/* Runs a job of `size` bytes in order: at once if it is brief and the context is idle, otherwise
 * from a copy. It cannot fail, since without memory for the copy it waits.
 */
void cpu_context_run(struct cpu_context *context, struct cpu_job *job, size_t size);

struct pipe_context *cpu_context_create(struct pipe_screen *screen, void *priv, unsigned flags);

void cpu_context_init_binding_functions(struct pipe_context *pipe);
void cpu_context_init_query_functions(struct pipe_context *pipe);
void cpu_context_init_shader_functions(struct pipe_context *pipe);
void cpu_context_init_transfer_functions(struct pipe_context *pipe);

void cpu_context_unbind_all(struct cpu_context *context);

void cpu_launch_grid(struct pipe_context *pipe, const struct pipe_grid_info *info);
void cpu_arena_release(struct cpu_arena *arena);

#endif
