/* SPDX-License-Identifier: MIT */

#include "library.h"

static nir_variable *
own_variable(nir_shader *shader, nir_variable *var, struct hash_table *copies)
{
   struct hash_entry *entry = _mesa_hash_table_search(copies, var);
   if (entry)
      return entry->data;

   nir_variable *copy = nir_variable_clone(var, shader);
   nir_shader_add_variable(shader, copy);
   _mesa_hash_table_insert(copies, var, copy);
   return copy;
}

static void
adopt_instr(nir_shader *shader, nir_instr *instr, struct hash_table *copies)
{
   if (instr->type == nir_instr_type_call) {
      nir_call_instr *call = nir_instr_as_call(instr);
      nir_function *callee = nir_shader_get_function_for_name(shader, call->callee->name);
      call->callee = callee ? callee : nir_function_clone(shader, call->callee);
   } else if (instr->type == nir_instr_type_deref) {
      nir_deref_instr *deref = nir_instr_as_deref(instr);
      if (deref->deref_type == nir_deref_type_var && nir_variable_is_global(deref->var))
         deref->var = own_variable(shader, deref->var, copies);
   }
}

void
library_copy_body(nir_function *function, const nir_function_impl *body)
{
   nir_function_set_impl(function, nir_function_impl_clone(function->shader, body));

   struct hash_table *copies = _mesa_pointer_hash_table_create(NULL);
   nir_foreach_block (block, function->impl) {
      nir_foreach_instr (instr, block)
         adopt_instr(function->shader, instr, copies);
   }
   _mesa_hash_table_destroy(copies, NULL);
}
