/* SPDX-License-Identifier: MIT */

/* An access through a generic pointer tests the pointer's tag, which hides from a driver how
 * addresses differ between work-items. If the pointer is one of two, each gets an access of its
 * own, under the condition that chose it.
 */

#include "nir/passes.h"
#include "util/compat.h"

/* The derefs between an access and its pointer start with a cast. */
static nir_deref_instr *
first_deref(nir_deref_instr *deref)
{
   while (nir_deref_instr_parent(deref))
      deref = nir_deref_instr_parent(deref);
   return deref;
}

static nir_alu_instr *
choice_of_spaces(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return NULL;

   nir_intrinsic_instr *access = nir_instr_as_intrinsic(instr);
   if (access->intrinsic != nir_intrinsic_load_deref &&
       access->intrinsic != nir_intrinsic_store_deref &&
       access->intrinsic != nir_intrinsic_deref_atomic &&
       access->intrinsic != nir_intrinsic_deref_atomic_swap)
      return NULL;

   nir_deref_instr *deref = nir_src_as_deref(access->src[0]), *first = first_deref(deref);
   if (util_bitcount(deref->modes) < 2 || first->deref_type != nir_deref_type_cast)
      return NULL;

   nir_alu_instr *choice = nir_src_as_alu(first->parent);
   return choice && choice->op == nir_op_bcsel ? choice : NULL;
}

static nir_def *
clone_with_pointer(nir_builder *b, nir_instr *instr, nir_def *pointer)
{
   nir_instr *clone = nir_instr_clone(b->shader, instr);
   nir_src *source = instr->type == nir_instr_type_deref ? &nir_instr_as_deref(clone)->parent
                                                         : &nir_instr_as_intrinsic(clone)->src[0];
   nir_deref_instr *parent = nir_src_as_deref(*source);

   *source = nir_src_for_ssa(parent ? clone_with_pointer(b, &parent->instr, pointer) : pointer);
   nir_builder_instr_insert(b, clone);
   return nir_instr_def(clone);
}

static bool
split_access(nir_builder *b, nir_instr *access, UNUSED void *data)
{
   nir_alu_instr *choice = choice_of_spaces(access);
   if (!choice)
      return false;

   b->cursor = nir_before_instr(access);
   nir_push_if(b, nir_ssa_for_alu_src(b, choice, 0));
   nir_def *first = clone_with_pointer(b, access, nir_ssa_for_alu_src(b, choice, 1));
   nir_push_else(b, NULL);
   nir_def *second = clone_with_pointer(b, access, nir_ssa_for_alu_src(b, choice, 2));
   nir_pop_if(b, NULL);

   if (first)
      nir_def_rewrite_uses(nir_instr_def(access), nir_if_phi(b, first, second));
   nir_instr_remove(access);
   return true;
}

bool
kernel_split_generic_accesses(nir_shader *nir)
{
   return nir_shader_instructions_pass(nir, split_access, nir_metadata_none, NULL);
}
