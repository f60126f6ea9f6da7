/* SPDX-License-Identifier: MIT */

/* Compute states. */

#include "shader.h"
#include "compiler/nir/nir_serialize.h"
#include "context.h"
#include "host.h"
#include "util/u_inlines.h"

static void
scan_nir(struct cpu_shader *shader, nir_shader *nir)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);

   shader->shared_size = nir->info.shared_size;
   shader->scratch_size = nir->scratch_size;
   shader->num_textures = nir->info.num_textures;
   shader->num_images = nir->info.num_images;

   nir_foreach_block (block, impl) {
      shader->has_loops |= nir_block_get_following_loop(block) != NULL;
      nir_foreach_instr (instr, block) {
         if (instr->type == nir_instr_type_tex) {
            shader->num_samplers =
               MAX2(shader->num_samplers, nir_instr_as_tex(instr)->sampler_index + 1);
         }
      }
   }
   shader->loop_inputs = cpu_find_loop_inputs(nir);
   shader->factors = cpu_find_factors(nir);
   shader->traits = simd_traits_of(nir);
}

static void *
create_compute_state(struct pipe_context *pipe, const struct pipe_compute_state *state)
{
   nir_shader *nir = (nir_shader *)state->prog;
   struct cpu_shader *shader = calloc(1, sizeof(*shader));
   struct blob blob;
   blob_init(&blob);
   if (shader) {
      scan_nir(shader, nir);
      nir_serialize(&blob, nir, false);
   }
   ralloc_free(nir);

   if (!shader || blob.out_of_memory) {
      blob_finish(&blob);
      free(shader);
      return NULL;
   }

   shader->nir = blob.data;
   shader->nir_size = blob.size;
   pipe_reference_init(&shader->reference, 1);
   simple_mtx_init(&shader->lock, mtx_plain);
   return shader;
}

void
cpu_shader_release(struct cpu_shader *shader)
{
   if (!pipe_reference(&shader->reference, NULL))
      return;

   for (struct cpu_variant *variant = shader->variants, *next; variant; variant = next) {
      next = variant->next;
      cpu_variant_destroy(variant->rival);
      cpu_variant_destroy(variant);
   }
   simple_mtx_destroy(&shader->lock);
   free(shader->nir);
   free(shader);
}

static void
bind_compute_state(struct pipe_context *pipe, void *shader)
{
   cpu_context(pipe)->shader = shader;
}

static void
delete_compute_state(struct pipe_context *pipe, void *shader)
{
   cpu_shader_release(shader);
}

static uint32_t
get_compute_state_subgroup_size(struct pipe_context *pipe, void *shader, const uint32_t block[3])
{
   return simd_isa_lanes(cpu_host_get()->isa);
}

static void
get_compute_state_info(struct pipe_context *pipe, void *state,
                       struct pipe_compute_state_object_info *info)
{
   const struct cpu_shader *shader = state;
   unsigned lanes = simd_isa_lanes(cpu_host_get()->isa);
   *info = (struct pipe_compute_state_object_info){
      .max_threads = SIMD_MAX_GROUP_SIZE,
      .preferred_simd_size = lanes,
      .simd_sizes = lanes,
      .private_memory = shader->scratch_size,
   };
}

void
cpu_context_init_shader_functions(struct pipe_context *pipe)
{
   pipe->create_compute_state = create_compute_state;
   pipe->bind_compute_state = bind_compute_state;
   pipe->delete_compute_state = delete_compute_state;
   pipe->get_compute_state_info = get_compute_state_info;
   pipe->get_compute_state_subgroup_size = get_compute_state_subgroup_size;
}
