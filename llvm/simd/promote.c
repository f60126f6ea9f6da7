/* SPDX-License-Identifier: MIT */

/* Turns the emitter's variables into values. For each variable LLVM's own pass visits every block
 * that a store dominates, which takes minutes in a kernel with thousands of branches. This one
 * looks back from each load, so it visits only the blocks in which the variable is live.
 */

#include "machine.h"

#include <llvm-c/Core.h>

#include "util/compat.h"
#include "util/hash_table.h"
#include "util/u_dynarray.h"

struct promotion {
   LLVMBuilderRef builder;

   /* For each variable, a table from blocks to what holds its value at their end: a store or a
    * phi. A stored value may itself be a load that is yet to be replaced.
    */
   struct hash_table *variables;

   struct util_dynarray exposed_loads, phis, dead;
};

struct new_phi {
   LLVMValueRef phi;
   struct hash_table *at_end;
};

static bool
is_plain_variable(LLVMValueRef variable)
{
   LLVMTypeRef type = LLVMGetAllocatedType(variable);

   for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      LLVMValueRef value = LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);

      if (!value || value == variable || LLVMTypeOf(value) != type || LLVMGetVolatile(user))
         return false;
   }
   return true;
}

static void *
look_up(struct hash_table *table, const void *key)
{
   const struct hash_entry *entry = _mesa_hash_table_search(table, key);
   return entry ? entry->data : NULL;
}

static LLVMValueRef
held_value(LLVMValueRef holder)
{
   return LLVMIsAStoreInst(holder) ? LLVMGetOperand(holder, 0) : holder;
}

static void
scan_instruction(struct promotion *p, LLVMBasicBlockRef block, LLVMValueRef instr)
{
   const bool stores = LLVMIsAStoreInst(instr);

   if (LLVMIsAAllocaInst(instr) && is_plain_variable(instr))
      _mesa_hash_table_insert(p->variables, instr, _mesa_pointer_hash_table_create(p->variables));
   if (!stores && !LLVMIsALoadInst(instr))
      return;

   struct hash_table *at_end = look_up(p->variables, LLVMGetOperand(instr, stores));
   if (!at_end)
      return;

   LLVMValueRef earlier = look_up(at_end, block);
   if (stores)
      _mesa_hash_table_insert(at_end, block, instr);
   else if (earlier)
      LLVMReplaceAllUsesWith(instr, held_value(earlier));
   else
      util_dynarray_append_typed(&p->exposed_loads, LLVMValueRef, instr);
   util_dynarray_append_typed(&p->dead, LLVMValueRef, instr);
}

static LLVMUseRef
first_edge(LLVMBasicBlockRef block)
{
   return LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
}

static LLVMBasicBlockRef
edge_source(LLVMUseRef edge)
{
   return LLVMGetInstructionParent(LLVMGetUser(edge));
}

/* Every value that enters a block gets a phi at first. Its sources are added later. */
static LLVMValueRef
value_at_start(struct promotion *p, struct hash_table *at_end, LLVMBasicBlockRef block,
               LLVMTypeRef type)
{
   if (!first_edge(block))
      return LLVMGetUndef(type);

   LLVMPositionBuilder(p->builder, block, LLVMGetFirstInstruction(block));
   const struct new_phi phi = {LLVMBuildPhi(p->builder, type, ""), at_end};

   util_dynarray_append_typed(&p->phis, struct new_phi, phi);
   if (!look_up(at_end, block))
      _mesa_hash_table_insert(at_end, block, phi.phi);
   return phi.phi;
}

static void
add_sources(struct promotion *p, struct new_phi phi)
{
   LLVMBasicBlockRef block = LLVMGetInstructionParent(phi.phi);

   for (LLVMUseRef edge = first_edge(block); edge; edge = LLVMGetNextUse(edge)) {
      LLVMBasicBlockRef from = edge_source(edge);
      LLVMValueRef holder = look_up(phi.at_end, from);
      LLVMValueRef value =
         holder ? held_value(holder) : value_at_start(p, phi.at_end, from, LLVMTypeOf(phi.phi));

      LLVMAddIncoming(phi.phi, &value, &from, 1);
   }
}

/* Returns NULL if the phi does choose between values. */
static LLVMValueRef
only_source(LLVMValueRef phi)
{
   LLVMValueRef only = NULL;

   for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
      LLVMValueRef source = LLVMGetIncomingValue(phi, i);

      if (source != phi && only && source != only)
         return NULL;
      only = source == phi ? only : source;
   }
   return only ? only : LLVMGetUndef(LLVMTypeOf(phi));
}

/* The newest are the nearest to the stores, so they go first. */
static bool
remove_trivial_phis(struct promotion *p)
{
   bool progress = false;

   util_dynarray_foreach_reverse (&p->phis, struct new_phi, entry) {
      LLVMValueRef only = entry->phi ? only_source(entry->phi) : NULL;
      if (only) {
         LLVMReplaceAllUsesWith(entry->phi, only);
         LLVMInstructionEraseFromParent(entry->phi);
         entry->phi = NULL;
         progress = true;
      }
   }
   return progress;
}

static void
resolve_load(struct promotion *p, LLVMValueRef load)
{
   struct hash_table *at_end = look_up(p->variables, LLVMGetOperand(load, 0));
   LLVMBasicBlockRef block = LLVMGetInstructionParent(load);
   LLVMValueRef holder = look_up(at_end, block);

   if (!holder || LLVMIsAStoreInst(holder))
      holder = value_at_start(p, at_end, block, LLVMTypeOf(load));
   LLVMReplaceAllUsesWith(load, holder);
}

void
machine_promote_variables(LLVMValueRef function)
{
   struct promotion p = {
      .builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(LLVMGetGlobalParent(function))),
      .variables = _mesa_pointer_hash_table_create(NULL),
   };
   util_dynarray_init(&p.exposed_loads, p.variables);
   util_dynarray_init(&p.phis, p.variables);
   util_dynarray_init(&p.dead, p.variables);

   for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
        block = LLVMGetNextBasicBlock(block)) {
      for (LLVMValueRef i = LLVMGetFirstInstruction(block); i; i = LLVMGetNextInstruction(i))
         scan_instruction(&p, block, i);
   }

   util_dynarray_foreach (&p.exposed_loads, LLVMValueRef, load)
      resolve_load(&p, *load);
   for (unsigned i = 0; i < util_dynarray_num_elements(&p.phis, struct new_phi); i++)
      add_sources(&p, *util_dynarray_element(&p.phis, struct new_phi, i));

   util_dynarray_foreach (&p.dead, LLVMValueRef, instr)
      LLVMInstructionEraseFromParent(*instr);
   hash_table_foreach (p.variables, variable)
      LLVMInstructionEraseFromParent((LLVMValueRef)variable->key);
   while (remove_trivial_phis(&p))
      ;

   LLVMDisposeBuilder(p.builder);
   ralloc_free(p.variables);
}
