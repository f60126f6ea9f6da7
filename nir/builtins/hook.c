/* SPDX-License-Identifier: MIT */

/* Picks out the SPIR-V instructions that we translate ourselves. Only this file knows vtn. */

#include "vtn_private.h"

#include "private.h"
#include "util/compat.h"

#define EXT_INST_OPERANDS 5

static bool
is_value_function(enum OpenCLstd_Entrypoints op)
{
   return op < OpenCLstd_Vloadn || op > OpenCLstd_Prefetch;
}

static bool
translate_std(struct vtn_builder *b, const uint32_t *w, unsigned count,
              const struct builtins_options *options)
{
   if (vtn_value(b, w[3], vtn_value_type_extension)->ext_handler != vtn_handle_opencl_instruction ||
       !is_value_function(w[4]))
      return false;

   struct std_call call = {
      .op = w[4],
      .type = vtn_get_type(b, w[1])->type,
      .num_args = count - EXT_INST_OPERANDS,
   };
   vtn_fail_if(call.num_args < 1 || call.num_args > BUILTIN_MAX_ARGS,
               "OpenCL.std instruction %u has %u operands", w[4], call.num_args);
   for (unsigned i = 0; i < call.num_args; i++) {
      uint32_t id = w[EXT_INST_OPERANDS + i];
      bool is_pointer = vtn_get_value_type(b, id)->base_type == vtn_base_type_pointer;
      call.args[i] = is_pointer ? &vtn_nir_deref(b, id)->def : vtn_get_nir_ssa(b, id);
   }
   call.op = builtins_substitute(&call, options);

   nir_def *result = builtins_build_inline(&b->nb, &call);
   if (!result)
      result = builtins_build_math(&b->nb, &call, options);
   if (!result)
      return vtn_handle_opencl_instruction(b, (SpvOp)call.op, w, count);
   vtn_push_nir_ssa(b, w[2], result);
   return true;
}

static nir_op
group_operator(SpvOp opcode)
{
   switch (opcode) {
   case SpvOpGroupIAdd:
      return nir_op_iadd;
   case SpvOpGroupFAdd:
      return nir_op_fadd;
   case SpvOpGroupFMin:
      return nir_op_fmin;
   case SpvOpGroupUMin:
      return nir_op_umin;
   case SpvOpGroupSMin:
      return nir_op_imin;
   case SpvOpGroupFMax:
      return nir_op_fmax;
   case SpvOpGroupUMax:
      return nir_op_umax;
   default:
      return nir_op_imax;
   }
}

static enum group_scan
group_scan(struct vtn_builder *b, SpvGroupOperation operation)
{
   switch (operation) {
   case SpvGroupOperationReduce:
      return GROUP_REDUCE;
   case SpvGroupOperationInclusiveScan:
      return GROUP_INCLUSIVE;
   case SpvGroupOperationExclusiveScan:
      return GROUP_EXCLUSIVE;
   default:
      vtn_fail("Group operation %u is not supported on work-groups", operation);
   }
}

static nir_def *
build_collective(struct vtn_builder *b, SpvOp opcode, const uint32_t *w, unsigned component,
                 const struct builtins_options *options)
{
   nir_builder *nb = &b->nb;
   bool has_operation = opcode > SpvOpGroupBroadcast;
   nir_def *value = nir_channel(nb, vtn_get_nir_ssa(b, w[4 + has_operation]), component);
   if (has_operation)
      return builtins_build_group_scan(nb, group_scan(b, w[4]), group_operator(opcode), value,
                                       options);

   bool is_bool = value->bit_size == 1;
   value = is_bool ? nir_b2i32(nb, value) : value;
   if (opcode == SpvOpGroupBroadcast) {
      value = builtins_build_group_broadcast(nb, value, vtn_get_nir_ssa(b, w[5]), options);
   } else {
      nir_op op = opcode == SpvOpGroupAll ? nir_op_umin : nir_op_umax;
      value = builtins_build_group_scan(nb, GROUP_REDUCE, op, value, options);
   }
   return is_bool ? nir_ine_imm(nb, value, 0) : value;
}

