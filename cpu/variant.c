/* SPDX-License-Identifier: MIT */

/* The choice of a variant for a launch. */

#include "context.h"
#include "host.h"
#include "shader.h"

/* Past this many variants for particular group sizes and factors, others share a generic one. */
#define MAX_SPECIAL_VARIANTS 12

/* A smaller launch would not gain what compiling for its factors costs. */
#define MIN_ITEMS_FOR_FACTORS 512

static double
count_items(const struct pipe_grid_info *info)
{
   double items = 1;
   for (unsigned i = 0; i < 3; i++)
      items *= (double)info->block[i] * info->grid[i];
   return items;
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
make_simd_key(const struct cpu_shader *shader, const struct pipe_grid_info *info,
              struct launch_reach reach)
{
   struct simd_key key = {
      .extents[1] = SIMD_EXTENT_SINGLE,
      .huge_objects = reach.largest_object > INT32_MAX,
      .disjoint_arguments = reach.disjoint_arguments,
   };
   bool cooperates = simd_items_cooperate(shader->traits);

   for (unsigned i = 0; (cooperates || shader->traits.reads_group_ids) && i < 3; i++)
      key.block[i] = info->block[i];

   if (cooperates) {
      key.extents[1] = info->block[1] > 1 ? SIMD_EXTENT_LONG : SIMD_EXTENT_SINGLE;
      return key;
   }

   /* A few items with long loops should not all go to one thread. */
   uint64_t share = UINT64_MAX;
   if (shader->has_loops)
      share = (uint64_t)MIN2(count_items(info) / cpu_host_get()->num_units, UINT32_MAX);

   key.extents[0] = classify_extent(info, 0, share);
   if (shader->traits.reads_y && classify_extent(info, 1, share) == SIMD_EXTENT_LONG)
      key.extents[1] = SIMD_EXTENT_LONG;
   return key;
}

static struct cpu_variant *
find_variant(struct cpu_shader *shader, const struct cpu_variant_key *key,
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
create_variant(const struct cpu_shader *shader, const struct cpu_variant_key *key,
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
   cpu_race_init(&variant->race, variant->code.cost);
   return variant;
}

static struct cpu_variant *
add_variant(struct cpu_shader *shader, const struct cpu_variant_key *key,
            const struct cpu_image_key *image_key, struct util_debug_callback *debug)
{
   struct cpu_variant *variant = create_variant(shader, key, image_key, debug);
   if (variant) {
      variant->next = shader->variants;
      shader->variants = variant;
      shader->num_special_variants += key->simd.block[0] || cpu_factors_are_folded(&key->factors);
   }
   return variant;
}

struct cpu_variant *
cpu_context_get_variant(struct cpu_context *context, const struct pipe_grid_info *info,
                        const struct cpu_image_key *image_key)
{
   struct cpu_shader *shader = context->shader;
   struct cpu_variant_key key = {make_simd_key(shader, info, context->reach)};
   if (shader->factors.count && count_items(info) >= MIN_ITEMS_FOR_FACTORS)
      key.factors = cpu_read_factors(&shader->factors, context->arguments);

   struct cpu_variant *variant = find_variant(shader, &key, image_key);
   if (!variant && shader->num_special_variants >= MAX_SPECIAL_VARIANTS) {
      key.factors = (struct cpu_factor_key){0};
      key.simd.block[0] = 0;
      key.simd.block[1] = key.simd.block[2] = info->block[1] * info->block[2] == 1;
      variant = find_variant(shader, &key, image_key);
   }
   if (likely(variant))
      return variant;

   simple_mtx_lock(&shader->lock);
   variant = find_variant(shader, &key, image_key);
   if (!variant)
      variant = add_variant(shader, &key, image_key, &context->base.debug);
   simple_mtx_unlock(&shader->lock);
   return variant;
}

void
cpu_variant_start_race(struct cpu_variant *variant, struct cpu_shader *shader)
{
   struct cpu_variant_key key = variant->key;
   key.simd.is_rival = true;

   simple_mtx_lock(&shader->lock);
   if (!variant->rival)
      variant->rival = create_variant(shader, &key, &variant->image_key, NULL);

   if (variant->rival)
      cpu_race_start(&variant->race);
   else
      variant->race.due_ns = UINT64_MAX;
   simple_mtx_unlock(&shader->lock);
}
