/* SPDX-License-Identifier: MIT */

#include "compiler/nir/nir_builder.h"
#include "util/argument_load.h"
#include "util/compat.h"

#include "factors.h"

/* Enough for a step of one double, counted in bytes. */
#define MAX_FOLDED_VALUE 8

enum {
   /* On an instruction: its result is computed from a work-item's id. */
   FROM_ID = 1,
};

static bool
loads_argument(const nir_intrinsic_instr *load)
{
   return is_argument_load(load) && load->def.num_components == 1 && load->def.bit_size >= 32;
}

/* Returns the count if it is none of them. */
static unsigned
factor_index(const struct cpu_factors *factors, const nir_intrinsic_instr *load)
{
   unsigned i = 0;
   while (i < factors->count && (factors->offsets[i] != nir_src_as_uint(load->src[1]) ||
                                 factors->sizes[i] != load->def.bit_size / 8))
      i++;
   return i;
}

static void
add_factor(struct cpu_factors *factors, nir_scalar value)
{
   while (nir_scalar_is_alu(value) && nir_op_infos[nir_scalar_alu_op(value)].is_conversion &&
          nir_op_infos[nir_scalar_alu_op(value)].input_types[0] != nir_type_float)
      value = nir_scalar_chase_alu_src(value, 0);
   if (!nir_scalar_is_intrinsic(value))
      return;

   const nir_intrinsic_instr *load = nir_instr_as_intrinsic(nir_def_instr(value.def));
   if (loads_argument(load) && factor_index(factors, load) == factors->count &&
       factors->count < CPU_MAX_FACTORS) {
      factors->offsets[factors->count] = nir_src_as_uint(load->src[1]);
      factors->sizes[factors->count++] = load->def.bit_size / 8;
   }
}

static bool
is_not_from_id(nir_src *source, UNUSED void *data)
{
   return nir_def_instr(source->ssa)->pass_flags != FROM_ID;
}

static bool
is_from_id(nir_instr *instr)
{
   if (instr->type != nir_instr_type_intrinsic)
      return !nir_foreach_src(instr, is_not_from_id, NULL);

   nir_intrinsic_op op = nir_instr_as_intrinsic(instr)->intrinsic;
   return op == nir_intrinsic_load_global_invocation_id ||
          op == nir_intrinsic_load_local_invocation_id;
}

struct cpu_factors
cpu_find_factors(nir_shader *nir)
{
   struct cpu_factors factors = {0};

   nir_shader_clear_pass_flags(nir);
   nir_foreach_block (block, nir_shader_get_entrypoint(nir)) {
      nir_foreach_instr (instr, block) {
         instr->pass_flags = is_from_id(instr) ? FROM_ID : 0;
         nir_alu_instr *alu = instr->type == nir_instr_type_alu ? nir_instr_as_alu(instr) : NULL;
         if (!alu || instr->pass_flags != FROM_ID ||
             (alu->op != nir_op_imul && alu->op != nir_op_imul24 && alu->op != nir_op_umul24))
            continue;

         for (unsigned i = 0; i < 2; i++)
            add_factor(&factors, nir_scalar_resolved(alu->src[i].src.ssa, alu->src[i].swizzle[0]));
      }
   }
   return factors;
}

struct cpu_factor_key
cpu_read_factors(const struct cpu_factors *factors, const void *arguments)
{
   struct cpu_factor_key key = {0};

   for (unsigned i = 0; i < factors->count; i++) {
      /* The processors that we compile for are little-endian. */
      uint64_t value = 0;
      memcpy(&value, (const uint8_t *)arguments + factors->offsets[i], factors->sizes[i]);
      key.values[i] = value <= MAX_FOLDED_VALUE ? value : 0;
   }
   return key;
}

struct folding {
   const struct cpu_factors *factors;
   const struct cpu_factor_key *key;
};

static bool
fold_factor(nir_builder *b, nir_intrinsic_instr *load, void *data)
{
   const struct folding *folding = data;
   if (!loads_argument(load))
      return false;

   unsigned i = factor_index(folding->factors, load);
   if (i == folding->factors->count || !folding->key->values[i])
      return false;

   b->cursor = nir_before_instr(&load->instr);
   nir_def_replace(&load->def, nir_imm_intN_t(b, folding->key->values[i], load->def.bit_size));
   return true;
}

bool
cpu_nir_fold_factors(nir_shader *nir, const struct cpu_factors *factors,
                     const struct cpu_factor_key *key)
{
   return nir_shader_intrinsics_pass(nir, fold_factor, nir_metadata_control_flow,
                                     &(struct folding){factors, key});
}
