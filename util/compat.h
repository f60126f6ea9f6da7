/* SPDX-License-Identifier: MIT */

/* All that differs between the Mesa versions that Trefoil builds in. Where current Mesa has a name
 * for something, we use it, and older Mesa gets it here. Where a call's arguments have changed, a
 * compat_ function takes its place.
 */

#ifndef TREFOIL_COMPAT_H
#define TREFOIL_COMPAT_H

#include "compiler/nir/nir.h"
#include "compiler/nir/nir_builder.h"
#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "util/u_dynarray.h"
#include "util/u_inlines.h"

#if MESA_MAJOR >= 26

#define IF_MESA_25(...)
#define IF_MESA_26(...) __VA_ARGS__

typedef mesa_shader_stage compat_shader_stage;
#define COMPAT_COMPUTE MESA_SHADER_COMPUTE

#define PIPE_BARRIER_GLOBAL_BUFFER PIPE_BARRIER_SHADER_BUFFER

#else

#define IF_MESA_25(...) __VA_ARGS__
#define IF_MESA_26(...)

typedef enum pipe_shader_type compat_shader_stage;
#define COMPAT_COMPUTE PIPE_SHADER_COMPUTE

#define util_dynarray_append_typed       util_dynarray_append
#define nir_opt_copy_prop                nir_copy_prop
#define nir_def_rewrite_uses_after_instr nir_def_rewrite_uses_after
#define nir_src_as_alu                   nir_src_as_alu_instr
#define nir_def_instr(def)               ((def)->parent_instr)
#define nir_alu_instr_is_exact(alu)      ((alu)->exact)
#define nir_block_num_preds(block)       ((block)->predecessors->entries)

#define COMPAT_PRESERVE_SPECIAL_VALUES                 \
   (FLOAT_CONTROLS_SIGNED_ZERO_INF_NAN_PRESERVE_FP16 | \
    FLOAT_CONTROLS_SIGNED_ZERO_INF_NAN_PRESERVE_FP32 | \
    FLOAT_CONTROLS_SIGNED_ZERO_INF_NAN_PRESERVE_FP64)

static inline bool
nir_progress(bool progress, nir_function_impl *impl, nir_metadata preserved)
{
   nir_metadata_preserve(impl, progress ? preserved : nir_metadata_all);
   return progress;
}

static inline bool
nir_lower_all_phis_to_scalar(nir_shader *nir)
{
   return nir_lower_phis_to_scalar(nir, true);
}

struct pipe_compute_caps {
   unsigned address_bits, grid_dimension, max_grid_size[3], max_block_size[3];
   unsigned max_threads_per_block, max_variable_threads_per_block, max_local_size;
   unsigned max_clock_frequency, max_compute_units, max_subgroups, subgroup_sizes;
   uint64_t max_mem_alloc_size, max_global_size;
};

struct pipe_shader_caps {
   unsigned max_instructions, max_const_buffer0_size, max_const_buffers;
   unsigned max_texture_samplers, max_sampler_views, max_shader_images, supported_irs;
   unsigned integers, int64_atomics, fp16, int16;
};

#endif

/* An initialiser for nir_lower_subgroups_options. */
#define COMPAT_LOWER_VOTE_EQ \
   IF_MESA_25(.lower_vote_eq = true) IF_MESA_26(.lower_vote_feq = true, .lower_vote_ieq = true)

static inline bool
compat_has_ldexp(const nir_shader_compiler_options *options)
{
   return IF_MESA_25(!options->lower_ldexp) IF_MESA_26(options->has_ldexp);
}

static inline void
compat_set_has_ldexp(nir_shader_compiler_options *options, bool has)
{
   IF_MESA_25(options->lower_ldexp = !has;)
   IF_MESA_26(options->has_ldexp = has;)
}

/* Exact arithmetic is not rearranged, and keeps signed zeros, infinities and NaNs. Returns the
 * setting that it replaces.
 */
