/* SPDX-License-Identifier: MIT */

/* Translates a prepared kernel to LLVM IR. Floats are held as integers. */

#pragma once

#include "bundle.h"
#include "ir.h"
#include "origins.h"
#include "stretches.h"

/* Lanes that are switched off load from and store to the start of the workspace. */
#define SINK_SIZE 128

#define ENTRY_POINT "kernel"

/* The scalars or vectors that hold a value, as its shape says. */
struct parts {
   LLVMValueRef part[MAX_SLICES];
};

struct variable {
   LLVMTypeRef type;
   unsigned num_parts;

   /* In the workspace, for every gang of the group. */
   bool per_gang;
   uint64_t offset;

   struct parts allocas;
};

/* The lanes that run a branch or a loop. */
struct mask {
   struct variable lanes;
   struct mask *parent;
};

struct loop {
   nir_loop *nir;
   LLVMBasicBlockRef latch;
   LLVMBasicBlockRef exit;

   /* Only if the loop has masked jumps. */
   struct mask mask;
   struct variable continued;
};

/* What the kernel does with the memory that an argument points to. */
struct object_use {
   unsigned num_accesses;
   bool is_counted;
};

struct def {
   /* One for each component. */
   struct parts *values;
   struct variable *homes;
   /* What a phi's predecessors write. */
   struct variable incoming;
   struct object_use object;
};

struct emitter {
   struct ir ir;
   nir_shader *nir;
   const struct gang *gang;
   const struct shapes *shapes;
   const struct origins *origins;
   const struct stretches *stretches;
   const struct bundles *bundles;
   struct def *defs;
   /* Of struct loaded_records, by their first component. */
   struct hash_table *records;
   /* How deep into a value that is being computed again. */
   unsigned recomputing;

   LLVMValueRef launch, workspace, shared, constants;
   LLVMValueRef group_id[3];
   uint64_t workspace_size;
   uint64_t scratch_offset;

   /* Items in the group or row, and y and z within merged groups. */
   LLVMValueRef num_items;
   LLVMValueRef local_id[3];

   /* The loop over gangs, whose counter is the first item's index. */
   bool in_gang_loop;
   struct ir_loop gang_loop;
   struct parts tail_mask;

   /* NULL where all of the gang's items run. */
   struct mask *mask;
   struct loop *loop;
   /* Instructions that have been given a second, unmasked form. */
   unsigned copied;

   /* Whether the launch is large enough for streaming stores; NULL if none ever is. */
   LLVMValueRef streams;
   LLVMValueRef stream_alignment;
   bool has_streamed;

   /* NULL unless all global atomics are counts that can wait. */
   LLVMValueRef tally;
   /* The size of the floats that it adds, or 0 for integers. */
   unsigned tally_float_bits;

   unsigned num_gathers;
   const char *unsupported;
};

/* emit_kernel.c */

struct emitted {
   uint64_t workspace_size;
   unsigned num_gathers;
   bool has_tally;
   /* The name of an instruction that could not be translated. */
   const char *unsupported;
};

struct emitted emit_kernel(LLVMModuleRef module, nir_shader *nir, const struct gang *gang);
void emit_instr(struct emitter *e, nir_instr *instr);
/* One part of an ALU result or an index, which can be computed anywhere. */
LLVMValueRef emit_pure(struct emitter *e, nir_instr *instr, unsigned part);

/* emit_gangs.c */

void gangs_enter(struct emitter *e);
void gangs_leave(struct emitter *e);
/* Room for `size` bytes for each gang that may be under way. */
uint64_t gangs_reserve(struct emitter *e, uint64_t size);
LLVMValueRef gangs_own_part(struct emitter *e, uint64_t offset, uint64_t size);
unsigned gangs_per_group(const struct gang *gang);

/* emit_values.c */

void variable_init(struct emitter *e, struct variable *var, LLVMTypeRef type, unsigned num_parts,
                   bool per_gang);
LLVMValueRef variable_read(struct emitter *e, const struct variable *var, unsigned part);
void variable_write(struct emitter *e, const struct variable *var, unsigned part,
                    LLVMValueRef value);

LLVMTypeRef value_type(struct emitter *e, const nir_def *def);
void value_set(struct emitter *e, nir_def *def, unsigned component, const struct parts *parts);
/* A slice's first lane. The value must not be varying. */
LLVMValueRef value_scalar(struct emitter *e, nir_scalar value, unsigned slice);
LLVMValueRef value_vector(struct emitter *e, nir_scalar value, unsigned slice);
/* Whichever of the two a value of that shape is held as. */
LLVMValueRef value_as(struct emitter *e, nir_scalar value, unsigned slice, struct shape shape);

/* emit_phis.c */

/* Makes the variables of a block's phis, before any predecessor is emitted. */
void phis_declare(struct emitter *e, nir_block *block);
void phis_write(struct emitter *e, nir_block *from, nir_block *to);
void phi_read(struct emitter *e, nir_phi_instr *phi);

/* emit_control.c */

void emit_body(struct emitter *e, nir_function_impl *impl);
/* NULL if all lanes run. */
LLVMValueRef active_lanes(struct emitter *e, unsigned slice);
LLVMValueRef active_lanes_or_all(struct emitter *e, unsigned slice);
LLVMValueRef any_in_gang(struct emitter *e);

