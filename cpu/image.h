/* SPDX-License-Identifier: MIT */

/* Images are plain linear memory. A kernel variant is specialised on what
 * changes its code (formats and sampler states) and reads the rest from
 * descriptors in a constant buffer.
 */

#ifndef CPU_IMAGE_H
#define CPU_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

struct nir_shader;
struct pipe_image_view;
struct pipe_sampler_state;
struct pipe_sampler_view;

#define CPU_MAX_TEXTURES 128
#define CPU_MAX_IMAGES   64
#define CPU_MAX_SAMPLERS 32

/* The constant buffer that holds an array of cpu_image_descriptor: first the
 * shader's info.num_textures sampler views, then its info.num_images images.
 */
#define CPU_IMAGE_UBO 1

struct cpu_image_descriptor {
   uint64_t base;
   uint64_t layer_stride;
   uint32_t row_stride;
   /* In texels. Array layers count as depth, also those of a 1D array. */
   uint32_t size[3];
};

/* Where a resource's texels lie. A buffer needs only `data`. */
struct cpu_image_memory {
   void *data;
   uint32_t row_stride;
   uint64_t layer_stride;
};

/* Each entry comes from the matching cpu_describe_*(). Slots that the shader
 * does not use should be zero, so that keys can be compared as bytes.
 */
struct cpu_image_key {
   uint16_t textures[CPU_MAX_TEXTURES];
   uint16_t images[CPU_MAX_IMAGES];
   uint8_t samplers[CPU_MAX_SAMPLERS];
};

/* A view's key is its pipe_format, with this bit if offsets need 64 bits. */
#define CPU_VIEW_KEY_LARGE 0x8000

/* A sampler's key is its PIPE_TEX_WRAP_* mode, with these bits. */
#define CPU_SAMPLER_KEY_WRAP_MASK    0x07
#define CPU_SAMPLER_KEY_LINEAR       0x08
#define CPU_SAMPLER_KEY_UNNORMALIZED 0x10

/* These fill in the descriptor and return the view's key. */
uint16_t cpu_describe_texture(const struct pipe_sampler_view *view,
                              const struct cpu_image_memory *memory,
                              struct cpu_image_descriptor *descriptor);
uint16_t cpu_describe_image(const struct pipe_image_view *view,
                            const struct cpu_image_memory *memory,
                            struct cpu_image_descriptor *descriptor);

uint8_t cpu_describe_sampler(const struct pipe_sampler_state *state);

/* Takes an enum pipe_format. */
bool cpu_image_format_is_supported(unsigned format);

/* Lowers texture instructions and image intrinsics, which must be indexed
 * rather than use derefs, to ALU and global memory accesses.
 */
bool cpu_nir_lower_images(struct nir_shader *nir, const struct cpu_image_key *key);

#endif
