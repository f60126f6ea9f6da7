/* SPDX-License-Identifier: MIT */

#include <stdlib.h>
#include <string.h>

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "pipe/p_state.h"
#include "util/hash_table.h"
#include "util/os_time.h"
#include "util/u_inlines.h"

#include "core/launch_private.h"
#include "core/printf.h"
#include "util/compat.h"

/* Enough for the clears and uploads that come with a first launch. */
#define IDLE_PATIENCE_NS 200000000

struct launch_state {
   struct compute_state *bound;
   void *samplers[SAMPLER_NUM_MODES];
   struct printf_buffer *idle_printf_buffers;

   /* The launch that is being issued: its buffers, and where the driver adds their addresses. */
   struct pipe_resource **resources;
   uint32_t **handles;
   struct global_slot *slots;
   unsigned num_globals, max_globals;
};

struct global_slot {
   /* Drivers differ in how many bits of a handle's old value they keep, so it starts at zero. */
   uint64_t address;
   uint64_t offset;
   uint32_t slot;
};

struct image_bindings {
   struct pipe_sampler_view *textures[PIPE_MAX_SHADER_SAMPLER_VIEWS];
   struct pipe_image_view images[PIPE_MAX_SHADER_IMAGES];
   void *samplers[PIPE_MAX_SAMPLERS];
   unsigned num_textures, num_images, num_samplers;
};

void
launch_forget_state(struct channel *channel, const struct compute_state *state)
{
   if (channel->launch && channel->launch->bound == state) {
      channel->pipe->bind_compute_state(channel->pipe, NULL);
      channel->launch->bound = NULL;
   }
}

static bool
reserve_globals(struct launch_state *state, unsigned count)
{
   state->num_globals = 0;
   if (likely(count <= state->max_globals))
      return true;

   struct global_slot *slots =
      malloc(count * (sizeof(*slots) + sizeof(struct pipe_resource *) + sizeof(uint32_t *)));
   if (!slots)
      return false;

   free(state->slots);
   state->slots = slots;
   state->resources = (struct pipe_resource **)(slots + count);
   state->handles = (uint32_t **)(state->resources + count);
   state->max_globals = count;
   return true;
}

static cl_int
bind_kernel(struct channel *channel, const struct launch *launch)
{
   if (unlikely(!channel->launch))
      channel->launch = calloc(1, sizeof(*channel->launch));

   /* One more for printf. */
   struct launch_state *state = channel->launch;
   if (!state || !reserve_globals(state, launch->num_bindings + 1))
      return CL_OUT_OF_HOST_MEMORY;

   struct compute_state *wanted = kernel_code_state(launch->code, channel);
   if (!wanted)
      return CL_OUT_OF_RESOURCES;

   if (state->bound != wanted)
      channel->pipe->bind_compute_state(channel->pipe, wanted->cso);
   state->bound = wanted;
   return CL_SUCCESS;
}

static void
write_address(struct launch *launch, uint32_t slot, uint64_t address)
{
   if (slot != NO_SLOT)
      memcpy(&launch->input[slot], &address, sizeof(address));
}

static void
add_global(struct launch_state *state, struct launch *launch, struct buffer_binding buffer,
           uint32_t slot)
{
   if (!buffer.resource) {
      write_address(launch, slot, buffer.offset);
      return;
   }

   const unsigned i = state->num_globals++;
   state->slots[i] = (struct global_slot){.offset = buffer.offset, .slot = slot};
   state->resources[i] = buffer.resource;
   state->handles[i] = (uint32_t *)&state->slots[i].address;
}

static cl_int
acquire_buffers(struct channel *channel, struct launch *launch)
{
   for (unsigned i = 0; i < launch->num_bindings; i++) {
      const struct binding *binding = &launch->bindings[i];
      if (binding->kind != BINDING_BUFFER)
         continue;

      struct buffer_binding buffer;
      const cl_int error = buffer_bind(binding->memory, channel, binding->access, &buffer);
      if (error)
         return error;
      add_global(channel->launch, launch, buffer, binding->slot);
   }

   if (launch->printf_buffer) {
      add_global(channel->launch, launch, launch->printf_buffer->binding,
                 offsetof(struct hidden_args, printf_buffer));
   }
   return CL_SUCCESS;
}

static bool
has_address(const struct binding *binding)
{
   return binding->kind == BINDING_BUFFER && binding->slot != NO_SLOT;
}

static uint64_t
read_address(const struct launch *launch, const struct binding *binding)
{
   uint64_t address;
   memcpy(&address, &launch->input[binding->slot], sizeof(address));
   return address;
}

