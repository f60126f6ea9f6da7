/* SPDX-License-Identifier: MIT */

/* An index of a SPIR-V module, for what has to be known without translating it: the kernels and
 * their arguments, the call graph and the program-scope variables.
 */

#ifndef TREFOIL_NIR_SPIRV_MODULE_H
#define TREFOIL_NIR_SPIRV_MODULE_H

#include "compiler/spirv/spirv.h"
#include "util/u_dynarray.h"

#include "util/compile_job.h"

#define SPIRV_HEADER_WORDS 5

/* Of one kernel's variables. A device may have less. */
#define MAX_PRIVATE_SIZE  (16 << 20)
#define MAX_LOCAL_SIZE    (16 << 20)
#define MAX_CONSTANT_SIZE (256 << 20)

/* Debug strings that start with this describe a kernel's source: see llvm/kernel_notes.c. */
#define SPIRV_KERNEL_NOTE "trefoil.kernel\n"

struct spirv_decorations {
   const char *linkage_name;
   uint32_t alignment, spec_id, builtin;
   bool imported, has_spec_id, packed, no_alias;
};

struct spirv_id {
   /* The instruction that defines a type, a constant, a global variable or a function. */
   const uint32_t *def;
   struct spirv_decorations decorations;

   /* Of a type. */
   uint64_t size;
   uint32_t alignment;

   /* Of a function: its end, and its callees in spirv_module.calls. */
   const uint32_t *end;
   uint32_t first_call, num_calls, num_instructions;
   const char *name;

   /* A variable, or a constant that is made from one's address. */
   bool is_address;
   bool in_program_data;
   uint32_t data_offset;
};

/* It is also the ralloc context of all that belongs to it. */
struct spirv_module {
   const uint32_t *words, *functions, *end;
   struct spirv_id *ids;
   uint32_t bound;
   struct util_dynarray calls;
   uint64_t data_size;
   char *error;
};

static inline SpvOp
spirv_op(const uint32_t *w)
{
   return w ? (SpvOp)(w[0] & SpvOpCodeMask) : SpvOpNop;
}

static inline unsigned
spirv_length(const uint32_t *w)
{
   return w[0] >> SpvWordCountShift;
}

#define spirv_foreach(w, start, end) \
   for (const uint32_t *w = (start); (w) < (end); (w) += spirv_length(w))

#define spirv_foreach_global(w, module) \
   spirv_foreach (w, (module)->words + SPIRV_HEADER_WORDS, (module)->functions)

/* An id out of range gives the unused entry 0. */
static inline struct spirv_id *
spirv_id(const struct spirv_module *module, uint32_t id)
{
   return &module->ids[id < module->bound ? id : 0];
}

/* The type of a constant, a variable or a parameter, given its instruction. */
static inline struct spirv_id *
spirv_type_of(const struct spirv_module *module, const uint32_t *w)
{
   return spirv_id(module, w ? w[1] : 0);
}

/* What a pointer type points to. */
static inline struct spirv_id *
spirv_pointee(const struct spirv_module *module, const struct spirv_id *type)
{
   return spirv_id(module, spirv_op(type->def) == SpvOpTypePointer ? type->def[3] : 0);
}

static inline bool
spirv_op_is_constant(SpvOp op)
{
   return (op >= SpvOpConstantTrue && op <= SpvOpSpecConstantOp) || op == SpvOpUndef;
}

/* Appends words to a module that is being written, and returns the copy. */
static inline uint32_t *
spirv_emit_words(struct util_dynarray *out, const uint32_t *words, size_t count)
{
   return memcpy(util_dynarray_grow(out, uint32_t, count), words, count * sizeof(*words));
}

static inline void
spirv_emit(struct util_dynarray *out, const uint32_t *words, unsigned count)
{
   *spirv_emit_words(out, words, count) |= count << SpvWordCountShift;
}

/* Appends an instruction, given its opcode and operands. */
#define SPIRV_EMIT(out, ...)                        \
   spirv_emit(out, (const uint32_t[]){__VA_ARGS__}, \
              sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

/* Raises the bound in the header. */
static inline uint32_t
spirv_new_id(struct util_dynarray *out)
{
   return (*util_dynarray_element(out, uint32_t, 3))++;
}

/* Copies and indexes the module. If it is malformed, the result has an error. */
struct spirv_module *spirv_module_create(struct bytes spirv);

/* Adds a line to module->error, and returns false. */
bool spirv_fail(struct spirv_module *module, const char *format, ...) PRINTFLIKE(2, 3);

/* The type of a member or element of a composite type. Its offset is added to *offset. */
struct spirv_id *spirv_member(const struct spirv_module *module, const struct spirv_id *type,
                              uint64_t index, uint64_t *offset);

/* The value of an integer constant, sign-extended. An address is its offset in program data. */
int64_t spirv_constant_value(const struct spirv_module *module, uint32_t id);

/* Decides which variables are program data, and where each lies. */
bool spirv_place_program_data(struct spirv_module *module);

/* Evaluates their initialisers: see module_info. */
bool spirv_write_program_data(struct spirv_module *module, struct util_dynarray *data,
                              struct util_dynarray *relocations);

/* Refuses undefined symbols, recursion, and kernels that are too large once inlined. */
bool spirv_check_executable(struct spirv_module *module);

/* Refuses two definitions of one function, which the linker lets through unless it is imported. */
bool spirv_check_exports(struct spirv_module *module);

/* The OpEntryPoint with this name, or NULL. */
const uint32_t *spirv_find_kernel(const struct spirv_module *module, const char *name);

/* Appends the kernel's arguments, without their names, and sets num_args and input_size. */
bool spirv_lay_out_args(struct spirv_module *module, const uint32_t *entry_point,
                        struct kernel_info *kernel, struct util_dynarray *args);

/* Writes the reply to HELPER_JOB_INSPECT. */
bool spirv_inspect(struct spirv_module *module, struct blob *reply);

/* vtn cannot tell these variables and types from others, so spirv_extract_kernel() names them. */
#define SPIRV_NAME_PROGRAM_DATA       "trefoil.data."
#define SPIRV_NAME_UNION              "union."
#define SPIRV_NAME_ENQUEUED_SIZE      "trefoil.enqueued_size"
#define SPIRV_NAME_ENQUEUED_SUBGROUPS "trefoil.enqueued_subgroups"
#define SPIRV_NAME_OWN_SUBGROUP_SIZE  "trefoil.own_subgroup_size"

/* If this is an atomic or a barrier, appends it to `code`, and the constants that it needs to
 * `globals`.
 */
bool spirv_emit_ordered(const struct spirv_module *module, const uint32_t *w,
                        struct util_dynarray *globals, struct util_dynarray *code);

/* Makes a module of one kernel and what it calls, in a form that vtn takes. */
void spirv_extract_kernel(const struct spirv_module *module, const uint32_t *entry_point,
                          struct util_dynarray *words);

#endif
