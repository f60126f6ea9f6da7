/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_NIR_BUILTINS_PRIVATE_H
#define TREFOIL_NIR_BUILTINS_PRIVATE_H

#include "nir/builtins.h"

#include "OpenCL.std.h"
#include "nir_builder.h"

#define BUILTIN_MAX_ARGS 3

/* A call of a function of the OpenCL.std instruction set. */
struct std_call {
   enum OpenCLstd_Entrypoints op;
   const struct glsl_type *type;
   nir_def *args[BUILTIN_MAX_ARGS];
   unsigned num_args;
};

/* These return NULL for a function that is not theirs. */
nir_def *builtins_build_math(nir_builder *b, const struct std_call *call,
                             const struct builtins_options *options);
nir_def *builtins_build_inline(nir_builder *b, const struct std_call *call);

/* The instruction that vtn should translate in place of this one. */
enum OpenCLstd_Entrypoints builtins_substitute(const struct std_call *call,
                                               const struct builtins_options *options);

nir_def *builtins_build_is_normal(nir_builder *b, nir_def *x);
nir_def *builtins_build_dot(nir_builder *b, nir_def *x, nir_def *y);

/* Calls the library's function of that name for floats of bit_size. */
nir_def *builtins_call(nir_builder *b, const char *name, unsigned bit_size,
                       const struct glsl_type *result, nir_def **args, unsigned num_args);

/* Calls a function by vtn's convention. The result's type is NULL for none. */
nir_def *builtins_call_function(nir_builder *b, nir_function *function,
                                const struct glsl_type *result, nir_def **args, unsigned num_args);

nir_function *builtins_declare(nir_shader *shader, const char *name, bool has_result,
                               nir_def **args, unsigned num_args);

/* Offset and count are scalars of any width. Unlike NIR's opcodes, these take any width too. */
nir_def *builtins_build_bitfield_insert(nir_builder *b, nir_def *base, nir_def *insert,
                                        nir_def *offset, nir_def *count);
nir_def *builtins_build_bitfield_extract(nir_builder *b, nir_def *base, nir_def *offset,
                                         nir_def *count, bool is_signed);
nir_def *builtins_build_bit_reverse(nir_builder *b, nir_def *x);

bool builtins_lower_conversions(nir_shader *shader);

/* Makes one call of sincos() out of a sin() and a cos() of the same value in one block. */
bool builtins_pair_sines(nir_shader *shader);

enum group_scan {
   GROUP_REDUCE,
   GROUP_INCLUSIVE,
   GROUP_EXCLUSIVE,
};

nir_def *builtins_build_group_scan(nir_builder *b, enum group_scan scan, nir_op op, nir_def *value,
                                   const struct builtins_options *options);
nir_def *builtins_build_group_broadcast(nir_builder *b, nir_def *value, nir_def *local_id,
                                        const struct builtins_options *options);
void builtins_build_async_copy(nir_builder *b, nir_deref_instr *dst, nir_deref_instr *src,
                               nir_def *count, nir_def *stride);

/* vtn's functions have no structured control flow yet, so code that needs it goes in a new one. */
nir_builder builtins_begin_function(nir_builder *caller, const char *name, bool has_result,
                                    nir_def **args, unsigned num_args);
nir_def *builtins_return_and_call(nir_builder *b, nir_def *result, nir_builder *caller,
                                  nir_def **args, unsigned num_args);

enum pipe_side {
   PIPE_READING,
   PIPE_WRITING,
};

struct pipe_call {
   nir_def *pipe;
   enum pipe_side side;
   mesa_scope scope; /* of those that reserve or commit together */
   unsigned packet_size, packet_alignment;
};

nir_def *builtins_build_pipe_reserve(nir_builder *b, const struct pipe_call *call, nir_def *count,
                                     const struct builtins_options *options);
void builtins_build_pipe_commit(nir_builder *b, const struct pipe_call *call, nir_def *reservation);

/* Without a reservation and an index, this reserves one packet and commits it. */
nir_def *builtins_build_pipe_access(nir_builder *b, const struct pipe_call *call,
                                    nir_def *reservation, nir_def *index, nir_deref_instr *packet);

nir_def *builtins_build_pipe_is_reservation(nir_builder *b, nir_def *reservation);
nir_def *builtins_build_pipe_count(nir_builder *b, nir_def *pipe);
nir_def *builtins_build_pipe_capacity(nir_builder *b, nir_def *pipe);

#endif