/* By address, since different buffers may share the application's memory. */
static bool
written_buffer_overlaps_another(const struct launch *launch)
{
   const struct binding *end = launch->bindings + launch->num_bindings;

   for (const struct binding *a = launch->bindings; a < end; a++) {
      if (!has_address(a) || a->access == MEMORY_READ)
         continue;

      for (const struct binding *b = launch->bindings; b < end; b++) {
         if (b != a && has_address(b) &&
             read_address(launch, a) < read_address(launch, b) + b->memory->size &&
             read_address(launch, b) < read_address(launch, a) + a->memory->size)
            return true;
      }
   }
   return false;
}

/* A driver's thread that is compiling when the process exits loses LLVM under its feet, and the
 * time would count as the kernel's. So a grid of no groups has it compile now, unless that would
 * mean waiting for earlier work.
 */
static void
compile_ahead(struct channel *channel, struct pipe_grid_info grid)
{
   struct compute_state *state = channel->launch->bound;
   const uint32_t shape[] = {grid.block[0], grid.block[1], grid.block[2], grid.variable_shared_mem};
   const uint64_t bit = BITFIELD64_BIT(_mesa_hash_data(shape, sizeof(shape)) % 64);
   if (state->shapes_seen & bit)
      return;
   state->shapes_seen |= bit;

   struct pipe_fence_handle *earlier = channel_flush(channel);
   if (!earlier || channel_wait_fence(channel, earlier, IDLE_PATIENCE_NS)) {
      grid.grid[0] = 0;
      channel->pipe->launch_grid(channel->pipe, &grid);
      channel_finish(channel);
      channel->clock.compiled = os_time_get_nano();
   }
   channel_release_fence(channel, &earlier);
}

static cl_int
run_grid(struct channel *channel, struct launch *launch)
{
   struct pipe_context *pipe = channel->pipe;
   const struct device *device = channel->device;
   struct launch_state *state = channel->launch;

   if (state->num_globals)
      pipe->set_global_binding(pipe, 0, state->num_globals, state->resources, state->handles);
   for (unsigned i = 0; i < state->num_globals; i++)
      write_address(launch, state->slots[i].slot, state->slots[i].address + state->slots[i].offset);
   if (device->caps.limit_reach) {
      struct launch_reach reach = launch->reach;
      reach.disjoint_arguments =
         reach.disjoint_arguments && !written_buffer_overlaps_another(launch);
      device->caps.limit_reach(pipe, reach);
   }

   struct hidden_args *hidden = (struct hidden_args *)launch->input;
   const bool upload =
      pipe->screen->caps.prefer_real_buffer_in_constbuf0 && !device->caps.prefers_user_input;
   struct pipe_grid_info part = {.variable_shared_mem = launch->variable_local_size};
   do {
      grid_describe_part(device, hidden, &part);
      compat_set_arguments(pipe, launch->input, launch->code->info->input_size, upload);
      if (unlikely(device->caps.compiles_as_it_runs))
         compile_ahead(channel, part);
      pipe->launch_grid(pipe, &part);
   } while (grid_next_part(hidden, &part));

   /* A binding would keep the buffer alive. */
   if (state->num_globals)
      pipe->set_global_binding(pipe, 0, state->num_globals, NULL, NULL);

   if (device->caps.completion == SCREEN_COMPLETES_AFTER_FLUSH) {
      const unsigned for_images =
         launch->has_images ? PIPE_BARRIER_IMAGE | PIPE_BARRIER_TEXTURE : 0;
      pipe->memory_barrier(pipe, PIPE_BARRIER_GLOBAL_BUFFER | for_images);
   }
   return CL_SUCCESS;
}

static cl_int
add_sampler(struct channel *channel, struct launch *launch, struct sampler_modes modes,
            struct image_bindings *set)
{
   const uint32_t bit =
      launch->code->binary.needs->normalized_samplers & BITFIELD_BIT(set->num_samplers % 32);
   if (bit && !modes.normalized) {
      struct hidden_args *hidden = (struct hidden_args *)launch->input;

      hidden->unnormalized_samplers |= bit;
      hidden->linear_samplers |= modes.filter == CL_FILTER_LINEAR ? bit : 0;
      modes.normalized = true;
   }

   void **sampler = &channel->launch->samplers[sampler_modes_index(modes)];

   if (!*sampler) {
      struct pipe_sampler_state state;
      sampler_modes_to_pipe(modes, &state);
      *sampler = channel->pipe->create_sampler_state(channel->pipe, &state);
   }
   if (!*sampler || set->num_samplers == ARRAY_SIZE(set->samplers))
      return CL_OUT_OF_RESOURCES;

