/* SPDX-License-Identifier: MIT */

/* Turns a grid into a job. Its items are tiles: the fewest groups in x that fill whole gangs. */

#include <inttypes.h>

#include "util/host_memory.h"
#include "util/os_time.h"
#include "util/u_inlines.h"
#include "util/u_math.h"

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#include "context.h"
#include "resource.h"
#include "shader.h"
#include "util/float_state.h"

#define MAX_VIEWS (CPU_MAX_TEXTURES + CPU_MAX_IMAGES)

/* Keeps one seat's memory clear of the next one's prefetches, and of its kernel's small overruns. */
#define SEAT_PADDING 4096

/* A side's turn is long beside the clock's cost, and short beside the launch. */
#define RACE_PIECE_GRAINS 16
#define RACE_MIN_PIECES   16

/* Each seat's shared memory and workspace. Made before the launch, which can then not fail. */
struct cpu_arena {
   struct pipe_reference reference;
   uint8_t *data;
   size_t seat_size, size;
};

struct launch_job {
   struct cpu_job base;
   struct simd_launch launch;
   struct cpu_variant *variant;
   /* The variant and its rival, if the launch is part of their race; else the leader twice. */
   const struct cpu_variant *runners[2];
   unsigned race_launch;
   struct cpu_arena *arena;
   size_t shared_size;
   uint32_t tile_groups, tiles_per_row, longest_run;
   double num_work_items;
   /* Stands for all that decides how often its loops run, or is 0. */
   uint64_t signature;

   /* Of a job that is queued. The constant buffers follow it. */
   struct cpu_shader *shader;
   unsigned num_resources;
   struct pipe_resource *resources[];
};

struct bound_images {
   struct cpu_image_key key;
   struct cpu_image_descriptor descriptors[MAX_VIEWS];
   struct pipe_resource *resources[MAX_VIEWS];
};

void
cpu_arena_release(struct cpu_arena *arena)
{
   if (arena && pipe_reference(&arena->reference, NULL)) {
      host_memory_free(arena->data, arena->size);
      free(arena);
   }
}

static bool
reserve_arena(struct cpu_context *context, uint64_t needed)
{
   if (likely(context->arena && context->arena->seat_size >= needed + SEAT_PADDING))
      return true;

   struct cpu_arena *arena = malloc(sizeof(*arena));
   if (!arena)
      return false;

   arena->seat_size = align64(needed, SEAT_PADDING) + SEAT_PADDING;
   arena->size = arena->seat_size * context->num_seats;
   arena->data = host_memory_alloc(arena->size, SIMD_ALIGNMENT);
   if (!arena->data) {
      free(arena);
      return false;
   }

   pipe_reference_init(&arena->reference, 1);
   cpu_arena_release(context->arena);
   context->arena = arena;
   return true;
}

static void
call_code(const struct launch_job *job, unsigned side, unsigned seat, uint32_t x_begin,
          uint32_t x_end, uint32_t y, uint32_t z)
{
   uint8_t *shared = job->arena->data + seat * job->arena->seat_size;
   job->runners[side]->function(&job->launch, shared + job->shared_size, shared, x_begin, x_end, y,
                                z);
}

static void
open_tally(struct cpu_job *base, unsigned seat)
{
   call_code((struct launch_job *)base, 0, seat, SIMD_TALLY_OPEN, 0, 0, 0);
}

static void
settle_tally(struct cpu_job *base, unsigned seat)
{
   struct float_state saved;

   float_state_enter(&saved);
   call_code((struct launch_job *)base, 0, seat, SIMD_TALLY_SETTLE, 0, 0, 0);
   float_state_leave(&saved);
}

