/* SPDX-License-Identifier: MIT */

/* OpenCL 1.2 has no atomic addition of floats, so programs repeat a compare-and-swap until it
 * succeeds. The rounds that fail change nothing, and the last is just such an addition.
 */

#include "nir/passes.h"
#include "util/compat.h"

struct retry_loop {
   nir_intrinsic_instr *swap;
   nir_def *address, *expected;
   nir_alu_instr *sum;
   unsigned expected_operand;

   nir_if *exit;
   bool leaves_if_true;
};

static bool
only_breaks(struct exec_list *list)
{
   nir_block *block =
      nir_cf_node_as_block(exec_node_data(nir_cf_node, exec_list_get_head(list), node));
   return exec_list_is_singular(&block->instr_list) && nir_block_ends_in_break(block) &&
          exec_list_is_singular(list);
}

/* The loop must be one block, and then a test of whether its swap found what it expected. */
static bool
match_exit(struct retry_loop *retry, nir_loop *loop)
{
   nir_block *last = nir_loop_last_block(loop);
   nir_if *exit = retry->exit = nir_block_get_following_if(nir_loop_first_block(loop));
   if (!exit || nir_cf_node_next(&exit->cf_node) != &last->cf_node ||
       !exec_list_is_empty(&last->instr_list))
      return false;

   const nir_scalar test = nir_get_scalar(exit->condition.ssa, 0);
   if (!nir_scalar_is_alu(test) ||
       (nir_scalar_alu_op(test) != nir_op_ieq && nir_scalar_alu_op(test) != nir_op_ine))
      return false;

   retry->leaves_if_true = nir_scalar_alu_op(test) == nir_op_ieq;
   if (!only_breaks(retry->leaves_if_true ? &exit->then_list : &exit->else_list) ||
       !nir_cf_list_is_empty_block(retry->leaves_if_true ? &exit->else_list : &exit->then_list))
      return false;

   for (unsigned i = 0; i < 2; i++) {
      nir_intrinsic_instr *swap =
         nir_src_as_intrinsic(nir_src_for_ssa(nir_scalar_chase_alu_src(test, i).def));
      if (swap && swap->instr.block == nir_loop_first_block(loop) &&
          (swap->intrinsic == nir_intrinsic_global_atomic_swap ||
           swap->intrinsic == nir_intrinsic_shared_atomic_swap) &&
          swap->src[1].ssa == nir_scalar_chase_alu_src(test, !i).def) {
         retry->swap = swap;
         retry->address = swap->src[0].ssa;
         retry->expected = swap->src[1].ssa;
      }
   }
   return retry->swap;
}

static bool
match_sum(struct retry_loop *retry)
{
   nir_alu_instr *sum = retry->sum = nir_src_as_alu(retry->swap->src[2]);
   if (!sum || sum->instr.block != retry->swap->instr.block)
      return false;

   if (sum->op == nir_op_fadd)
      retry->expected_operand = sum->src[1].src.ssa == retry->expected;
   else if (sum->op == nir_op_ffma && !nir_alu_instr_is_exact(sum))
      retry->expected_operand = 2;
   else
      return false;
   return sum->src[retry->expected_operand].src.ssa == retry->expected;
}

static bool
loads_the_address(const struct retry_loop *retry, const nir_intrinsic_instr *load)
{
   const bool is_shared = retry->swap->intrinsic == nir_intrinsic_shared_atomic_swap;

   return load && load->instr.block == retry->swap->instr.block &&
          load->intrinsic == (is_shared ? nir_intrinsic_load_shared : nir_intrinsic_load_global) &&
          load->src[0].ssa == retry->address;
}

/* With any other expectation the loop would wait for a value, as a lock does. */
static bool
expects_what_it_saw(const struct retry_loop *retry, nir_loop *loop)
{
   nir_instr *instr = nir_def_instr(retry->expected);

   if (instr->type == nir_instr_type_phi && instr->block == nir_loop_first_block(loop)) {
      return nir_phi_get_src_from_block(nir_instr_as_phi(instr), nir_loop_last_block(loop))
                ->src.ssa == &retry->swap->def;
   }
   return loads_the_address(retry, nir_src_as_intrinsic(retry->swap->src[1]));
}