   set->samplers[set->num_samplers++] = *sampler;
   return CL_SUCCESS;
}

static cl_int
acquire_images(struct channel *channel, struct launch *launch, struct image_bindings *set)
{
   cl_int error = CL_SUCCESS;

   set->num_textures = set->num_images = set->num_samplers = 0;
   for (unsigned i = 0; !error && i < launch->num_bindings; i++) {
      const struct binding *binding = &launch->bindings[i];

      if (binding->kind == BINDING_TEXTURE) {
         error = image_bind_texture(binding->memory, channel, &set->textures[set->num_textures]);
         set->num_textures += !error;
      } else if (binding->kind == BINDING_IMAGE) {
         error = image_bind_storage(binding->memory, channel, binding->access,
                                    &set->images[set->num_images++]);
      } else if (binding->kind == BINDING_SAMPLER) {
         error = add_sampler(channel, launch, binding->sampler, set);
      }
   }
   return error;
}

static cl_int
run_grid_with_images(struct channel *channel, struct launch *launch)
{
   struct pipe_context *pipe = channel->pipe;
   struct image_bindings set;
   cl_int error = acquire_images(channel, launch, &set);

   if (!error) {
      if (set.num_samplers)
         pipe->bind_sampler_states(pipe, COMPAT_COMPUTE, 0, set.num_samplers, set.samplers);
      compat_set_sampler_views(pipe, set.num_textures, 0, set.textures);
      pipe->set_shader_images(pipe, COMPAT_COMPUTE, 0, set.num_images, 0, set.images);

      error = run_grid(channel, launch);

      compat_set_sampler_views(pipe, 0, set.num_textures, NULL);
      pipe->set_shader_images(pipe, COMPAT_COMPUTE, 0, 0, set.num_images, NULL);
   }

   for (unsigned i = 0; i < set.num_textures; i++)
      pipe_sampler_view_reference(&set.textures[i], NULL);
   return error;
}

static cl_int
run_bound_kernel(struct channel *channel, struct launch *launch)
{
   const cl_int error = acquire_buffers(channel, launch);
   if (error)
      return error;

   return launch->has_images ? run_grid_with_images(channel, launch) : run_grid(channel, launch);
}

static cl_int
issue(struct channel *channel, void *payload)
{
   const cl_int error = bind_kernel(channel, payload);

   return error ? error : run_bound_kernel(channel, payload);
}

static cl_int
retire_printing(struct channel *channel, void *payload, cl_int status)
{
   struct launch *launch = payload;
   const struct hidden_args *hidden = (const struct hidden_args *)launch->input;
   const struct printf_strings strings[] = {
      {hidden->constants, launch->code->binary.constants},
      {hidden->program_data, launch->code->executable->info.data},
   };

   const bool printed = printf_buffer_drain(launch->printf_buffer, channel, strings,
                                            status < 0 ? 0 : ARRAY_SIZE(strings));
   launch->printf_buffer->next = channel->launch->idle_printf_buffers;
   channel->launch->idle_printf_buffers = launch->printf_buffer;
   launch->printf_buffer = NULL;

   if (status < 0)
      return status;
   return printed ? CL_COMPLETE : CL_OUT_OF_RESOURCES;
}

static cl_int
issue_printing(struct channel *channel, void *payload)
{
   struct launch *launch = payload;
   cl_int error = bind_kernel(channel, launch);
   if (error)
      return error;

   struct printf_buffer **idle = &channel->launch->idle_printf_buffers;
   launch->printf_buffer = *idle ? *idle : printf_buffer_create(channel);
   if (!launch->printf_buffer)
      return CL_OUT_OF_RESOURCES;
   *idle = launch->printf_buffer->next;

   error = run_bound_kernel(channel, launch);
   if (error) {
      /* Some parts of the grid may be running. */
      channel_finish(channel);
      retire_printing(channel, launch, error);
   }
   return error;
}

cl_int
launch_run_now(struct channel *channel, struct launch *launch)
{
   const bool prints = launch->code->binary.needs->uses_printf;
   cl_int error = prints ? issue_printing(channel, launch) : issue(channel, launch);
   if (error)
      return error;

   error = channel_finish(channel);
   return prints ? retire_printing(channel, launch, error) : error;
}

const struct command_ops launch_ops = {.issue = issue};
const struct command_ops launch_printing_ops = {.issue = issue_printing, .retire = retire_printing};
