/* SPDX-License-Identifier: MIT */

/* Compute states, and the choice of a variant for a launch. */

#include "shader.h"
#include "compiler/nir/nir_serialize.h"
#include "context.h"
#include "host.h"
#include "util/u_inlines.h"

/* Past this many variants for particular group sizes, further sizes share a generic one. */
#define MAX_SIZED_VARIANTS 12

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
      cpu_variant_unload(variant);
      free(variant);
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

static enum simd_extent
classify_extent(const struct pipe_grid_info *info, unsigned axis, uint64_t items_per_thread)
{
   uint64_t length = (uint64_t)info->block[axis] * info->grid[axis];
   uint64_t offered = MIN2(length, items_per_thread);
   uint64_t lanes = simd_isa_lanes(cpu_host_get()->isa);

   if (offered <= 2)
      return SIMD_EXTENT_SINGLE;
   if (offered <= lanes)
      return SIMD_EXTENT_SHORT;
   if (offered < 4 * lanes)
      return SIMD_EXTENT_MEDIUM;
   return axis == 0 && length % SIMD_MAX_GANG == 0 ? SIMD_EXTENT_WHOLE : SIMD_EXTENT_LONG;
}

static struct simd_key
make_key(const struct cpu_shader *shader, const struct pipe_grid_info *info, bool huge_objects)
{
   struct simd_key key = {.extents[1] = SIMD_EXTENT_SINGLE, .huge_objects = huge_objects};
   bool cooperates = simd_items_cooperate(shader->traits);

   for (unsigned i = 0; (cooperates || shader->traits.reads_group_ids) && i < 3; i++)
      key.block[i] = info->block[i];

   if (cooperates) {
      key.extents[1] = info->block[1] > 1 ? SIMD_EXTENT_LONG : SIMD_EXTENT_SINGLE;
      return key;
   }

   /* A few items with long loops should not all go to one thread. */
   uint64_t share = UINT64_MAX;
   if (shader->has_loops) {
      double items = 1;
      for (unsigned i = 0; i < 3; i++)
         items *= (double)info->block[i] * info->grid[i];
      share = (uint64_t)MIN2(items / cpu_host_get()->num_units, UINT32_MAX);
   }

   key.extents[0] = classify_extent(info, 0, share);
   if (shader->traits.reads_y && classify_extent(info, 1, share) == SIMD_EXTENT_LONG)
      key.extents[1] = SIMD_EXTENT_LONG;
   return key;
}

static struct cpu_variant *
find_variant(struct cpu_shader *shader, const struct simd_key *key,
             const struct cpu_image_key *image_key)
{
   struct cpu_variant *variant = atomic_load_explicit(&shader->variants, memory_order_acquire);
   for (; variant; variant = variant->next) {
      if (memcmp(&variant->key, key, sizeof(*key)) == 0 &&
          (!image_key || memcmp(&variant->image_key, image_key, sizeof(*image_key)) == 0))
         break;
   }
   return variant;
}

static uint64_t
guess_item_ps(const struct simd_code *code)
{
   /* An instruction in each cycle, and some memory traffic for each work-item. */
   return 300 * (uint64_t)code->cost / code->width + 250;
}

static struct cpu_variant *
add_variant(struct cpu_shader *shader, const struct simd_key *key,
            const struct cpu_image_key *image_key, struct util_debug_callback *debug)
{
   struct cpu_variant *variant = calloc(1, sizeof(*variant));
   if (!variant) {
      util_debug_message(debug, OUT_OF_MEMORY, "no memory for the kernel's code");
      return NULL;
   }

   variant->key = *key;
   if (image_key)
      variant->image_key = *image_key;
   if (!cpu_variant_load(variant, shader, debug)) {
      free(variant);
      return NULL;
   }

   util_debug_message(debug, SHADER_INFO, "SIMD width %u, %u gathers", variant->code.width,
                      variant->code.num_gathers);
   variant->item_ps = guess_item_ps(&variant->code);
   variant->next = shader->variants;
   shader->variants = variant;
   shader->num_sized_variants += key->block[0] != 0;
   return variant;
}

struct cpu_variant *
cpu_shader_get_variant(struct cpu_shader *shader, const struct pipe_grid_info *info,
                       bool huge_objects, const struct cpu_image_key *image_key,
                       struct util_debug_callback *debug)
{
   struct simd_key key = make_key(shader, info, huge_objects);
   struct cpu_variant *variant = find_variant(shader, &key, image_key);
   if (!variant && shader->num_sized_variants >= MAX_SIZED_VARIANTS) {
      key.block[0] = 0;
      key.block[1] = key.block[2] = info->block[1] * info->block[2] == 1;
      variant = find_variant(shader, &key, image_key);
   }
   if (likely(variant))
      return variant;

   simple_mtx_lock(&shader->lock);
   variant = find_variant(shader, &key, image_key);
   if (!variant)
      variant = add_variant(shader, &key, image_key, debug);
   simple_mtx_unlock(&shader->lock);
   return variant;
}