static bool
is_apart_from_the_update(nir_src *source, void *data)
{
   const struct retry_loop *retry = data;
   return source->ssa != retry->expected && source->ssa != &retry->sum->def;
}

/* Whether a round that fails leaves no trace, and the addend owes nothing to the old value. */
static bool
rounds_are_alike(struct retry_loop *retry)
{
   for (unsigned i = 0; i < nir_op_infos[retry->sum->op].num_inputs; i++) {
      if (i != retry->expected_operand && retry->sum->src[i].src.ssa == retry->expected)
         return false;
   }

   bool has_swapped = false;
   nir_foreach_instr (instr, retry->swap->instr.block) {
      has_swapped |= instr == &retry->swap->instr;
      if (instr == &retry->swap->instr || instr == &retry->sum->instr ||
          instr == nir_def_instr(retry->expected))
         continue;

      if (instr->type == nir_instr_type_phi ||
          (!has_swapped && !nir_foreach_src(instr, is_apart_from_the_update, retry)))
         return false;
      if (instr->type != nir_instr_type_intrinsic)
         continue;

      const nir_intrinsic_instr *intr = nir_instr_as_intrinsic(instr);
      if (!(nir_intrinsic_infos[intr->intrinsic].flags & NIR_INTRINSIC_CAN_ELIMINATE) ||
          loads_the_address(retry, intr) ||
          (nir_intrinsic_has_access(intr) &&
           nir_intrinsic_access(intr) & (ACCESS_VOLATILE | ACCESS_COHERENT)))
         return false;
   }
   return retry->address != retry->expected && retry->address != &retry->sum->def;
}

static void
fuse(nir_builder *b, const struct retry_loop *retry)
{
   nir_alu_instr *sum = retry->sum;
   const unsigned bits = sum->def.bit_size;

   b->cursor = nir_before_instr(&retry->swap->instr);
   nir_def *addend = nir_ssa_for_alu_src(b, sum, retry->expected_operand == 0);
   if (sum->op == nir_op_ffma)
      addend = nir_fmul(b, addend, nir_ssa_for_alu_src(b, sum, 1));

   nir_def *old =
      retry->swap->intrinsic == nir_intrinsic_shared_atomic_swap
         ? nir_shared_atomic(b, bits, retry->address, addend, .atomic_op = nir_atomic_op_fadd)
         : nir_global_atomic(b, bits, retry->address, addend, .atomic_op = nir_atomic_op_fadd);

   nir_src_rewrite(&retry->exit->condition, nir_imm_bool(b, retry->leaves_if_true));
   nir_def_replace(&sum->def, nir_fadd(b, old, addend));
   nir_def_replace(&retry->swap->def, old);
   nir_def_replace(retry->expected, old);
}

bool
kernel_fuse_float_adds(nir_shader *nir, const struct lower_target *target)
{
   nir_function_impl *impl = nir_shader_get_entrypoint(nir);
   nir_builder b = nir_builder_create(impl);
   bool progress = false;

   compat_builder_set_exact(&b, true);
   nir_foreach_block (block, impl) {
      nir_loop *loop = nir_block_get_following_loop(block);
      struct retry_loop retry = {0};
      if (!loop || !match_exit(&retry, loop) || !match_sum(&retry) ||
          !expects_what_it_saw(&retry, loop) || !rounds_are_alike(&retry))
         continue;

      if (target->float_atomics ||
          (target->global_fp32_atomic_add && retry.swap->def.bit_size == 32 &&
           retry.swap->intrinsic == nir_intrinsic_global_atomic_swap)) {
         fuse(&b, &retry);
         progress = true;
      }
   }
   return nir_progress(progress, impl, nir_metadata_control_flow);
}
