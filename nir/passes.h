/* SPDX-License-Identifier: MIT */

/* The steps of lower_kernel(), in the order in which it takes them. */

#ifndef TREFOIL_NIR_PASSES_H
#define TREFOIL_NIR_PASSES_H

#include "compiler/nir/nir_builder.h"

#include "nir/lower_kernel.h"

struct vtn_builder;

/* Returns NULL and sets module->error if vtn refuses the kernel. Built-ins are linked. */
nir_shader *kernel_from_spirv(struct spirv_module *module, const uint32_t *entry_point,
                              const struct lower_target *target);

/* Translates the instruction if it is a call of printf. */
bool kernel_translate_printf(struct vtn_builder *b, const uint32_t *w, unsigned count);

/* For a driver whose arithmetic is only as exact as graphics needs. */
bool kernel_guard_precision(nir_shader *nir);

/* Leaves only the entry point. */
void kernel_inline(nir_shader *nir);

enum kernel_stage {
   KERNEL_HAS_VARIABLES,
   KERNEL_HAS_LAYOUT,
   KERNEL_HAS_ADDRESSES,
};

void kernel_optimize(nir_shader *nir, enum kernel_stage stage);

/* Takes copies that are split into wildcards: all, or those through pointers that may overlap. */
bool kernel_lower_copies(nir_shader *nir, bool all);
bool kernel_loop_large_memcpys(nir_shader *nir);

/* Gives generic pointers their address space where it can be told, flags loads from buffers that
 * the kernel cannot change, and says how each argument is used. Returns whether it follows
 * global pointers of unknown origin.
 */
bool kernel_trace_pointers(nir_shader *nir, const struct arg_info *args, unsigned num_args,
                           uint8_t *arg_uses);

/* Follows kernel_trace_pointers(), which must then run again. */
bool kernel_split_generic_accesses(nir_shader *nir);

/* Takes variables that have their layout, and leaves new ones for nir_lower_vars_to_ssa(). */
bool kernel_promote_punned(nir_shader *nir);

/* Leaves loops that run once. */
bool kernel_fuse_float_adds(nir_shader *nir, const struct lower_target *target);

/* Lowers the work-item functions, program-scope variables and image format queries to reads of the
 * kernel's input.
 */
bool kernel_lower_hidden_args(nir_shader *nir, const struct arg_info *args);

/* Follows nir_lower_cl_images(), and sets a bit for each sampler to be bound as normalised. */
bool kernel_normalize_coords(nir_shader *nir, uint32_t *samplers);

/* Turns load_kernel_input into loads from constant buffer 0, and finds constants through it. */
bool kernel_lower_input(nir_shader *nir, unsigned input_size);

/* Does in 32 bits the 64-bit arithmetic of which only the low half is used. */
bool kernel_narrow_integers(nir_shader *nir);

/* Marks short loops that load from global memory for the driver to unroll. It comes last. */
void kernel_hint_unrolling(nir_shader *nir);

nir_def *kernel_load_input(nir_builder *b, unsigned offset, unsigned components, unsigned bits);

#define kernel_load_hidden(b, field, components)                         \
   kernel_load_input(b, offsetof(struct hidden_args, field), components, \
                     8 * sizeof(((struct hidden_args *)0)->field) / (components))

#endif
