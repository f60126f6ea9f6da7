/* SPDX-License-Identifier: MIT */

/* A sine and a cosine share most of their work. Once they are inlined, the branches for large
 * arguments hide that.
 */

#include "library.h"
#include "private.h"
#include "util/compat.h"

/* Enough for the components of the longest vector. */
#define MAX_WAITING (2 * NIR_MAX_VEC_COMPONENTS)

enum {
   PARAM_RESULT,
   PARAM_ANGLE
};

static bool
calls(const nir_call_instr *call, const char *prefix)
{
   return call->callee->name && strncmp(call->callee->name, prefix, strlen(prefix)) == 0;
}

static bool
is_sine(const nir_call_instr *call)
{
   return calls(call, LIBRARY_PREFIX "sin_f");
}

static nir_scalar
angle_of(const nir_call_instr *call)
{
   return nir_scalar_resolved(call->params[PARAM_ANGLE].ssa, 0);
}

static nir_deref_instr *
result_of(nir_builder *b, const nir_call_instr *call)
{
   return nir_build_deref_var(b, nir_src_as_deref(call->params[PARAM_RESULT])->var);
}

static void
merge(nir_call_instr *first, nir_call_instr *second)
{
   nir_builder b = nir_builder_at(nir_before_instr(&first->instr));
   nir_deref_instr *sine = result_of(&b, is_sine(first) ? first : second);
   nir_deref_instr *cosine = result_of(&b, is_sine(first) ? second : first);
   nir_def *args[] = {first->params[PARAM_ANGLE].ssa, &cosine->def};

   nir_store_deref(
      &b, sine, builtins_call(&b, "sincos", args[0]->bit_size, sine->type, args, ARRAY_SIZE(args)),
      1);
   nir_instr_remove(&first->instr);
   nir_instr_remove(&second->instr);
}

static bool
pair_in_block(nir_block *block)
{
   nir_call_instr *waiting[MAX_WAITING] = {0};
   unsigned next = 0;
   bool progress = false;

   nir_foreach_instr_safe (instr, block) {
      nir_call_instr *call = instr->type == nir_instr_type_call ? nir_instr_as_call(instr) : NULL;
      if (!call || (!is_sine(call) && !calls(call, LIBRARY_PREFIX "cos_f")))
         continue;

      unsigned i = 0;
      while (i < MAX_WAITING && (!waiting[i] || is_sine(waiting[i]) == is_sine(call) ||
                                 !nir_scalar_equal(angle_of(waiting[i]), angle_of(call))))
         i++;

      if (i < MAX_WAITING) {
         merge(waiting[i], call);
         waiting[i] = NULL;
         progress = true;
      } else {
         waiting[next++ % MAX_WAITING] = call;
      }
   }
   return progress;
}

bool
builtins_pair_sines(nir_shader *shader)
{
   if (!nir_shader_get_function_for_name(shader, LIBRARY_PREFIX "cos_f32") &&
       !nir_shader_get_function_for_name(shader, LIBRARY_PREFIX "cos_f64"))
      return false;

   /* The angle is often written out twice. */
   bool progress = nir_opt_copy_prop(shader);
   progress |= nir_opt_cse(shader);

   nir_foreach_function_impl (impl, shader) {
      bool paired = false;
      nir_foreach_block_unstructured (block, impl)
         paired |= pair_in_block(block);
      progress |= nir_progress(paired, impl, nir_metadata_control_flow);
   }
   return progress;
}
