/* SPDX-License-Identifier: MIT */

#ifndef CPU_SHADER_H
#define CPU_SHADER_H

#include <stdatomic.h>

#include "pipe/p_state.h"
#include "util/simple_mtx.h"
#include "util/u_debug.h"
#include "llvm/simd/abi.h"
#include "llvm/simd/traits.h"

#include "factors.h"
#include "image.h"
#include "loop_inputs.h"
#include "race.h"

#define CPU_NUM_BRIEF_LAUNCHES 64

struct cpu_context;

/* Has no unnamed bytes. */
struct cpu_variant_key {
   struct simd_key simd;
   struct cpu_factor_key factors;
};

/* A shader's machine code for one key. Lives as long as the shader. */
struct cpu_variant {
   struct cpu_variant *next;
   struct cpu_variant_key key;

   struct simd_code code;
   void *image;
   simd_function function;

   /* Picoseconds per work-item: a guess at first, and then what the last timed launch took. */
   _Atomic uint64_t item_ps;

   /* Of a kernel with loops: a hash table of the signatures of launches that were brief. */
   _Atomic uint64_t brief_launches[CPU_NUM_BRIEF_LAUNCHES];

   /* From the first race on, if code.has_rival. */
   _Atomic(struct cpu_variant *) rival;
   struct cpu_race race;

   struct cpu_image_key image_key;
};

/* A compute state. Any context may use it, from any thread. */
struct cpu_shader {
   struct pipe_reference reference;

   /* From nir_serialize(). */
   void *nir;
   size_t nir_size;

   unsigned shared_size, scratch_size;
   unsigned num_textures, num_images, num_samplers;

   struct simd_traits traits;
   bool has_loops;

   struct cpu_loop_inputs loop_inputs;
   struct cpu_factors factors;

   /* Only ever prepended to, with the lock held. */
   _Atomic(struct cpu_variant *) variants;
   simple_mtx_t lock;
   atomic_uint num_special_variants;
};

static inline bool
cpu_shader_uses_images(const struct cpu_shader *shader)
{
   return shader->num_textures || shader->num_images;
}

void cpu_shader_release(struct cpu_shader *shader);

/* Finds or compiles code for a launch of the bound shader. image_key is NULL unless that uses
 * images. A failure is told to the context's debug callback.
 */
struct cpu_variant *cpu_context_get_variant(struct cpu_context *context,
                                            const struct pipe_grid_info *info,
                                            const struct cpu_image_key *image_key);

/* Compiles the variant's rival, if this is the first race. Without it, the variant just stays. */
void cpu_variant_start_race(struct cpu_variant *variant, struct cpu_shader *shader);

/* Fills in the code of a variant that has its keys, from the disk cache or the compiler. */
bool cpu_variant_load(struct cpu_variant *variant, const struct cpu_shader *shader,
                      struct util_debug_callback *debug);
void cpu_variant_destroy(struct cpu_variant *variant);

#endif
