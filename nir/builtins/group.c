/* SPDX-License-Identifier: MIT */

/* What the work-items of a group do together. Each operation is a function of its own, since vtn's
 * functions have no structured control flow yet.
 */

#include "private.h"
#include "util/compat.h"

struct counted_loop {
   nir_variable *counter;
   nir_def *index;
};

static struct counted_loop
begin_loop(nir_builder *b, nir_def *first, nir_def *end)
{
   struct counted_loop loop = {nir_local_variable_create(b->impl, glsl_uint_type(), NULL)};
   nir_store_var(b, loop.counter, first, 1);
   nir_push_loop(b);
   loop.index = nir_load_var(b, loop.counter);
   nir_break_if(b, nir_uge(b, loop.index, end));
   return loop;
}

static void
end_loop(nir_builder *b, struct counted_loop loop, nir_def *step)
{
   nir_store_var(b, loop.counter, nir_iadd(b, loop.index, step), 1);
   nir_pop_loop(b, NULL);
}

nir_builder
builtins_begin_function(nir_builder *caller, const char *name, bool has_result, nir_def **args,
                        unsigned num_args)
{
   nir_function *function = builtins_declare(caller->shader, name, has_result, args, num_args);
   nir_builder b = nir_builder_at(nir_after_impl(nir_function_impl_create(function)));
   compat_builder_set_exact(&b, true);
   return b;
}

nir_def *
builtins_return_and_call(nir_builder *b, nir_def *result, nir_builder *caller, nir_def **args,
                         unsigned num_args)
{
   const struct glsl_type *type = glsl_uintN_t_type(result->bit_size);
   nir_store_deref(b, nir_build_deref_cast(b, nir_load_param(b, 0), nir_var_function_temp, type, 0),
                   result, 1);
   return builtins_call_function(caller, b->impl->function, type, args, num_args);
}

static void
build_barrier(nir_builder *b)
{
   nir_barrier(b, .execution_scope = SCOPE_WORKGROUP, .memory_scope = SCOPE_WORKGROUP,
               .memory_semantics = NIR_MEMORY_ACQ_REL, .memory_modes = nir_var_mem_shared);
}

/* One value for each sub-group, or without those each work-item. All of a kernel's collectives of
 * one width share it. */
static nir_variable *
exchange_area(nir_shader *shader, unsigned bit_size, const struct builtins_options *options)
{
   static const char name[] = "group.exchange";
   unsigned length = DIV_ROUND_UP(options->max_workgroup_size, MAX2(options->subgroup_size, 1));
   const struct glsl_type *type = glsl_array_type(glsl_uintN_t_type(bit_size), length, 0);
   nir_foreach_variable_with_modes (var, shader, nir_var_mem_shared) {
      if (var->type == type && var->name && !strcmp(var->name, name))
         return var;
   }
   return nir_variable_create(shader, nir_var_mem_shared, type, name);
}

static nir_def *
load_slot(nir_builder *b, nir_variable *area, nir_def *index)
{
   return nir_load_array_var(b, area, nir_u2u64(b, index));
}

static void
store_slot(nir_builder *b, nir_variable *area, nir_def *index, nir_def *value)
{
   nir_store_array_var(b, area, nir_u2u64(b, index), value, 1);
}

static nir_def *
identity_of(nir_builder *b, nir_op op, unsigned bit_size)
{
   nir_const_value identity = nir_alu_binop_identity(op, bit_size);
   return nir_build_imm(b, 1, bit_size, &identity);
}

/* Combines the first count values of the area, with all the lanes of this sub-group. */
static nir_def *
combine_exchanged(nir_builder *b, nir_variable *area, nir_def *count, nir_op op, unsigned bit_size)
{
   nir_variable *sum = nir_local_variable_create(b->impl, glsl_uintN_t_type(bit_size), NULL);
   nir_store_var(b, sum, identity_of(b, op, bit_size), 1);

   /* The last sub-group may be short. */
   nir_def *lanes = nir_reduce(b, nir_imm_int(b, 1), .reduction_op = nir_op_iadd);
   struct counted_loop loop = begin_loop(b, nir_load_subgroup_invocation(b), count);
   nir_def *value = load_slot(b, area, loop.index);
   nir_store_var(b, sum, nir_build_alu2(b, op, nir_load_var(b, sum), value), 1);
   end_loop(b, loop, lanes);
   return nir_reduce(b, nir_load_var(b, sum), .reduction_op = op);
}

static nir_def *
scan_by_subgroups(nir_builder *b, nir_variable *area, enum group_scan scan, nir_op op,
                  nir_def *value)
{
   nir_def *subgroup = nir_load_subgroup_id(b);
   store_slot(b, area, subgroup, nir_reduce(b, value, .reduction_op = op));
   build_barrier(b);

   nir_def *count = scan == GROUP_REDUCE ? nir_load_num_subgroups(b) : subgroup;
   nir_def *result = combine_exchanged(b, area, count, op, value->bit_size);
   if (scan == GROUP_REDUCE)
      return result;
   return nir_build_alu2(b, op, result,
                         scan == GROUP_INCLUSIVE
                            ? nir_inclusive_scan(b, value, .reduction_op = op)
                            : nir_exclusive_scan(b, value, .reduction_op = op));
}