/* vtn ignores the scope, and would make these operations on sub-groups. */
static bool
translate_collective(struct vtn_builder *b, SpvOp opcode, const uint32_t *w,
                     const struct builtins_options *options)
{
   if (vtn_constant_uint(b, w[3]) != SpvScopeWorkgroup)
      return false;

   nir_def *results[NIR_MAX_VEC_COMPONENTS];
   unsigned count = glsl_get_vector_elements(vtn_get_type(b, w[1])->type);
   for (unsigned i = 0; i < count; i++)
      results[i] = build_collective(b, opcode, w, i, options);
   vtn_push_nir_ssa(b, w[2], nir_vec(&b->nb, results, count));
   return true;
}

/* The copy is done at once. vtn makes the wait a barrier, and the event means nothing. */
static bool
translate_async_copy(struct vtn_builder *b, const uint32_t *w)
{
   nir_deref_instr *dst = vtn_nir_deref(b, w[4]), *src = vtn_nir_deref(b, w[5]);
   vtn_fail_if(!glsl_type_is_vector_or_scalar(dst->type) || dst->type != src->type,
               "OpGroupAsyncCopy needs pointers to one scalar or vector type");
   builtins_build_async_copy(&b->nb, dst, src, vtn_get_nir_ssa(b, w[6]), vtn_get_nir_ssa(b, w[7]));
   vtn_push_nir_ssa(b, w[2], vtn_get_nir_ssa(b, w[8]));
   return true;
}

static nir_def *
operand(struct vtn_builder *b, const uint32_t *w, unsigned index)
{
   return vtn_get_nir_ssa(b, w[3 + index]);
}

static nir_def *
build_arithmetic(struct vtn_builder *b, SpvOp opcode, const uint32_t *w)
{
   switch (opcode) {
   case SpvOpDot:
      return builtins_build_dot(&b->nb, operand(b, w, 0), operand(b, w, 1));
   case SpvOpBitFieldInsert:
      return builtins_build_bitfield_insert(&b->nb, operand(b, w, 0), operand(b, w, 1),
                                            operand(b, w, 2), operand(b, w, 3));
   case SpvOpBitFieldSExtract:
   case SpvOpBitFieldUExtract:
      return builtins_build_bitfield_extract(&b->nb, operand(b, w, 0), operand(b, w, 1),
                                             operand(b, w, 2), opcode == SpvOpBitFieldSExtract);
   case SpvOpConvertUToPtr:
      /* CLK_NULL_RESERVE_ID is a number cast to a reservation, which we keep as a number. */
      return vtn_get_type(b, w[1])->base_type == vtn_base_type_scalar
                ? nir_u2u64(&b->nb, operand(b, w, 0))
                : NULL;
   case SpvOpGenericPtrMemSemantics:
      /* vtn answers 0. A private pointer may have either fence. */
      return nir_bcsel(
         &b->nb,
         nir_build_deref_mode_is(&b->nb, 1, &vtn_nir_deref(b, w[3])->def, nir_var_mem_shared),
         nir_imm_int(&b->nb, SpvMemorySemanticsWorkgroupMemoryMask),
         nir_imm_int(&b->nb, SpvMemorySemanticsCrossWorkgroupMemoryMask));
   case SpvOpIsNormal:
      return builtins_build_is_normal(&b->nb, operand(b, w, 0));
   case SpvOpBitReverse:
      return builtins_build_bit_reverse(&b->nb, operand(b, w, 0));
   default:
      return NULL;
   }
}

/* Reading and writing alternate among the opcodes. Each has the pipe after any scope, and ends with
 * the packet's size and alignment.
 */