static void
run_tiles(const struct launch_job *job, unsigned side, unsigned seat, uint64_t begin, uint64_t end)
{
   const uint32_t *grid = job->launch.grid;
   const bool has_own_tally = job->runners[side]->code.has_tally && !job->base.enter;

   uint32_t tile = 0, y = 0, z = 0;
   if (begin) {
      tile = begin % job->tiles_per_row;
      y = begin / job->tiles_per_row % grid[1];
      z = begin / job->tiles_per_row / grid[1];
   }

   struct float_state saved;
   float_state_enter(&saved);
   if (has_own_tally)
      call_code(job, side, seat, SIMD_TALLY_OPEN, 0, 0, 0);
   while (begin < end) {
      uint32_t count = MIN3(end - begin, job->tiles_per_row - tile, job->longest_run);
      call_code(job, side, seat, tile * job->tile_groups,
                MIN2((tile + count) * job->tile_groups, grid[0]), y, z);
      begin += count;
      tile += count;
      if (tile < job->tiles_per_row)
         continue;

      tile = 0;
      if (++y == grid[1]) {
         y = 0;
         z++;
      }
   }
   if (has_own_tally)
      call_code(job, side, seat, SIMD_TALLY_SETTLE, 0, 0, 0);
   float_state_leave(&saved);
}

/* Returns how far it came before the race ended. */
static uint64_t
race_tiles(const struct launch_job *job, unsigned seat, uint64_t begin, uint64_t end)
{
   struct cpu_race *race = &job->variant->race;
   uint64_t length = job->base.grain * RACE_PIECE_GRAINS;
   length = CLAMP(job->base.num_items / RACE_MIN_PIECES, 1, length);

   while (begin < end && race->under_way) {
      unsigned side = cpu_race_side(begin / length, job->race_launch);
      uint64_t count = MIN2(end - begin, length - begin % length), start = cpu_race_clock();

      run_tiles(job, side, seat, begin, begin + count);
      cpu_race_record(race, side, count, cpu_race_clock() - start);
      begin += count;
   }
   return begin;
}

static void
run_launch(struct cpu_job *base, unsigned seat, uint64_t begin, uint64_t end)
{
   const struct launch_job *job = (struct launch_job *)base;

   if (job->runners[0] == job->runners[1]) {
      run_tiles(job, 0, seat, begin, end);
   } else {
      begin = race_tiles(job, seat, begin, end);
      run_tiles(job, job->variant->race.leader, seat, begin, end);
   }
}

static void
record_time(const struct launch_job *job, uint64_t ns)
{
   atomic_store_explicit(&job->variant->item_ps, (uint64_t)(1e3 * (double)ns / job->num_work_items),
                         memory_order_relaxed);
}

static _Atomic uint64_t *
brief_launch_slot(const struct launch_job *job)
{
   return &job->variant->brief_launches[(job->signature >> 32) % CPU_NUM_BRIEF_LAUNCHES];
}

static void
finish_launch(struct cpu_job *base)
{
   struct launch_job *job = (struct launch_job *)base;
   record_time(job, base->busy_ns);
   job->variant->race.busy_ns += base->busy_ns;
   if (job->signature && base->busy_ns < CPU_BRIEF_NS)
      *brief_launch_slot(job) = job->signature;

   for (unsigned i = 0; i < job->num_resources; i++)
      pipe_resource_reference(&job->resources[i], NULL);
   cpu_arena_release(job->arena);
   cpu_shader_release(job->shader);
}

static void
describe_images(const struct cpu_context *context, struct bound_images *images)
{
   const struct cpu_shader *shader = context->shader;
   unsigned count = shader->num_textures + shader->num_images;
   memset(&images->key, 0, sizeof(images->key));
   memset(images->descriptors, 0, count * sizeof(images->descriptors[0]));
   memcpy(images->key.samplers, context->samplers, shader->num_samplers);

   for (unsigned i = 0; i < shader->num_textures; i++) {
      const struct pipe_sampler_view *view = context->textures[i];
      images->resources[i] = view ? view->texture : NULL;
      if (view) {
         images->key.textures[i] = cpu_describe_texture(view, &cpu_resource(view->texture)->memory,
                                                        &images->descriptors[i]);
      }
   }

   for (unsigned i = 0, slot = shader->num_textures; i < shader->num_images; i++, slot++) {
      const struct pipe_image_view *view = &context->images[i];
      images->resources[slot] = view->resource;
      if (view->resource) {
         images->key.images[i] = cpu_describe_image(view, &cpu_resource(view->resource)->memory,
                                                    &images->descriptors[slot]);
      }
   }
}

