/* SPDX-License-Identifier: MIT */

/* OpenCL's built-in functions.
 *
 * vtn offers us each instruction before it translates it. A built-in becomes
 * plain NIR, or a call into a library that is converted when Trefoil is built
 * and stored one function at a time, so that a kernel pays only for what it
 * calls. vtn needs no clc_shader. Pointers are 64 bits wide.
 */

#ifndef TREFOIL_NIR_BUILTINS_H
#define TREFOIL_NIR_BUILTINS_H

#include <stdbool.h>

struct nir_builder;
struct nir_def;
struct nir_shader;
struct spirv_to_nir_options;

/* Whether fma is fused comes from the shader's lower_ffma options. */
struct builtins_options {
   /* The device has instructions for fsin, fcos, fexp2, flog2 and fpow.
    * Without them, none of these opcodes is emitted.
    */
   bool native_transcendentals;

   /* -cl-unsafe-math-optimizations, or -cl-fast-relaxed-math. */
   bool relaxed_math;

   /* The most work-items that a group of this device can have. */
   unsigned max_workgroup_size;

   /* 0 if the device has no operations on sub-groups. */
   unsigned subgroup_size;
};

/* The options must outlive the call of spirv_to_nir(). */
void builtins_configure_vtn(struct spirv_to_nir_options *vtn,
                            const struct builtins_options *options);

/* Gives a body to each built-in that the shader calls, and lowers
 * convert_alu_types. Run it straight after spirv_to_nir(), before looking for
 * undefined functions and before inlining.
 * The bodies may hold system values, barriers, and shared and constant
 * variables. Their arithmetic is exact, and must stay so under relaxed math.
 */
bool builtins_link(struct nir_shader *shader);

/* The library defines imports by this and their plain name. */
#define BUILTINS_IMPORT_PREFIX "__trefoil_import_"

/* Whether builtins_link() has a body for this imported function. */
bool builtins_define(const char *mangled_name);

/* Leaves the operations on sub-groups that all drivers have. */
bool builtins_lower_subgroups(struct nir_shader *shader, unsigned subgroup_size);

/* Makes each atomic on floats a compare-and-swap loop. Needs derefs. */
bool builtins_lower_float_atomics(struct nir_shader *shader);

/* The product of three sizes. */
struct nir_def *builtins_build_volume(struct nir_builder *b, struct nir_def *size);

#endif
