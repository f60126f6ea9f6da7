/* SPDX-License-Identifier: MIT */

/* What the application's process and the helper say to each other about programs. Requests and
 * replies are blobs, whose fields are listed here in order. "Bytes" are a uint32 count and then
 * the data, aligned to 8.
 *
 * HELPER_JOB_COMPILE, OpenCL C to SPIR-V
 *    request: uint32 compile_flags; the source; uint32 count and clang's arguments; uint32 count
 *       and the embedded headers' names and texts; the working directory.
 *    reply: the log; SPIR-V bytes; uint32 whether it may be cached; and to the end, the path and
 *       the file_stamp of each file that the result depends on.
 *
 * HELPER_JOB_LINK
 *    request: uint32 count and the bytes of each module. reply: SPIR-V.
 *
 * HELPER_JOB_INSPECT
 *    request: uint32 inspect_flags; SPIR-V bytes. reply: see module_info_parse().
 *
 * HELPER_JOB_LOWER, one kernel to NIR
 *    request: bytes of a lower_target; the kernel's name; SPIR-V bytes.
 *    reply: see kernel_binary_parse().
 */

#ifndef TREFOIL_UTIL_COMPILE_JOB_H
#define TREFOIL_UTIL_COMPILE_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "util/blob.h"
#include "util/device_work.h"
#include "util/macros.h"

#define MAX_SOURCE_SIZE ((size_t)64 << 20)
#define MAX_SPIRV_SIZE  ((size_t)256 << 20)

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum compile_flag {
   /* Nothing will be linked to the result, so only what its kernels use is kept. */
   COMPILE_WHOLE_PROGRAM = BITFIELD_BIT(0),
   COMPILE_IMAGES = BITFIELD_BIT(1),
   /* To clang it is 3.0 with some extensions. */
   COMPILE_OPENCL_C_3_1 = BITFIELD_BIT(2),
};

enum inspect_flag {
   INSPECT_VALIDATE = BITFIELD_BIT(0),
   /* Refuse undefined symbols, recursion and kernels past the limits. */
   INSPECT_EXECUTABLE = BITFIELD_BIT(1),
   INSPECT_PRINT = BITFIELD_BIT(2),
};

/* The build options that matter after clang. Saved binaries hold these values. */
enum module_flag {
   /* Built-ins may be less accurate. */
   MODULE_RELAXED_MATH = BITFIELD_BIT(0),
   MODULE_DENORMS_ARE_ZERO = BITFIELD_BIT(1),
   MODULE_NON_UNIFORM_GROUPS = BITFIELD_BIT(2),
   /* A library that lets the program's link options change its arithmetic. */
   MODULE_TAKES_LINK_OPTIONS = BITFIELD_BIT(3),
   /* Arithmetic may be rearranged as if no value were infinite or NaN. */
   MODULE_UNSAFE_MATH = BITFIELD_BIT(4),
};

struct bytes {
   const void *data;
   size_t size;
};

void blob_write_counted(struct blob *blob, const void *data, size_t size);
struct bytes blob_read_counted(struct blob_reader *reader);

enum arg_kind {
   ARG_VALUE,
   ARG_GLOBAL,
   ARG_CONSTANT,
   ARG_LOCAL,
   ARG_IMAGE,
   ARG_SAMPLER,
   ARG_PIPE,
   ARG_QUEUE,
};

/* Names are offsets into module_info.strings, where 0 is the empty string. */
struct arg_info {
   uint32_t kind;
   /* Its slot in the kernel's input, which is constant buffer 0. */
   uint32_t offset, size;
   /* Of what a local pointer points to. */
   uint32_t alignment;
   /* An image's cl_mem_object_type. */
   uint32_t image_type;
   uint32_t access_qualifier, type_qualifier;
   uint32_t name, type_name;
};

/* The slot of an image, in SPIR-V's numbering, which starts at 0. */
struct image_arg {
   uint32_t data_type, channel_order;
};

/* Marks an offset into local memory as a pointer: nir_address_format_62bit_generic. */
#define LOCAL_POINTER_TAG (UINT64_C(1) << 62)

/* The start of every kernel's input. The arguments' slots follow. */
struct hidden_args {
   /* Of this part of the grid: the first work-item's global id, and the first group's id. */
   uint64_t first_item[3], first_group[3];

   uint64_t global_offset[3], global_size[3], num_groups[3];
   uint32_t enqueued_size[3];
   uint32_t work_dim;

   /* The true modes of kernel_needs.normalized_samplers, a bit for each. */
   uint32_t unnormalized_samplers, linear_samplers;

   /* The addresses of kernel_binary.constants, module_info.data and the printf buffer. */
   uint64_t constants, program_data, printf_buffer;

   /* The address of a struct device_work. */
   uint64_t device_work;
};

struct kernel_info {
   uint32_t name, attributes;
   uint32_t first_arg, num_args;
   uint32_t input_size;
   uint32_t has_arg_names;
   /* Zero where the program does not say. */
   uint32_t required_size[3], size_hint[3];
   uint32_t required_subgroup_size, required_subgroups;
};

struct spec_constant {
   uint32_t id;
   /* In bytes, or 0 for a bool. */
   uint32_t size;
   /* Where its instruction starts. */
   uint32_t word;
};

/* What the API needs to know about a SPIR-V module. It is the same for every device. */
struct module_info {
   const struct kernel_info *kernels;
   const struct arg_info *args;
   const struct spec_constant *spec_constants;
   const char *strings;
   uint32_t num_kernels, num_spec_constants;

   /* The kernels of blocks come after these, and the application does not see them. */
   uint32_t num_named_kernels;

   /* Program-scope variables: `data`, then zeros up to data_size. Each relocation is the offset of
    * a pointer, to which the address of the whole is added.
    */
   struct bytes data;
   uint64_t data_size;
   const uint32_t *relocations;
   uint32_t num_relocations;
};

static inline bool
is_block_kernel(const char *name)
{
   return strncmp(name, BLOCK_KERNEL_PREFIX, strlen(BLOCK_KERNEL_PREFIX)) == 0;
}

/* Reads the bytes of kernels, args, spec_constants, strings, data and relocations, and uint64
 * data_size. The result points into the reply, and every index in it is in range.
 */
bool module_info_parse(struct module_info *info, const void *reply, size_t size);

#define MAX_INLINE_SAMPLERS 20

/* The same numbering as NIR's cl_sampler_addressing_mode and cl_sampler_filter_mode. */
struct inline_sampler {
   uint8_t addressing, filter, normalized;
};

enum arg_use {
   ARG_UNUSED,
   ARG_READ,
   ARG_WRITTEN,
};

struct kernel_needs {
   uint32_t local_size, private_size;
   uint32_t uses_program_data, uses_printf, enqueues;
   /* It may reach global memory that is not among its arguments. */
   uint32_t follows_pointers;
   /* A bit for each sampler that is bound as normalised, since the kernel scales coordinates. */
   uint32_t normalized_samplers;

   /* They are bound after the samplers among the arguments. */
   uint32_t num_inline_samplers;
   struct inline_sampler inline_samplers[MAX_INLINE_SAMPLERS];
};

/* One kernel, lowered for one kind of device. */
struct kernel_binary {
   const struct kernel_needs *needs;
   /* An enum arg_use for each argument. */
   const uint8_t *arg_uses;
   struct bytes constants;
   struct bytes nir;
};

/* Reads the bytes of each field. The result points into the reply. */
bool kernel_binary_parse(struct kernel_binary *binary, unsigned num_args, const void *reply,
                         size_t size);

#endif