static void
hold_resources(struct launch_job *job, struct pipe_resource *const *resources, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      job->resources[job->num_resources] = NULL;
      pipe_resource_reference(&job->resources[job->num_resources++], resources[i]);
   }
}

/* Queues a copy of the job that owns all that it reads. */
static bool
submit(struct cpu_context *context, const struct launch_job *draft,
       const struct bound_images *images)
{
   struct cpu_shader *shader = context->shader;
   unsigned num_views = shader->num_textures + shader->num_images;
   unsigned num_globals = util_dynarray_num_elements(&context->globals, struct pipe_resource *);
   size_t descriptors_size = num_views * sizeof(struct cpu_image_descriptor);

   struct launch_job *job =
      malloc(sizeof(*job) + (num_views + num_globals) * sizeof(struct pipe_resource *) +
             descriptors_size + SIMD_ALIGNMENT + context->arguments_size);
   if (!job)
      return false;

   *job = *draft;
   job->shader = shader;
   pipe_reference(NULL, &shader->reference);
   pipe_reference(NULL, &job->arena->reference);
   hold_resources(job, images->resources, num_views);
   hold_resources(job, context->globals.data, num_globals);

   uint8_t *data = (uint8_t *)&job->resources[job->num_resources];
   job->launch.ubos[CPU_IMAGE_UBO] = memcpy(data, images->descriptors, descriptors_size);
   data += descriptors_size;
   data += -(uintptr_t)data % SIMD_ALIGNMENT;
   job->launch.ubos[0] = memcpy(data, context->arguments, context->arguments_size);

   cpu_context_submit(context, &job->base);
   return true;
}

static void
divide_grid(struct launch_job *job, const struct pipe_grid_info *info)
{
   /* Tiles that suit the wider runner suit both. */
   const bool second_is_wider = job->runners[1]->code.width > job->runners[0]->code.width;
   const struct simd_code *code = &job->runners[second_is_wider]->code;
   uint32_t *block = job->launch.block, *grid = job->launch.grid;

   job->num_work_items = 1;
   for (unsigned i = 0; i < 3; i++) {
      unsigned axis = code->transposed && i < 2 ? !i : i;
      block[i] = info->block[axis];
      grid[i] = info->grid[axis];
      job->num_work_items *= (double)block[i] * grid[i];
   }

   job->tile_groups = job->longest_run = 1;
   job->tiles_per_row = grid[0];
   if (grid[0] > 1) {
      /* The width is a power of two. */
      if (code->merges_groups)
         job->tile_groups = MAX2(code->width >> (ffs((int)block[0]) - 1), 1);
      job->tiles_per_row = DIV_ROUND_UP(grid[0], job->tile_groups);
      job->longest_run = MAX2(code->longest_run / (job->tile_groups * block[0]), 1);
   }
   job->base.num_items = (uint64_t)job->tiles_per_row * grid[1] * grid[2];
}

static uint64_t
make_signature(const struct cpu_loop_inputs *inputs, const struct simd_launch *launch)
{
   uint32_t words[6 + CPU_MAX_LOOP_INPUTS];
   memcpy(&words[0], launch->block, sizeof(launch->block));
   memcpy(&words[3], launch->grid, sizeof(launch->grid));
   for (unsigned i = 0; i < inputs->num_words; i++)
      words[6 + i] = ((const uint32_t *)launch->ubos[0])[inputs->words[i]];
   return XXH64(words, (6 + inputs->num_words) * sizeof(words[0]), 0) | 1;
}