static nir_def *
load_slot_before(nir_builder *b, nir_variable *area, nir_def *index, nir_def *distance, nir_op op)
{
   nir_def *value = load_slot(b, area, nir_usub_sat(b, index, distance));
   return nir_bcsel(b, nir_uge(b, index, distance), value, identity_of(b, op, value->bit_size));
}

/* Each round doubles the number of values that a slot has combined. */
static nir_def *
scan_by_items(nir_builder *b, nir_variable *area, enum group_scan scan, nir_op op, nir_def *value)
{
   nir_def *index = nir_load_local_invocation_index(b), *one = nir_imm_int(b, 1);
   nir_def *items = builtins_build_volume(b, nir_load_workgroup_size(b));
   store_slot(b, area, index, value);
   build_barrier(b);

   struct counted_loop loop = begin_loop(b, one, items);
   nir_def *sum = nir_build_alu2(b, op, load_slot_before(b, area, index, loop.index, op),
                                 load_slot(b, area, index));
   build_barrier(b);
   store_slot(b, area, index, sum);
   build_barrier(b);
   end_loop(b, loop, loop.index);

   if (scan == GROUP_EXCLUSIVE)
      return load_slot_before(b, area, index, one, op);
   return load_slot(b, area, scan == GROUP_REDUCE ? nir_isub(b, items, one) : index);
}

nir_def *
builtins_build_group_scan(nir_builder *caller, enum group_scan scan, nir_op op, nir_def *arg,
                          const struct builtins_options *options)
{
   nir_builder builder = builtins_begin_function(caller, "group.scan", true, &arg, 1),
               *b = &builder;
   nir_variable *area = exchange_area(b->shader, arg->bit_size, options);
   nir_def *value = nir_load_param(b, 1);
   nir_def *result = options->subgroup_size ? scan_by_subgroups(b, area, scan, op, value)
                                            : scan_by_items(b, area, scan, op, value);
   build_barrier(b);
   return builtins_return_and_call(b, result, caller, &arg, 1);
}

nir_def *
builtins_build_group_broadcast(nir_builder *caller, nir_def *value, nir_def *local_id,
                               const struct builtins_options *options)
{
   nir_def *args[] = {value, nir_pad_vector_imm_int(caller, nir_u2u32(caller, local_id), 0, 3)};
   nir_builder builder =
      builtins_begin_function(caller, "group.broadcast", true, args, ARRAY_SIZE(args));
   nir_builder *b = &builder;
   nir_variable *area = exchange_area(b->shader, value->bit_size, options);

   nir_push_if(b, nir_ball_iequal(b, nir_load_local_invocation_id(b), nir_load_param(b, 2)));
   nir_store_array_var_imm(b, area, 0, nir_load_param(b, 1), 1);
   nir_pop_if(b, NULL);
   build_barrier(b);
   nir_def *result = nir_load_array_var_imm(b, area, 0);
   build_barrier(b);
   return builtins_return_and_call(b, result, caller, args, ARRAY_SIZE(args));
}

nir_def *
builtins_build_volume(nir_builder *b, nir_def *size)
{
   return nir_imul(b, nir_imul(b, nir_channel(b, size, 0), nir_channel(b, size, 1)),
                   nir_channel(b, size, 2));
}

/* The stride counts on the global side alone. Three components are copied as four. */
static nir_deref_instr *
copied_element(nir_builder *b, unsigned param, const nir_deref_instr *model, nir_def *index,
               nir_def *stride)
{
   const struct glsl_type *type = model->type;
   if (glsl_get_vector_elements(type) == 3)
      type = glsl_vector_type(glsl_get_base_type(type), 4);

   nir_deref_instr *first =
      nir_build_deref_cast_with_alignment(b, nir_load_param(b, param), model->modes, type,
                                          glsl_get_cl_size(type), glsl_get_cl_alignment(type), 0);
   index = nir_u2u64(b, index);
   return nir_build_deref_ptr_as_array(
      b, first, model->modes == nir_var_mem_shared ? index : nir_imul(b, index, stride));
}

void
builtins_build_async_copy(nir_builder *caller, nir_deref_instr *dst, nir_deref_instr *src,
                          nir_def *count, nir_def *stride)
{
   nir_def *args[] = {&dst->def, &src->def, nir_u2u32(caller, count), nir_u2u64(caller, stride)};
   nir_builder builder =
      builtins_begin_function(caller, "group.copy", false, args, ARRAY_SIZE(args));
   nir_builder *b = &builder;

   nir_def *items = builtins_build_volume(b, nir_load_workgroup_size(b));
   stride = nir_load_param(b, 3);
   struct counted_loop loop =
      begin_loop(b, nir_load_local_invocation_index(b), nir_load_param(b, 2));
   nir_def *element = nir_load_deref(b, copied_element(b, 1, src, loop.index, stride));
   nir_store_deref(b, copied_element(b, 0, dst, loop.index, stride), element, ~0u);
   end_loop(b, loop, items);

   builtins_call_function(caller, b->impl->function, NULL, args, ARRAY_SIZE(args));
}

bool
builtins_lower_subgroups(nir_shader *shader, unsigned subgroup_size)
{
   const nir_lower_subgroups_options options = {
      .subgroup_size = subgroup_size,
      .ballot_bit_size = 32,
      .ballot_components = 4,
      .lower_to_scalar = true,
      COMPAT_LOWER_VOTE_EQ,
      .lower_rotate_to_shuffle = true,
      .lower_rotate_clustered_to_shuffle = true,
   };
   return nir_lower_subgroups(shader, &options);
}
