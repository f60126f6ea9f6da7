/* SPDX-License-Identifier: MIT */

/* Atomics on floats, for drivers that have them on integers alone. */

#include "private.h"
#include "util/compat.h"

static bool
is_float_atomic(const nir_instr *instr, const void *data)
{
   if (instr->type != nir_instr_type_intrinsic)
      return false;

   const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   return intr->intrinsic == nir_intrinsic_deref_atomic &&
          nir_atomic_op_type(nir_intrinsic_atomic_op(intr)) == nir_type_float;
}

static nir_def *
lower_float_atomic(nir_builder *b, nir_instr *instr, void *data)
{
   nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
   nir_atomic_op atomic = nir_intrinsic_atomic_op(intr);
   nir_op op = atomic == nir_atomic_op_fadd   ? nir_op_fadd
               : atomic == nir_atomic_op_fmin ? nir_op_fmin
                                              : nir_op_fmax;
   unsigned bits = intr->def.bit_size;
   compat_builder_set_exact(b, true);

   nir_variable *seen = nir_local_variable_create(b->impl, glsl_uintN_t_type(bits), NULL);
   nir_store_var(b, seen, nir_load_deref(b, nir_src_as_deref(intr->src[0])), 1);
   nir_push_loop(b);
   nir_def *expected = nir_load_var(b, seen);
   nir_def *found = nir_deref_atomic_swap(b, bits, intr->src[0].ssa, expected,
                                          nir_build_alu2(b, op, expected, intr->src[1].ssa),
                                          .atomic_op = nir_atomic_op_cmpxchg);
   nir_store_var(b, seen, found, 1);
   nir_break_if(b, nir_ieq(b, found, expected));
   nir_pop_loop(b, NULL);
   return nir_load_var(b, seen);
}

bool
builtins_lower_float_atomics(nir_shader *shader)
{
   bool progress = nir_shader_lower_instructions(shader, is_float_atomic, lower_float_atomic, NULL);
   if (progress) {
      nir_foreach_function_impl (impl, shader)
         nir_rematerialize_derefs_in_use_blocks_impl(impl);
   }
   return progress;
}
