/* SPDX-License-Identifier: MIT */

/* What the CPU driver and the SIMD compiler agree on. Plain data only: the
 * driver runs in the application, and the compiler in the helper program.
 */

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "compiler/nir/nir.h"
#include "util/compat.h"

#define SIMD_MAX_GROUP_SIZE 1024
#define SIMD_MAX_UBOS       2

/* Of the workspace and of shared memory; long16 needs it. */
#define SIMD_ALIGNMENT 128

/* The most work-items that run side by side. */
#define SIMD_MAX_GANG 128

enum simd_isa {
   /* 128-bit vectors: SSE2 or NEON. */
   SIMD_ISA_BASELINE,
   SIMD_ISA_SSE41,
   /* With FMA, F16C, BMI2 and LZCNT. */
   SIMD_ISA_AVX2,
   /* F, CD, BW, DQ and VL. */
   SIMD_ISA_AVX512,
};

/* 32-bit lanes in a register, which is also the size of a subgroup. */
static inline unsigned
simd_isa_lanes(enum simd_isa isa)
{
   return isa == SIMD_ISA_AVX512 ? 16 : isa == SIMD_ISA_AVX2 ? 8 : 4;
}

/* How many work-items along one axis a launch offers to each thread, roughly. */
enum simd_extent {
   SIMD_EXTENT_LONG,
   /* Long, and a multiple of SIMD_MAX_GANG. */
   SIMD_EXTENT_WHOLE,
   /* About two registers of them. */
   SIMD_EXTENT_MEDIUM,
   /* At most one register. */
   SIMD_EXTENT_SHORT,
   /* A few at most, so that they run one by one. */
   SIMD_EXTENT_SINGLE,
};

/* What a variant may assume of its launches. */
struct simd_key {
   /* The group's size; 0 where it is read at run time. */
   uint16_t block[3];
   /* Along x and y. Where groups are not merged, only whether y is SINGLE counts. */
   uint8_t extents[2];

   /* The kernel may reach an object of 2 GiB or more, or of unknown size.
    * Otherwise offsets within an object are computed in 32 bits.
    */
   bool huge_objects;
   /* What the kernel writes through one pointer argument, it reaches through no other. */
   bool disjoint_arguments;

   /* Asks for the kernel's other form: see simd_code.has_rival. */
   bool is_rival;

   /* Keys and requests are hashed, so they have no unnamed bytes. */
   uint8_t padding;
};

enum simd_debug {
   SIMD_DEBUG_NIR = 1 << 0,
   SIMD_DEBUG_IR = 1 << 1,
   SIMD_DEBUG_ASM = 1 << 2,
};

/* Followed by the output of nir_serialize(). */
struct simd_request {
   struct simd_key key;
   uint32_t isa;
   uint32_t debug;
};

/* C library functions that code for an old processor may call. */
#define SIMD_IMPORTS(X) \
   X(memcpy)            \
   X(memmove)           \
   X(memset)            \
   X(fma) X(fmaf) X(floor) X(floorf) X(ceil) X(ceilf) X(trunc) X(truncf) X(nearbyint) X(nearbyintf)

/* Followed by image_size bytes of position-independent code and constants, to
 * be mapped at a page boundary, and then by listing_size bytes of text.
 *
 * The image starts with a pointer for each of SIMD_IMPORTS, in that order,
 * which the driver fills in.
 */
struct simd_code {
   uint32_t image_size;
   uint32_t listing_size;
   /* Offset of the simd_function in the image. */
   uint32_t entry;

   /* Work-items that run side by side. */
   uint32_t width;
   uint32_t num_gathers;

   /* Instructions per gang of `width` work-items, with each loop counted once. */
   uint32_t cost;
   /* Whether the time that it takes depends on its input. */
   bool has_loops;

   /* Whether a gang spans groups. Then a call should cover a multiple of
    * `width` work-items in x.
    */
   bool merges_groups;

   /* Whether x and y have changed places, in struct simd_launch and in the call. */
   bool transposed;

   /* Whether the kernel has another form, with one lane if this has many and the other way round,
    * that may well be faster. Both take the same calls and give the same results.
    */
   bool has_rival;

   /* Whether it holds atomic additions back in the workspace: see enum simd_tally_call. */
   bool has_tally;

   /* The most work-items in x that one call should cover, unless that is a single group. */
   uint32_t longest_run;

   uint64_t workspace_size;
};

struct simd_launch {
   const void *ubos[SIMD_MAX_UBOS];
   uint32_t block[3];
   uint32_t grid[3];
};

/* Runs groups x_begin to x_end - 1, at least one, of row y, z. Long runs are
 * faster. The workspace and the shared memory belong to the calling thread,
 * and may hold anything. Expects round-to-nearest, with exceptions masked.
 */
typedef void (*simd_function)(const struct simd_launch *launch, void *workspace, void *shared,
                              uint32_t x_begin, uint32_t x_end, uint32_t y, uint32_t z);

/* Code with a tally takes these for x_begin, with an x_end of 0. Its other calls must lie between
 * the two, and nothing else may change the workspace in that time.
 */
enum simd_tally_call {
   SIMD_TALLY_OPEN,
   SIMD_TALLY_SETTLE,
};

static const nir_shader_compiler_options simd_nir_options = {
   .has_cs_global_id = true,
   .lower_to_scalar = true,
   .lower_fisnormal = true,
   .lower_cs_local_index_to_id = true,
   .lower_uniforms_to_ubo = true,
   .lower_flrp16 = true,
   .lower_flrp32 = true,
   .lower_flrp64 = true,
   .lower_fmod = true,
   .lower_fsat = true,
   .lower_fsign = true,
   .lower_ffract = true,
   .lower_fdph = true,
   .lower_scmp = true,
   .lower_isign = true,
   .lower_hadd = true,
   .lower_hadd64 = true,
   .lower_uadd_carry = true,
   .lower_usub_borrow = true,
   .lower_mul_2x32_64 = true,
   .lower_bitfield_extract = true,
   .lower_bitfield_insert = true,
   .lower_extract_byte = true,
   .lower_extract_word = true,
   .lower_insert_byte = true,
   .lower_insert_word = true,
   .lower_pack_half_2x16 = true,
   .lower_unpack_half_2x16 = true,
   .lower_pack_snorm_2x16 = true,
   .lower_pack_snorm_4x8 = true,
   .lower_pack_unorm_2x16 = true,
   .lower_pack_unorm_4x8 = true,
   .lower_unpack_snorm_2x16 = true,
   .lower_unpack_snorm_4x8 = true,
   .lower_unpack_unorm_2x16 = true,
   .lower_unpack_unorm_4x8 = true,
   .has_rotate8 = true,
   .has_rotate16 = true,
   .has_rotate32 = true,
   .support_16bit_alu = true,
   .max_unroll_iterations = 32,
};

static inline nir_shader_compiler_options
simd_nir_options_for(enum simd_isa isa)
{
   nir_shader_compiler_options options = simd_nir_options;

   compat_set_has_ldexp(&options, isa == SIMD_ISA_AVX512);
   return options;
}
