/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_KERNEL_H
#define TREFOIL_CORE_KERNEL_H

#include "core/program.h"
#include "core/sampler.h"

/* What an argument is besides the bytes in its slot. */
struct kernel_arg {
   bool is_set;
   bool is_svm;

   /* Whether the slot holds an address within `memory` on some device. */
   bool is_device_address;

   /* Not kept alive, as the specification has it. */
   struct memory *memory;

   /* Of local memory, or of the allocation that an SVM pointer is in. */
   uint64_t size;

   struct sampler_modes sampler;
};

struct kernel {
   struct object base;
   struct program *program;

   /* Any one of `codes`. They all have the same arguments. */
   const struct kernel_code *signature;

   /* Parallel to program->builds, and NULL where there is no executable. */
   struct kernel_code **codes;

   struct kernel_arg *args;
   unsigned num_unset_args;

   /* Constant buffer 0, with the arguments that are plain bytes filled in. */
   uint8_t *input;

   /* Buffers that it reaches by device address, each with a reference. */
   struct memory **indirect;
   unsigned num_indirect;
};

OBJECT_DEFINE_CASTS(kernel, cl_kernel, OBJECT_KERNEL)

/* Gives CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME or CL_INVALID_KERNEL_DEFINITION. */
cl_int kernel_create(struct program *program, const char *name, struct kernel **result);

/* Returns NULL when out of memory. */
struct kernel *kernel_clone(const struct kernel *source);

/* Returns NULL if the program has no executable for the device. */
static inline struct kernel_code *
kernel_code_for(const struct kernel *kernel, const struct device *device)
{
   if (likely(kernel->program->builds[0].device == device))
      return kernel->codes[0];

   const struct build *build = program_find_build(kernel->program, device);
   return build ? kernel->codes[build - kernel->program->builds] : NULL;
}

/* Takes over the array, which came from malloc(), and the references in it. */
void kernel_set_indirect(struct kernel *kernel, struct memory **buffers, unsigned count);

/* Places a local argument after `end` bytes of local memory, and returns its offset. */
uint64_t kernel_place_local_arg(const struct arg_info *info, uint64_t size, uint64_t *end);

/* Of a prepared kernel, with its arguments as they are. */
uint64_t kernel_local_size(const struct kernel *kernel, const struct kernel_code *code);

#endif