static struct pipe_call
read_pipe_call(struct vtn_builder *b, SpvOp opcode, const uint32_t **operands, const uint32_t *end)
{
   struct pipe_call call = {
      .side = (opcode - SpvOpReadPipe + (opcode > SpvOpIsValidReserveId)) % 2,
      .scope = SCOPE_INVOCATION,
      .packet_size = vtn_constant_uint(b, end[-2]),
      .packet_alignment = vtn_constant_uint(b, end[-1]),
   };
   vtn_fail_if(!util_is_power_of_two_nonzero(call.packet_alignment),
               "A packet's alignment must be a power of two");

   if (opcode >= SpvOpGroupReserveReadPipePackets)
      call.scope = vtn_translate_scope(b, vtn_constant_uint(b, *(*operands)++));
   call.pipe = vtn_get_nir_ssa(b, *(*operands)++);
   return call;
}

static nir_def *
build_pipe_call(struct vtn_builder *b, SpvOp opcode, const uint32_t *w, const uint32_t *end,
                const struct builtins_options *options)
{
   nir_builder *nb = &b->nb;

   if (opcode == SpvOpIsValidReserveId)
      return builtins_build_pipe_is_reservation(nb, vtn_get_nir_ssa(b, w[0]));

   const struct pipe_call call = read_pipe_call(b, opcode, &w, end);
   switch (opcode) {
   case SpvOpReadPipe:
   case SpvOpWritePipe:
      return builtins_build_pipe_access(nb, &call, NULL, NULL, vtn_nir_deref(b, w[0]));
   case SpvOpReservedReadPipe:
   case SpvOpReservedWritePipe:
      return builtins_build_pipe_access(nb, &call, vtn_get_nir_ssa(b, w[0]),
                                        vtn_get_nir_ssa(b, w[1]), vtn_nir_deref(b, w[2]));
   case SpvOpGetNumPipePackets:
      return builtins_build_pipe_count(nb, call.pipe);
   case SpvOpGetMaxPipePackets:
      return builtins_build_pipe_capacity(nb, call.pipe);
   default:
      return builtins_build_pipe_reserve(nb, &call, vtn_get_nir_ssa(b, w[0]), options);
   }
}

static bool
translate_pipe(struct vtn_builder *b, SpvOp opcode, const uint32_t *w, unsigned count,
               const struct builtins_options *options)
{
   if (opcode == SpvOpCommitReadPipe || opcode == SpvOpCommitWritePipe ||
       opcode >= SpvOpGroupCommitReadPipe) {
      const uint32_t *operands = w + 1;
      const struct pipe_call call = read_pipe_call(b, opcode, &operands, w + count);
      builtins_build_pipe_commit(&b->nb, &call, vtn_get_nir_ssa(b, operands[0]));
   } else {
      vtn_push_nir_ssa(b, w[2], build_pipe_call(b, opcode, w + 3, w + count, options));
   }
   return true;
}

static bool
translate(struct vtn_builder *b, const uint32_t *w, unsigned count,
          const struct builtins_options *options)
{
   SpvOp opcode = w[0] & SpvOpCodeMask;
   if (opcode >= SpvOpGroupAll && opcode <= SpvOpGroupSMax)
      return translate_collective(b, opcode, w, options);

   if (opcode >= SpvOpReadPipe && opcode <= SpvOpGroupCommitWritePipe)
      return translate_pipe(b, opcode, w, count, options);
   if (opcode == SpvOpExtInst)
      return translate_std(b, w, count, options);
   if (opcode == SpvOpGroupAsyncCopy)
      return translate_async_copy(b, w);

   nir_def *result = build_arithmetic(b, opcode, w);
   if (result)
      vtn_push_nir_ssa(b, w[2], result);
   return result;
}

static bool
instruction_hook(const void *options, struct vtn_builder *b, const uint32_t *w, unsigned count)
{
   bool was_exact = compat_builder_set_exact(&b->nb, true);
   bool translated = translate(b, w, count, options);
   compat_builder_set_exact(&b->nb, was_exact);
   return translated;
}

void
builtins_configure_vtn(struct spirv_to_nir_options *vtn, const struct builtins_options *options)
{
   vtn->instruction_hook.func = instruction_hook;
   vtn->instruction_hook.data = options;
}
