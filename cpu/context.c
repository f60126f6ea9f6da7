/* SPDX-License-Identifier: MIT */

#include "util/os_time.h"
#include "util/u_memory.h"

#include "context.h"
#include "cpu_public.h"
#include "host.h"

void
cpu_context_wait(struct cpu_context *context)
{
   if (!cpu_context_is_idle(context))
      cpu_job_wait(context->last_job, OS_TIMEOUT_INFINITE);
}

void
cpu_context_submit(struct cpu_context *context, struct cpu_job *job)
{
   cpu_stream_submit(context->stream, job);
   cpu_job_reference(&context->last_job, NULL);
   context->last_job = job;
}

void
cpu_context_run(struct cpu_context *context, struct cpu_job *job, size_t size)
{
   if (!job->brief || !cpu_context_is_idle(context)) {
      struct cpu_job *copy = malloc(size);
      if (copy) {
         cpu_context_submit(context, memcpy(copy, job, size));
         return;
      }
      cpu_context_wait(context);
   }

   job->run(job, 0, 0, job->num_items);
   if (job->finish)
      job->finish(job);
}

struct callback_job {
   struct cpu_job base;
   void (*function)(void *);
   void *data;
};

static void
run_callback(struct cpu_job *base, unsigned seat, uint64_t begin, uint64_t end)
{
   struct callback_job *job = (struct callback_job *)base;
   job->function(job->data);
}

/* Without `asap` the function may be slow, and is left to the pool. */
static void
callback(struct pipe_context *pipe, void (*function)(void *), void *data, bool asap)
{
   struct cpu_context *context = cpu_context(pipe);
   if (asap && cpu_context_is_idle(context)) {
      function(data);
      return;
   }

   struct callback_job job = {{.run = run_callback, .num_items = 1, .grain = 1}, function, data};
   cpu_context_run(context, &job.base, sizeof(job));
}

static void
flush(struct pipe_context *pipe, struct pipe_fence_handle **fence, unsigned flags)
{
   struct cpu_context *context = cpu_context(pipe);
   if (fence) {
      cpu_job_reference((struct cpu_job **)fence,
                        cpu_context_is_idle(context) ? NULL : context->last_job);
   }
}

static void
memory_barrier(struct pipe_context *pipe, unsigned flags)
{
   /* Jobs never overlap, and memory is coherent. */
}

static enum pipe_reset_status
get_device_reset_status(struct pipe_context *pipe)
{
   return cpu_stream_is_lost(cpu_context(pipe)->stream) ? PIPE_UNKNOWN_CONTEXT_RESET
                                                        : PIPE_NO_RESET;
}

static void
set_debug_callback(struct pipe_context *pipe, const struct util_debug_callback *debug)
{
   pipe->debug = debug ? *debug : (struct util_debug_callback){0};
}

static void
destroy(struct pipe_context *pipe)
{
   struct cpu_context *context = cpu_context(pipe);
   cpu_context_wait(context);
   cpu_job_reference(&context->last_job, NULL);
   cpu_context_unbind_all(context);
   cpu_arena_release(context->arena);
   align_free(context->arguments);
   cpu_stream_destroy(context->stream);
   free(context);
}

struct pipe_context *
cpu_context_create_partial(struct pipe_screen *screen, unsigned first_unit, unsigned num_units)
{
   struct cpu_context *context = calloc(1, sizeof(*context));
   if (!context)
      return NULL;

   struct pipe_context *pipe = &context->base;
   pipe->screen = screen;
   pipe->destroy = destroy;
   pipe->callback = callback;
   pipe->flush = flush;
   pipe->launch_grid = cpu_launch_grid;
   pipe->memory_barrier = memory_barrier;
   pipe->get_device_reset_status = get_device_reset_status;
   pipe->set_debug_callback = set_debug_callback;
   cpu_context_init_binding_functions(pipe);
   cpu_context_init_query_functions(pipe);
   cpu_context_init_shader_functions(pipe);
   cpu_context_init_transfer_functions(pipe);

   context->num_seats = num_units;
   context->reach.largest_object = UINT64_MAX;
   context->stream = cpu_stream_create(num_units);
   context->arguments = align_malloc(CPU_MAX_ARGUMENTS_SIZE, SIMD_ALIGNMENT);
   if (!context->stream || !context->arguments) {
      destroy(pipe);
      return NULL;
   }
   return pipe;
}

struct pipe_context *
cpu_context_create(struct pipe_screen *screen, void *priv, unsigned flags)
{
   struct pipe_context *pipe = cpu_context_create_partial(screen, 0, cpu_host_get()->num_units);
   if (pipe)
      pipe->priv = priv;
   return pipe;
}

void
cpu_context_limit_reach(struct pipe_context *pipe, struct launch_reach reach)
{
   cpu_context(pipe)->reach = reach;
}
