/* SPDX-License-Identifier: MIT */

/* Pipes. A pipe is its address. A reservation holds its first packet's place in the ring in its low
 * word and its length in the high one.
 */

#include "private.h"

#include "util/pipe_layout.h"

#define NO_RESERVATION UINT64_MAX

#define HEADER_FIELD(name) offsetof(struct pipe_header, name)
#define END_FIELD(end, name)                                                  \
   (((end) == PIPE_WRITING ? HEADER_FIELD(writing) : HEADER_FIELD(reading)) + \
    offsetof(struct pipe_end, name))

static nir_def *
load_counter(nir_builder *b, nir_def *pipe, size_t field)
{
   return nir_build_load_global(b, 1, 64, nir_iadd_imm(b, pipe, field),
                                .access = ACCESS_VOLATILE | ACCESS_COHERENT, .align_mul = 8);
}

static nir_def *
load_setting(nir_builder *b, nir_def *pipe, size_t field)
{
   return nir_build_load_global(b, 1, 32, nir_iadd_imm(b, pipe, field),
                                .access = ACCESS_NON_WRITEABLE | ACCESS_CAN_REORDER,
                                .align_mul = 4);
}

static void
order_memory(nir_builder *b, nir_memory_semantics semantics)
{
   nir_barrier(b, .memory_scope = SCOPE_DEVICE, .memory_semantics = semantics,
               .memory_modes = nir_var_mem_global);
}

nir_def *
builtins_build_pipe_capacity(nir_builder *b, nir_def *pipe)
{
   return load_setting(b, pipe, HEADER_FIELD(capacity));
}

nir_def *
builtins_build_pipe_count(nir_builder *b, nir_def *pipe)
{
   nir_def *read = load_counter(b, pipe, END_FIELD(PIPE_READING, committed));
   nir_def *written = load_counter(b, pipe, END_FIELD(PIPE_WRITING, committed));

   return nir_umin(b, nir_u2u32(b, nir_isub(b, written, read)),
                   builtins_build_pipe_capacity(b, pipe));
}

nir_def *
builtins_build_pipe_is_reservation(nir_builder *b, nir_def *reservation)
{
   return nir_ine_imm(b, reservation, NO_RESERVATION);
}

/* Takes a place that is less than one turn past the ring's end. */
static nir_def *
wrap_place(nir_builder *b, nir_def *place, nir_def *capacity)
{
   return nir_bcsel(b, nir_ult(b, place, capacity), place, nir_isub(b, place, capacity));
}

/* The lanes of a sub-group reserve together, with one atomic. Those that do not fit behind the
 * others go round again, and fail only if they do not fit by themselves.
 */
