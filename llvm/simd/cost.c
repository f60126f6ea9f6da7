/* SPDX-License-Identifier: MIT */

#include "cost.h"

#include "access.h"
#include "util/compat.h"
#include "util/u_math.h"

#define TYPICAL_TRIP_COUNT 16

/* Lanes idle in masked loops, while scalar code mispredicts their branches. */
#define MASKED_LOOP_WASTE 2.2f
#define BRANCH_CYCLES     2.0f

static unsigned
registers_for(const struct gang *gang, unsigned bits)
{
   return DIV_ROUND_UP(bits * gang->lanes, 32 * simd_isa_lanes(gang->isa));
}

static unsigned
access_instrs(const nir_shader *nir, const struct access *access, const struct gang *gang)
{
   unsigned words =
      DIV_ROUND_UP(access->components * access->element_bytes, MAX2(access->element_bytes, 4));
   unsigned vectors = words * registers_for(gang, MAX2(access->element_bytes, 4) * 8);
   unsigned shuffles = vectors * util_logbase2_ceil(words);

   if (access->kind == ACCESS_MODIFY)
      return gang->lanes * 4;
   if (access->pattern == PATTERN_BROADCAST)
      return access->components;
   if (access->pattern == PATTERN_DENSE)
      return vectors + shuffles + (access->needs_test ? 6 : 0);
   if (scratch_is_tiny(nir, access))
      return 2 * nir->scratch_size / access->element_bytes;

   unsigned per_lane = access->shape.kind == SHAPE_VARYING ? 3 : 2;
   return gang->lanes * (per_lane + (access->kind == ACCESS_STORE ? 3 : 0)) + shuffles;
}

static bool
divides(nir_op op)
{
   return op == nir_op_fdiv || op == nir_op_fsqrt || op == nir_op_frsq || op == nir_op_frcp ||
          op == nir_op_udiv || op == nir_op_idiv || op == nir_op_umod || op == nir_op_irem;
}

static unsigned
alu_instrs(nir_alu_instr *alu, struct shape shape, const struct gang *gang)
{
   unsigned weight = divides(alu->op) ? 8 : 1;

   if (nir_op_is_vec_or_mov(alu->op))
      return 0;
   if (shape.kind != SHAPE_VARYING)
      return weight;
   if (alu->op == nir_op_umul_high || alu->op == nir_op_imul_high)
      weight = alu->def.bit_size == 64 ? 14 : 4;
   return weight * registers_for(gang, MAX2(alu->def.bit_size, nir_src_bit_size(alu->src[0].src)));
}

static unsigned
block_instrs(nir_block *block, const struct shapes *shapes, bool *has_gathers)
{
   const struct gang *gang = shapes->gang;
   unsigned total = 0;

   nir_foreach_instr (instr, block) {
      nir_def *def = nir_instr_def(instr);
      struct shape shape = def ? shapes->of_def[def->index] : (struct shape){SHAPE_VARYING};
      unsigned parts = shape_num_parts(shape, gang);
      struct access access;

      if (access_init(&access, shapes, instr)) {
         total += parts * access_instrs(shapes->nir, &access, gang);
         *has_gathers |= access.pattern == PATTERN_SCATTERED && access.space <= SPACE_BUFFER &&
                         access.kind != ACCESS_MODIFY;
      } else if (instr->type == nir_instr_type_alu) {
         total += parts * alu_instrs(nir_instr_as_alu(instr), shape, gang);
      } else if (instr->type == nir_instr_type_intrinsic ||
                 (instr->type == nir_instr_type_phi && block_merges_lanes(shapes, block))) {
         total += parts;
      }
   }
   return total;
}

static float
block_frequency(nir_block *block, const struct shapes *shapes)
{
   float frequency = 1;

   for (nir_cf_node *node = block->cf_node.parent; node->type != nir_cf_node_function;
        node = node->parent) {
      if (node->type == nir_cf_node_loop) {
         bool masked = loop_flags(shapes, nir_cf_node_as_loop(node)) && shapes->gang->lanes > 1;
         frequency *= TYPICAL_TRIP_COUNT * (masked ? MASKED_LOOP_WASTE : 1);
      } else {
         frequency *= if_is_masked(shapes, nir_cf_node_as_if(node)) ? 0.8f : 0.6f;
      }
   }
   return frequency;
}

static bool
is_scalar_loop(nir_loop *loop, const struct shapes *shapes)
{
   nir_foreach_block_in_cf_node (block, &loop->cf_node) {
      nir_foreach_instr (instr, block) {
         nir_scalar operands[MAX_OPERANDS];
         for (unsigned i = instr_operands(instr, operands); i > 0; i--) {
            if (shape_of(shapes, operands[i - 1]).kind != SHAPE_UNIFORM)
               return false;
         }
      }
   }
   return true;
}