static inline bool
compat_builder_set_exact(nir_builder *b, bool exact)
{
#if MESA_MAJOR >= 26
   const bool was_exact = b->fp_math_ctrl & nir_fp_exact;
   b->fp_math_ctrl = exact ? nir_fp_no_fast_math : nir_fp_fast_math;
#else
   const bool was_exact = b->exact;
   b->exact = exact;
   b->fp_fast_math = exact ? COMPAT_PRESERVE_SPECIAL_VALUES : 0;
#endif
   return was_exact;
}

/* Has it keep signed zeros, infinities and NaNs, and on request makes it exact too. */
static inline void
compat_alu_restrict(nir_alu_instr *alu, bool exact)
{
#if MESA_MAJOR >= 26
   alu->fp_math_ctrl |=
      nir_op_valid_fp_math_ctrl(alu->op, exact ? nir_fp_no_fast_math : nir_fp_preserve_sz_inf_nan);
#else
   alu->exact |= exact;
   alu->fp_fast_math = COMPAT_PRESERVE_SPECIAL_VALUES;
#endif
}

static inline nir_shader *
compat_kernel_create(const nir_shader_compiler_options *options)
{
   return nir_shader_create(NULL, MESA_SHADER_KERNEL, options IF_MESA_25(, NULL));
}

static inline bool
compat_opt_peephole_select(nir_shader *nir, unsigned limit, bool indirect_load_ok,
                           bool expensive_alu_ok)
{
#if MESA_MAJOR >= 26
   const nir_opt_peephole_select_options options = {limit, indirect_load_ok, expensive_alu_ok};
   return nir_opt_peephole_select(nir, &options);
#else
   return nir_opt_peephole_select(nir, limit, indirect_load_ok, expensive_alu_ok);
#endif
}

static inline bool
compat_lower_phis_to_scalar(nir_shader *nir)
{
   return nir_lower_phis_to_scalar(nir, IF_MESA_25(false) IF_MESA_26(NULL, NULL));
}

static inline bool
compat_lower_phis_to_regs_block(nir_block *block)
{
   return nir_lower_phis_to_regs_block(block IF_MESA_26(, false));
}

static inline bool
compat_lower_wrmasks(nir_shader *nir)
{
   return nir_lower_wrmasks(nir IF_MESA_25(, NULL, NULL));
}

static inline void
compat_finalize_nir(struct pipe_screen *screen, nir_shader *nir)
{
   IF_MESA_25(free(screen->finalize_nir(screen, nir));)
   IF_MESA_26(screen->finalize_nir(screen, nir, true);)
}

/* The caller keeps its references. */
static inline void
compat_set_sampler_views(struct pipe_context *pipe, unsigned count, unsigned num_unbound,
                         struct pipe_sampler_view **views)
{
   pipe->set_sampler_views(pipe, COMPAT_COMPUTE, 0, count, num_unbound, IF_MESA_25(false, ) views);
}

/* Sets constant buffer 0, by way of an upload or as a user buffer. */
void compat_set_arguments(struct pipe_context *pipe, const void *data, unsigned size, bool upload);

struct compat_caps {
   struct pipe_compute_caps compute;
   struct pipe_shader_caps shader;
};

struct compat_caps compat_get_caps(struct pipe_screen *screen);

static inline const nir_shader_compiler_options *
compat_get_nir_options(struct pipe_screen *screen)
{
   return IF_MESA_25(screen->get_compiler_options(screen, PIPE_SHADER_IR_NIR, COMPAT_COMPUTE))
      IF_MESA_26(screen->nir_options[COMPAT_COMPUTE]);
}

/* The base of a screen of our own. */
struct compat_screen {
   struct pipe_screen base;
   struct compat_caps caps;
   nir_shader_compiler_options nir_options;
};

/* Makes the caps and the options, once they are filled in, known through the base. */
void compat_screen_publish(struct compat_screen *screen);

#endif