/* Of a masked branch. The second side merges the phis, and costs nothing when it is skipped. */
static inline bool
else_goes_first(nir_if *nif)
{
   return nir_cf_list_is_empty_block(&nif->else_list);
}

/* Then even uniform code must check that some lane runs. */
static inline bool
gang_may_be_idle(const struct emitter *e)
{
   return e->mask && e->mask->lanes.per_gang;
}

/* emit_alu.c, emit_divide.c, emit_float.c, emit_half.c */

LLVMValueRef emit_alu(struct emitter *e, nir_alu_instr *alu, unsigned part);
/* Takes and returns LLVM floats where the operation does; NULL if it is unknown. */
LLVMValueRef emit_float_op(struct emitter *e, nir_op op, bool exact, unsigned bits,
                           const LLVMValueRef *src);
LLVMValueRef emit_op(struct emitter *e, nir_op op, bool exact, unsigned bits,
                     const LLVMValueRef *operands);
LLVMValueRef emit_division(struct emitter *e, nir_op op, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef half_to_float(struct emitter *e, LLVMValueRef half);
/* From a float or a double. */
LLVMValueRef half_from_float(struct emitter *e, LLVMValueRef value);

/* emit_memory.c, emit_dense.c, emit_scattered.c, emit_scratch.c, emit_atomic.c */

/* One slice's share of a load or a store. */
struct transfer {
   const struct access *access;
   bool is_store;
   /* NULL if all lanes run. */
   LLVMValueRef mask;
   LLVMTypeRef element;
   /* A vector for each component, given or to be filled in. */
   LLVMValueRef data[NIR_MAX_VEC_COMPONENTS];
};

void emit_access(struct emitter *e, const struct access *access);
/* NULL if offsets are whole addresses. */
LLVMValueRef access_base(struct emitter *e, const struct access *access, unsigned slice);
LLVMValueRef access_address(struct emitter *e, LLVMValueRef base, LLVMValueRef offset);

void transfer_dense(struct emitter *e, struct transfer *t, LLVMValueRef first, int64_t stride);
void transfer_strided(struct emitter *e, struct transfer *t, LLVMValueRef first, int64_t stride);
void transfer_scattered(struct emitter *e, struct transfer *t, LLVMValueRef base,
                        LLVMValueRef offsets);
/* Small and slow, for cold code. */
void transfer_by_loop(struct emitter *e, struct transfer *t, LLVMValueRef first, unsigned step);

/* Between a vector for each component and one with `step` elements for each lane. */
LLVMValueRef interleave(struct emitter *e, const struct transfer *t, unsigned step);
void deinterleave(struct emitter *e, struct transfer *t, LLVMValueRef wide, unsigned step);

/* A vector that is kept in memory, for its lanes to be used one by one. */
LLVMValueRef lanes_spill(struct emitter *e, LLVMValueRef vector);
LLVMValueRef lanes_address(struct emitter *e, LLVMValueRef spilled, LLVMValueRef lane);
LLVMValueRef lanes_get(struct emitter *e, LLVMValueRef spilled, LLVMValueRef lane);

/* Runs what lies between the two once for each path, and merges what it loads. */
struct transfer_paths {
   struct ir_if branch;
   LLVMValueRef result;
};

void paths_begin(struct emitter *e, struct transfer_paths *paths, LLVMValueRef likely);
void paths_else(struct emitter *e, struct transfer_paths *paths, struct transfer *t);
void paths_end(struct emitter *e, struct transfer_paths *paths, struct transfer *t);

void emit_scratch(struct emitter *e, const struct access *access);
void emit_atomic(struct emitter *e, const struct access *access);

/* emit_bundle.c */

/* One slice's values as one long vector, with each lane's components together. */
LLVMValueRef tuple_records(struct emitter *e, const struct tuple *tuple, unsigned slice);
void bundle_set(struct emitter *e, const struct bundle *bundle, const struct parts *records);
/* Of ALU instructions. */
void emit_bundle(struct emitter *e, const struct bundle *bundle);

/* emit_streaming.c */

void streaming_init(struct emitter *e, LLVMValueRef num_items, LLVMValueRef row_items);
void streaming_prefetch(struct emitter *e, const struct access *access, LLVMValueRef first);
bool streaming_may_help(struct emitter *e, const struct access *access);
void transfer_streaming(struct emitter *e, struct transfer *t, LLVMValueRef first);
void streaming_finish(struct emitter *e);

/* emit_tally.c */

void tally_init(struct emitter *e, LLVMValueRef x_begin, LLVMValueRef x_end);
void tally_add(struct emitter *e, LLVMValueRef address, LLVMValueRef amount);

/* emit_subgroup.c */

/* Returns false if the intrinsic is no subgroup operation. */
bool emit_subgroup(struct emitter *e, nir_intrinsic_instr *intr);
/* Each lane gets the result for its cluster, or for the lanes before it. */
LLVMValueRef subgroup_reduce(struct emitter *e, nir_op op, LLVMValueRef vector, LLVMValueRef mask,
                             unsigned cluster);
LLVMValueRef subgroup_scan(struct emitter *e, nir_op op, LLVMValueRef vector, LLVMValueRef mask,
                           bool inclusive);
