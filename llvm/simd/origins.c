/* SPDX-License-Identifier: MIT */

#include "origins.h"

#include "util/argument_load.h"

struct origin
origin_of(const struct origins *origins, nir_scalar value)
{
   if (is_computed(value))
      return origins->of_def[value.def->index];
   if (nir_scalar_is_const(value) && llabs(nir_scalar_as_int(value) / 2) <= UINT32_MAX)
      return (struct origin){ORIGIN_NONE};
   return (struct origin){ORIGIN_POINTER, value};
}

static bool
origins_equal(struct origin a, struct origin b)
{
   return a.kind == b.kind && (a.kind != ORIGIN_POINTER || nir_scalar_equal(a.pointer, b.pointer));
}

/* Shifts also put pointers together, from their halves or to align them. */
static bool
is_scaled_index(const nir_alu_instr *alu)
{
   for (unsigned i = 0; i < 2; i++) {
      nir_scalar operand = alu_scalar(alu, i);
      if (nir_scalar_is_alu(operand) &&
          (nir_scalar_alu_op(operand) == nir_op_ushr ||
           nir_scalar_alu_op(operand) == nir_op_udiv) &&
          operand.def->bit_size == 64 && !nir_scalar_is_alu(nir_scalar_chase_alu_src(operand, 0)))
         return false;
   }

   nir_scalar shift = alu_scalar(alu, 1);
   return alu->op != nir_op_ishl || !nir_scalar_is_const(shift) || nir_scalar_as_uint(shift) < 32;
}

static struct origin
origin_of_alu(const struct origins *origins, nir_alu_instr *alu)
{
   const struct origin itself = {ORIGIN_POINTER, nir_get_scalar(&alu->def, 0)};

   switch (alu->op) {
   case nir_op_iadd: {
      struct origin a = origin_of(origins, alu_scalar(alu, 0)),
                    b = origin_of(origins, alu_scalar(alu, 1));
      if (a.kind == ORIGIN_UNREACHED || b.kind == ORIGIN_UNREACHED)
         return (struct origin){ORIGIN_UNREACHED};
      if (a.kind == ORIGIN_NONE || b.kind == ORIGIN_NONE)
         return a.kind == ORIGIN_NONE ? b : a;

      /* Either may be a count of bytes. If lanes share the sum, it is as good a base. */
      return shape_is_lane_uniform(shape_of(origins->shapes, itself.pointer))
                ? itself
                : (struct origin){ORIGIN_UNCLEAR};
   }
   case nir_op_ineg: {
      struct origin negated = origin_of(origins, alu_scalar(alu, 0));
      return negated.kind <= ORIGIN_NONE ? negated : (struct origin){ORIGIN_UNCLEAR};
   }
   case nir_op_u2u64:
   case nir_op_i2i64:
      return (struct origin){ORIGIN_NONE};
   case nir_op_imul:
   case nir_op_ishl:
      return (struct origin){is_scaled_index(alu) ? ORIGIN_NONE : ORIGIN_UNCLEAR};
   default:
      return itself;
   }
}

static struct origin
origin_of_phi(const struct origins *origins, nir_phi_instr *phi)
{
   const struct origin itself = {ORIGIN_POINTER, nir_get_scalar(&phi->def, 0)};
   struct origin common = origins->of_def[phi->def.index];

   nir_foreach_phi_src (src, phi) {
      struct origin origin = origin_of(origins, src_scalar(&src->src));
      if (common.kind == ORIGIN_UNREACHED)
         common = origin;
      else if (origin.kind != ORIGIN_UNREACHED && !origins_equal(common, origin))
         return itself;
   }
   return common;
}

struct origins *
origins_analyze(nir_function_impl *impl, const struct shapes *shapes)
{
   struct origins *origins = ralloc(shapes, struct origins);
   *origins = (struct origins){shapes, rzalloc_array(origins, struct origin, impl->ssa_alloc)};

   bool changed;
   do {
      changed = false;
      nir_foreach_block (block, impl) {
         nir_foreach_instr (instr, block) {
            nir_def *def = nir_instr_def(instr);
            if (!def || def->bit_size != 64 || !is_computed(nir_get_scalar(def, 0)))
               continue;

            struct origin origin = instr->type == nir_instr_type_phi
                                      ? origin_of_phi(origins, nir_instr_as_phi(instr))
                                      : origin_of_alu(origins, nir_instr_as_alu(instr));
            changed |= !origins_equal(origins->of_def[def->index], origin);
            origins->of_def[def->index] = origin;
         }
      }
   } while (changed);

   return origins;
}

int
origins_argument(const struct origins *origins, const struct access *access)
{
   if (access->space > SPACE_BUFFER)
      return -1;

   struct origin origin = origin_of_access(origins, access);
   if (origin.kind != ORIGIN_POINTER || !nir_scalar_is_intrinsic(origin.pointer))
      return -1;

   nir_intrinsic_instr *load = nir_instr_as_intrinsic(nir_def_instr(origin.pointer.def));
   if (!is_argument_load(load))
      return -1;

   uint64_t slot = nir_src_as_uint(load->src[1]) / sizeof(uint64_t) + origin.pointer.comp;
   return slot < MAX_ARGUMENT_SLOTS ? (int)slot : -1;
}

bool
origins_may_overlap(const struct origins *origins, const struct access *a, const struct access *b)
{
   if (a->space > SPACE_BUFFER || b->space > SPACE_BUFFER)
      return a->space == b->space;

   int first = origins_argument(origins, a), second = origins_argument(origins, b);
   return !origins->shapes->gang->key.disjoint_arguments || first < 0 || second < 0 ||
          first == second;
}