static nir_def *
reserve(nir_builder *b, const struct pipe_call *call, nir_def *pipe, nir_def *count)
{
   const enum pipe_side other = call->side == PIPE_WRITING ? PIPE_READING : PIPE_WRITING;
   nir_variable *result = nir_local_variable_create(b->impl, glsl_uint64_t_type(), NULL);
   nir_def *capacity = nir_u2u64(b, builtins_build_pipe_capacity(b, pipe));
   nir_def *packets_fit =
      nir_uge_imm(b, load_setting(b, pipe, HEADER_FIELD(packet_size)), call->packet_size);
   nir_def *length = nir_u2u64(b, count);

   nir_store_var(b, result, nir_imm_int64(b, (int64_t)NO_RESERVATION), 1);
   nir_push_loop(b);

   nir_def *next =
      nir_read_first_invocation(b, load_counter(b, pipe, END_FIELD(call->side, reserved)));
   nir_def *limit =
      nir_read_first_invocation(b, load_counter(b, pipe, END_FIELD(other, published)));
   if (call->side == PIPE_WRITING)
      limit = nir_iadd(b, limit, capacity);

   /* A `next` that is stale makes too much room, and then the exchange fails. */
   nir_def *room = nir_isub(b, limit, next);
   nir_break_if(
      b, nir_inot(b, nir_iand(b, packets_fit, nir_ult(b, nir_iadd_imm(b, length, -1), room))));

   nir_def *end = nir_inclusive_scan(b, length, .reduction_op = nir_op_iadd);
   nir_def *fits = nir_uge(b, room, end);
   nir_def *total =
      nir_reduce(b, nir_bcsel(b, fits, end, nir_imm_int64(b, 0)), .reduction_op = nir_op_umax);

   nir_push_if(b, nir_elect(b, 1));
   nir_def *found =
      nir_global_atomic_swap(b, 64, nir_iadd_imm(b, pipe, END_FIELD(call->side, reserved)), next,
                             nir_iadd(b, next, total), .atomic_op = nir_atomic_op_cmpxchg);
   nir_pop_if(b, NULL);
   found = nir_read_first_invocation(b, nir_if_phi(b, found, next));

   nir_def *place = nir_iadd(b, nir_umod(b, next, capacity), nir_isub(b, end, length));
   nir_push_if(b, nir_iand(b, fits, nir_ieq(b, found, next)));
   nir_store_var(b, result,
                 nir_pack_64_2x32_split(b, nir_u2u32(b, wrap_place(b, place, capacity)), count), 1);
   nir_jump(b, nir_jump_break);
   nir_pop_if(b, NULL);

   nir_pop_loop(b, NULL);
   order_memory(b, NIR_MEMORY_ACQUIRE);
   return nir_load_var(b, result);
}

/* Takes the sum of the sub-group's packets. */
static void
commit_packets(nir_builder *b, enum pipe_side side, nir_def *pipe, nir_def *total)
{
   order_memory(b, NIR_MEMORY_RELEASE);
   nir_push_if(b, nir_elect(b, 1));
   nir_def *before = nir_global_atomic(b, 64, nir_iadd_imm(b, pipe, END_FIELD(side, committed)),
                                       total, .atomic_op = nir_atomic_op_iadd);
   nir_def *after = nir_iadd(b, before, total);

   nir_push_if(b, nir_ieq(b, after, load_counter(b, pipe, END_FIELD(side, reserved))));
   nir_global_atomic(b, 64, nir_iadd_imm(b, pipe, END_FIELD(side, published)), after,
                     .atomic_op = nir_atomic_op_umax);
   nir_pop_if(b, NULL);
   nir_pop_if(b, NULL);
}

static nir_def *
reservation_length(nir_builder *b, nir_def *reservation)
{
   return nir_bcsel(b, builtins_build_pipe_is_reservation(b, reservation),
                    nir_unpack_64_2x32_split_y(b, reservation), nir_imm_int(b, 0));
}

static void
commit(nir_builder *b, enum pipe_side side, nir_def *pipe, nir_def *length)
{
   commit_packets(b, side, pipe, nir_u2u64(b, nir_reduce(b, length, .reduction_op = nir_op_iadd)));
}

/* The work-item that acts for its group. */
static nir_def *
is_leader(nir_builder *b, mesa_scope scope)
{
   if (scope == SCOPE_WORKGROUP)
      return nir_ieq_imm(b, nir_load_local_invocation_index(b), 0);
   return scope == SCOPE_SUBGROUP ? nir_elect(b, 1) : nir_imm_true(b);
}

nir_def *
builtins_build_pipe_reserve(nir_builder *caller, const struct pipe_call *call, nir_def *count,
                            const struct builtins_options *options)
{
   nir_def *args[] = {call->pipe, count};
   nir_builder builder =
      builtins_begin_function(caller, "pipe.reserve", true, args, ARRAY_SIZE(args));
   nir_builder *b = &builder;

   count = nir_bcsel(b, is_leader(b, call->scope), nir_load_param(b, 2), nir_imm_int(b, 0));
   nir_def *result = reserve(b, call, nir_load_param(b, 1), count);

   if (call->scope == SCOPE_WORKGROUP)
      result = builtins_build_group_broadcast(b, result, nir_imm_int(b, 0), options);
   else if (call->scope == SCOPE_SUBGROUP)
      result = nir_read_first_invocation(b, result);
   return builtins_return_and_call(b, result, caller, args, ARRAY_SIZE(args));
}

