/* SPDX-License-Identifier: MIT */

#include <stdlib.h>

#include "compiler/nir/nir_serialize.h"
#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "pipe/p_state.h"

#include "core/build_log.h"
#include "core/executable.h"
#include "core/launch.h"
#include "core/memory.h"
#include "nir/lower_kernel.h"
#include "util/compat.h"
#include "util/debug.h"
#include "util/float_state.h"

static void
describe_target(const struct executable *executable, struct lower_target *target)
{
   const struct device *device = executable->device;
   struct pipe_screen *screen = device->screen;

   memset(target, 0, sizeof(*target));
   memcpy(&target->nir, compat_get_nir_options(screen), sizeof(target->nir));
   target->nir.lower_to_scalar_filter = NULL;
   target->nir.lower_mediump_io = NULL;
   target->nir.varying_expression_max_cost = NULL;
   target->nir.varying_estimate_instr_cost = NULL;

   /* A private array that stays in memory is far slower on a GPU. The limit also scales how much
    * code a loop may become, and this is enough for the 64 or 80 rounds of a hash.
    */
   if (device->type == CL_DEVICE_TYPE_GPU)
      target->nir.max_unroll_iterations = MAX2(target->nir.max_unroll_iterations, 128);

   target->module_flags = executable->module->flags;
   target->max_workgroup_size = device->limits.max_work_group_size;
   target->subgroup_size = device->features.subgroups ? device->limits.subgroup_sizes : 0;
   target->ieee_fp32 = device->caps.ieee_fp32;
   target->native_transcendentals = device->type != CL_DEVICE_TYPE_CPU;
   target->float_atomics = device->caps.float_atomics;
   target->global_fp32_atomic_add = device->caps.global_fp32_atomic_add;
   target->images_as_deref = screen->caps.nir_images_as_deref;
   target->normalizes_volumes = device->caps.normalizes_volumes;
   target->samplers_as_deref = screen->caps.nir_samplers_as_deref;
   target->hint_unrolling = device->type == CL_DEVICE_TYPE_GPU;
   target->print_nir = debug_enabled(DEBUG_NIR);
}

static cl_int
get_binary(struct kernel_code *code, char **log)
{
   struct lower_target target;
   struct helper_reply reply;
   struct blob head;

   describe_target(code->executable, &target);
   blob_init(&head);
   blob_write_counted(&head, &target, sizeof(target));
   blob_write_string(&head, code->name);
   const cl_int error =
      module_run_job(code->executable->module, HELPER_JOB_LOWER, &head, &reply, log);
   blob_finish(&head);
   if (error)
      return error;

   if (!kernel_binary_parse(&code->binary, code->info->num_args, reply.data, reply.size)) {
      free(reply.data);
      return log_error(log, CL_BUILD_PROGRAM_FAILURE, "the compiler's reply is malformed");
   }
   code->storage = reply.data;
   return CL_SUCCESS;
}

static void *
create_cso(const struct kernel_code *code, struct pipe_context *pipe)
{
   struct pipe_screen *screen = pipe->screen;
   struct blob_reader reader;

   static once_flag once = ONCE_FLAG_INIT;
   call_once(&once, glsl_type_singleton_init_or_ref);

   blob_reader_init(&reader, code->binary.nir.data, code->binary.nir.size);
   nir_shader *nir = nir_deserialize(NULL, compat_get_nir_options(screen), &reader);
   if (screen->finalize_nir)
      compat_finalize_nir(screen, nir);

   const struct pipe_compute_state state = {
      .ir_type = PIPE_SHADER_IR_NIR,
      .prog = nir,
      .static_shared_mem = nir->info.shared_size,
   };
   return pipe->create_compute_state(pipe, &state);
}

static void
delete_state(struct channel *channel, struct channel_job *job)
{
   struct compute_state *state = container_of(job, struct compute_state, deletion);
   struct compute_state *owner = state->owner;

   launch_forget_state(channel, state);
   if (state != owner)
      free(state);
   if (p_atomic_dec_zero(&owner->users)) {
      channel->pipe->delete_compute_state(channel->pipe, owner->cso);
      free(owner);
   }
}