/* A kernel whose loops depend on memory may take any time, or even wait for the host, whatever it
 * did before.
 */
static bool
is_surely_brief(const struct cpu_shader *shader, struct launch_job *job)
{
   if (!job->variant->code.has_loops)
      return job->base.brief || job->base.num_items == 1;
   if (!shader->loop_inputs.known)
      return false;

   job->signature = make_signature(&shader->loop_inputs, &job->launch);
   return *brief_launch_slot(job) == job->signature;
}

static bool
schedule(struct cpu_context *context, struct launch_job *job, const struct bound_images *images)
{
   uint64_t item_ps = atomic_load_explicit(&job->variant->item_ps, memory_order_relaxed);
   double expected_ns = 1e-3 * (double)item_ps * job->num_work_items;
   job->base.brief = expected_ns < CPU_BRIEF_NS;

   if (is_surely_brief(context->shader, job) && cpu_context_is_idle(context)) {
      /* Reading the clock costs more than the smallest launches do. */
      bool timed = job->base.num_items > 1 && expected_ns >= CPU_GRAIN_NS;
      int64_t start = timed ? os_time_get_nano() : 0;
      run_tiles(job, 0, 0, 0, job->base.num_items);
      if (timed)
         record_time(job, os_time_get_nano() - start);
      return true;
   }

   /* In case the guess is far too low, every seat can still get a few chunks. */
   double grain = (double)job->base.num_items *
                  MIN2(CPU_GRAIN_NS / (expected_ns + 1), 0.25 / context->num_seats);
   job->base.grain = MAX2((uint64_t)grain, 1);

   /* A tally lasts from chunk to chunk, unless two runners share the workspace. */
   if (job->runners[0] == job->runners[1] && job->runners[0]->code.has_tally) {
      job->base.enter = open_tally;
      job->base.leave = settle_tally;
   }
   return submit(context, job, images);
}

static void
choose_runners(struct launch_job *job, struct cpu_shader *shader)
{
   struct cpu_variant *variant = job->variant;
   struct cpu_race *race = &variant->race;

   if (variant->code.has_rival && cpu_race_is_due(race))
      cpu_variant_start_race(variant, shader);

   if (race->under_way) {
      job->runners[0] = variant;
      job->runners[1] = variant->rival;
      job->race_launch = race->launches++;
   } else {
      job->runners[0] = job->runners[1] = race->leader ? variant->rival : variant;
   }
}

void
cpu_launch_grid(struct pipe_context *pipe, const struct pipe_grid_info *info)
{
   struct cpu_context *context = cpu_context(pipe);
   struct cpu_shader *shader = context->shader;
   if (!info->grid[0] || !info->grid[1] || !info->grid[2])
      return;

   struct bound_images images;
   bool uses_images = cpu_shader_uses_images(shader);
   if (uses_images)
      describe_images(context, &images);

   struct launch_job job = {
      .base = {.run = run_launch, .finish = finish_launch},
      .launch.ubos = {context->arguments, images.descriptors},
      .variant = cpu_context_get_variant(context, info, uses_images ? &images.key : NULL),
      .shared_size = align(shader->shared_size + info->variable_shared_mem, SIMD_ALIGNMENT),
   };
   if (!job.variant)
      return;

   choose_runners(&job, shader);
   uint64_t seat_size = job.shared_size + MAX2(job.runners[0]->code.workspace_size,
                                               job.runners[1]->code.workspace_size);
   if (context->globals_incomplete || !reserve_arena(context, seat_size)) {
      context->globals_incomplete = false;
      util_debug_message(&pipe->debug, OUT_OF_MEMORY,
                         "no memory for a launch that needs %" PRIu64 " bytes for each thread",
                         seat_size);
      return;
   }

   job.arena = context->arena;
   divide_grid(&job, info);
   if (!schedule(context, &job, &images))
      util_debug_message(&pipe->debug, OUT_OF_MEMORY, "no memory to queue a launch");
}