struct cost
cost_estimate(nir_function_impl *impl, const struct shapes *shapes)
{
   struct cost cost = {0};
   float hottest = 0;

   nir_foreach_block (block, impl) {
      unsigned instrs = block_instrs(block, shapes, &cost.has_gathers);
      float cycles = (float)instrs / 2 + (nir_block_get_following_if(block) ? BRANCH_CYCLES : 0);
      nir_loop *loop = enclosing_loop(&block->cf_node);

      cycles *= block_frequency(block, shapes);
      cost.cycles += cycles;
      cost.size += instrs;
      cost.has_loops |= loop != NULL;
      cost.has_scalar_loop |=
         loop && block == nir_loop_first_block(loop) && is_scalar_loop(loop, shapes);

      if (cycles > hottest) {
         hottest = cycles;
         cost.hot_loop_is_masked = loop && loop_flags(shapes, loop);
      }
   }
   return cost;
}

static unsigned
latency(nir_instr *instr)
{
   if (instr->type != nir_instr_type_alu)
      return instr->type == nir_instr_type_intrinsic ? 8 : 0;

   nir_alu_instr *alu = nir_instr_as_alu(instr);
   bool is_float =
      nir_alu_type_get_base_type(nir_op_infos[alu->op].input_types[0]) == nir_type_float;
   return divides(alu->op) ? 16 : is_float || alu->op == nir_op_imul ? 4 : 1;
}

/* The longest chain of vector instructions. */
static unsigned
block_latency(nir_block *block, const struct shapes *shapes, unsigned *ready)
{
   unsigned longest = 0;

   nir_foreach_instr (instr, block) {
      nir_def *def = nir_instr_def(instr);
      if (!def || shapes->of_def[def->index].kind != SHAPE_VARYING)
         continue;

      nir_scalar operands[MAX_OPERANDS];
      unsigned count = instr_operands(instr, operands), start = 0;
      for (unsigned i = 0; i < count; i++) {
         if (nir_def_instr(operands[i].def)->block == block)
            start = MAX2(start, ready[operands[i].def->index]);
      }
      ready[def->index] = start + latency(instr);
      longest = MAX2(longest, ready[def->index]);
   }
   return longest;
}

float
cost_latency_ratio(nir_function_impl *impl, const struct shapes *shapes)
{
   unsigned *ready = rzalloc_array(NULL, unsigned, impl->ssa_alloc);
   float waiting = 0, working = 1;
   bool has_gathers = false;

   nir_foreach_block (block, impl) {
      float frequency = block_frequency(block, shapes);
      waiting += frequency * (float)block_latency(block, shapes, ready);
      working += frequency * (float)block_instrs(block, shapes, &has_gathers) / 3;
   }

   ralloc_free(ready);
   return waiting / working;
}

/* From one instruction index to another. */
struct interval {
   unsigned begin, end;
};

static void
extend_to_use(struct interval *interval, nir_def *def, nir_block *block, unsigned ip)
{
   /* What a loop uses from outside stays live all the way round. */
   nir_loop *loop = enclosing_loop(&block->cf_node);
   bool from_outside = loop && nir_def_instr(def)->block->index < nir_loop_first_block(loop)->index;
   unsigned begin = from_outside ? nir_loop_first_block(loop)->start_ip : nir_def_instr(def)->index;

   interval->begin = interval->end ? MIN2(interval->begin, begin) : begin;
   interval->end = MAX2(interval->end, from_outside ? nir_loop_last_block(loop)->end_ip : ip);
}

static void
find_intervals(nir_block *block, const struct shapes *shapes, struct interval *intervals)
{
   nir_foreach_instr (instr, block) {
      nir_scalar operands[MAX_OPERANDS];
      unsigned count = instr_operands(instr, operands);

      for (unsigned i = 0; i < count; i++)
         extend_to_use(&intervals[operands[i].def->index], operands[i].def, block, instr->index);
   }

   if (!block->successors[0] || block->successors[1])
      return;
   nir_foreach_phi (phi, block->successors[0]) {
      nir_def *source = src_scalar(&nir_phi_get_src_from_block(phi, block)->src).def;
      extend_to_use(&intervals[source->index], source, block, block->end_ip);
   }
}

unsigned
cost_register_pressure(nir_function_impl *impl, const struct shapes *shapes)
{
   unsigned num_ips = nir_index_instrs(impl), deepest = 0;
   struct interval *intervals = rzalloc_array(NULL, struct interval, impl->ssa_alloc);
   int *changes = rzalloc_array(intervals, int, num_ips + 1);

   nir_foreach_block (block, impl)
      deepest = MAX2(deepest, loop_depth(&block->cf_node));
   nir_foreach_block (block, impl) {
      if (loop_depth(&block->cf_node) == deepest)
         find_intervals(block, shapes, intervals);
   }

   nir_foreach_block (block, impl) {
      nir_foreach_instr (instr, block) {
         nir_def *def = nir_instr_def(instr);
         if (!def || shapes->of_def[def->index].kind != SHAPE_VARYING || def->bit_size == 1)
            continue;

         int registers = (int)(def->num_components * registers_for(shapes->gang, def->bit_size));
         changes[intervals[def->index].begin] += registers;
         changes[intervals[def->index].end] -= registers;
      }
   }

   int live = 0, most = 1;
   for (unsigned ip = 0; ip < num_ips; ip++) {
      live += changes[ip];
      most = MAX2(most, live);
   }

   ralloc_free(intervals);
   return most;
}