struct compute_state *
kernel_code_state(struct kernel_code *code, struct channel *channel)
{
   struct compute_state *state;

   for (state = p_atomic_read(&code->states); state; state = state->next) {
      if (state->channel == channel)
         return state;
   }

   state = calloc(1, sizeof(*state));
   if (!state)
      return NULL;

   const struct compute_state *other = p_atomic_read(&code->states);
   const bool share = other && channel->pipe->screen->caps.shareable_shaders;
   state->owner = share ? other->owner : state;
   state->cso = share ? other->cso : create_cso(code, channel->pipe);
   if (!state->cso) {
      free(state);
      return NULL;
   }

   p_atomic_inc(&state->owner->users);
   state->deletion.run = delete_state;
   state->channel = channel;
   do {
      state->next = p_atomic_read(&code->states);
   } while (p_atomic_cmpxchg_ptr(&code->states, state->next, state) != state->next);
   return state;
}

static cl_int
query_driver(struct kernel_code *code)
{
   struct device *device = code->executable->device;
   struct channel *channel = channel_acquire(device);
   if (!channel)
      return CL_OUT_OF_HOST_MEMORY;

   const struct compute_state *state = kernel_code_state(code, channel);
   if (state) {
      struct pipe_compute_state_object_info info = {0};
      channel->pipe->get_compute_state_info(channel->pipe, state->cso, &info);
      code->max_group_size = MIN2(info.max_threads, device->limits.max_work_group_size);
      code->simd_size = MAX2(info.preferred_simd_size, 1);
      code->private_size = MAX2(info.private_memory, code->binary.needs->private_size);
   }
   channel_release(channel);
   return state ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

static cl_int
lower_locked(struct kernel_code *code, char **log)
{
   cl_int error = code->storage ? CL_SUCCESS : get_binary(code, log);

   const struct bytes constants = code->binary.constants;
   if (!error && constants.size && !code->constants)
      error = executable_create_buffer(code->executable, constants, &code->constants);
   if (!error)
      error = query_driver(code);
   if (!error)
      p_atomic_set(&code->ready, true);
   return error;
}

cl_int
kernel_code_lower(struct kernel_code *code)
{
   char *log = NULL;

   /* The driver folds constants. */
   struct float_state callers_state;
   float_state_enter(&callers_state);
   simple_mtx_lock(&code->lock);
   cl_int error = code->ready ? CL_SUCCESS : lower_locked(code, &log);
   simple_mtx_unlock(&code->lock);
   float_state_leave(&callers_state);

   if (error) {
      error = error == CL_OUT_OF_HOST_MEMORY ? error : CL_OUT_OF_RESOURCES;
      context_report(code->executable->base.context, error, "cannot compile kernel '%s': %s",
                     code->name, log ? log : "out of memory");
   }
   free(log);
   return error;
}

unsigned
kernel_code_subgroup_size(struct kernel_code *code, const uint32_t block[3])
{
   struct device *device = code->executable->device;
   if (util_is_power_of_two_nonzero(device->limits.subgroup_sizes))
      return device->limits.subgroup_sizes;

   struct channel *channel = channel_acquire(device);
   if (!channel)
      return 0;

   const struct compute_state *state = kernel_code_state(code, channel);
   const unsigned size =
      state ? channel->pipe->get_compute_state_subgroup_size(channel->pipe, state->cso, block) : 0;
   channel_release(channel);
   return size;
}

void
kernel_code_finish(struct kernel_code *code)
{
   for (struct compute_state *next, *state = code->states; state; state = next) {
      next = state->next;
      channel_defer(state->channel, &state->deletion);
   }
   if (code->constants)
      object_unref(&code->constants->base);
   simple_mtx_destroy(&code->lock);
   free(code->storage);
}