void
builtins_build_pipe_commit(nir_builder *caller, const struct pipe_call *call, nir_def *reservation)
{
   nir_def *args[] = {call->pipe, reservation};
   nir_builder builder =
      builtins_begin_function(caller, "pipe.commit", false, args, ARRAY_SIZE(args));
   nir_builder *b = &builder;

   if (call->scope == SCOPE_WORKGROUP) {
      nir_barrier(b, .execution_scope = SCOPE_WORKGROUP, .memory_scope = SCOPE_WORKGROUP,
                  .memory_semantics = NIR_MEMORY_ACQ_REL, .memory_modes = nir_var_mem_global);
   }

   nir_push_if(b, is_leader(b, call->scope));
   commit(b, call->side, nir_load_param(b, 0), reservation_length(b, nir_load_param(b, 1)));
   nir_pop_if(b, NULL);
   builtins_call_function(caller, b->impl->function, NULL, args, ARRAY_SIZE(args));
}

static nir_deref_instr *
packet_bytes(nir_builder *b, const struct pipe_call *call, nir_def *pointer,
             nir_variable_mode modes)
{
   return nir_build_deref_cast_with_alignment(b, pointer, modes, glsl_uint8_t_type(), 1,
                                              call->packet_alignment, 0);
}

static void
copy_packet(nir_builder *b, const struct pipe_call *call, nir_def *pipe, nir_def *place,
            nir_deref_instr *packet)
{
   nir_def *offset =
      nir_iadd_imm(b, nir_imul_imm(b, place, call->packet_size), sizeof(struct pipe_header));
   nir_deref_instr *slot = packet_bytes(b, call, nir_iadd(b, pipe, offset), nir_var_mem_global);
   const bool writes = call->side == PIPE_WRITING;

   nir_memcpy_deref(b, writes ? slot : packet, writes ? packet : slot,
                    nir_imm_int64(b, call->packet_size));
}

nir_def *
builtins_build_pipe_access(nir_builder *caller, const struct pipe_call *call, nir_def *reservation,
                           nir_def *index, nir_deref_instr *packet)
{
   const bool is_reserved = reservation;
   nir_def *args[] = {call->pipe, &packet->def, reservation, index};
   const unsigned num_args = is_reserved ? 4 : 2;
   nir_builder builder = builtins_begin_function(caller, "pipe.access", true, args, num_args);
   nir_builder *b = &builder;

   nir_def *pipe = nir_load_param(b, 1);
   reservation = is_reserved ? nir_load_param(b, 3) : reserve(b, call, pipe, nir_imm_int(b, 1));
   index = is_reserved ? nir_load_param(b, 4) : nir_imm_int(b, 0);

   nir_def *is_valid = nir_ult(b, index, reservation_length(b, reservation));
   nir_push_if(b, is_valid);
   nir_def *place = nir_iadd(b, nir_u2u64(b, nir_u2u32(b, reservation)), nir_u2u64(b, index));
   place = wrap_place(b, place, nir_u2u64(b, builtins_build_pipe_capacity(b, pipe)));
   copy_packet(b, call, pipe, place, packet_bytes(b, call, nir_load_param(b, 2), packet->modes));
   if (!is_reserved)
      commit(b, call->side, pipe, nir_imm_int(b, 1));
   nir_pop_if(b, NULL);

   nir_def *status = nir_bcsel(b, is_valid, nir_imm_int(b, 0), nir_imm_int(b, -1));
   return builtins_return_and_call(b, status, caller, args, num_args);
}
