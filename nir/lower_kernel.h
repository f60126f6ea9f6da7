/* SPDX-License-Identifier: MIT */

/* SPIR-V to a NIR kernel that any Gallium driver takes: one function, explicit I/O, and all
 * arguments in constant buffer 0. It runs in the helper, since neither vtn nor NIR survives bad
 * input or a failed allocation.
 */

#ifndef TREFOIL_NIR_LOWER_KERNEL_H
#define TREFOIL_NIR_LOWER_KERNEL_H

#include "compiler/nir/nir.h"

#include "util/compile_job.h"

struct spirv_module;

/* All that the result depends on besides the module. It is hashed, so zero it first. */
struct lower_target {
   /* The driver's, without the callbacks. */
   nir_shader_compiler_options nir;

   uint32_t module_flags;
   uint32_t max_workgroup_size;
   /* 0 unless the device has just one. */
   uint32_t subgroup_size;
   bool ieee_fp32;
   bool native_transcendentals;
   bool float_atomics, global_fp32_atomic_add;
   bool images_as_deref, samplers_as_deref;
   bool normalizes_volumes;
   bool hint_unrolling;
   bool print_nir;
};

/* Writes the reply to HELPER_JOB_LOWER, or sets module->error. */
bool lower_kernel(struct spirv_module *module, const char *name, const struct lower_target *target,
                  struct blob *reply);

#endif
