/* SPDX-License-Identifier: MIT */

#include "core/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "util/u_math.h"

#include "core/memory.h"

/* Far past any device's local memory, and far from overflowing when added up. */
#define HUGE_LOCAL_SIZE (UINT64_C(1) << 40)

void
kernel_set_indirect(struct kernel *kernel, struct memory **buffers, unsigned count)
{
   for (unsigned i = 0; i < kernel->num_indirect; i++)
      object_unref(&kernel->indirect[i]->base);
   free(kernel->indirect);
   kernel->indirect = buffers;
   kernel->num_indirect = count;
}

static void
kernel_destroy(struct object *object)
{
   struct kernel *kernel = (struct kernel *)object;
   struct program *program = kernel->program;

   kernel_set_indirect(kernel, NULL, 0);
   free(kernel);

   simple_mtx_lock(&program->lock);
   program->num_kernels--;
   simple_mtx_unlock(&program->lock);
   object_unref(&program->base);
}

/* With the program's lock held. */
static struct kernel *
kernel_allocate(struct program *program, const struct kernel_code *signature)
{
   const size_t codes_size = program->num_builds * sizeof(struct kernel_code *);
   const size_t args_size = signature->info->num_args * sizeof(struct kernel_arg);
   struct kernel *kernel =
      calloc(1, sizeof(*kernel) + codes_size + args_size + signature->info->input_size);
   if (!kernel)
      return NULL;

   object_init(&kernel->base, OBJECT_KERNEL, program->base.context, kernel_destroy);
   object_ref(&program->base);
   program->num_kernels++;

   kernel->program = program;
   kernel->signature = signature;
   kernel->codes = (struct kernel_code **)(kernel + 1);
   kernel->args = (struct kernel_arg *)(kernel->codes + program->num_builds);
   kernel->input = (uint8_t *)kernel->args + args_size;
   kernel->num_unset_args = signature->info->num_args;
   return kernel;
}

static bool
have_same_args(const struct kernel_code *a, const struct kernel_code *b)
{
   if (a->info->num_args != b->info->num_args)
      return false;

   for (unsigned i = 0; i < a->info->num_args; i++) {
      const struct arg_info *x = &a->args[i], *y = &b->args[i];
      if (x->kind != y->kind || x->offset != y->offset || x->size != y->size ||
          x->image_type != y->image_type || x->access_qualifier != y->access_qualifier)
         return false;
   }
   return true;
}

static struct kernel_code *
find_code(const struct build *build, const char *name)
{
   return build->status == CL_BUILD_SUCCESS && build->executable
             ? executable_find_kernel(build->executable, name)
             : NULL;
}

static cl_int
find_signature(const struct program *program, const char *name, const struct kernel_code **result)
{
   unsigned executables = 0, matches = 0;

   *result = NULL;
   for (unsigned i = 0; i < program->num_builds; i++) {
      const struct build *build = &program->builds[i];
      const struct kernel_code *code = find_code(build, name);

      if (!*result)
         *result = code;
      executables += build->status == CL_BUILD_SUCCESS && build->executable;
      matches += code && have_same_args(code, *result);
   }

   if (!executables)
      return CL_INVALID_PROGRAM_EXECUTABLE;
   if (!*result)
      return CL_INVALID_KERNEL_NAME;
   return matches == executables ? CL_SUCCESS : CL_INVALID_KERNEL_DEFINITION;
}

cl_int
kernel_create(struct program *program, const char *name, struct kernel **result)
{
   const struct kernel_code *signature;

   simple_mtx_lock(&program->lock);
   const cl_int error = find_signature(program, name, &signature);
   struct kernel *kernel = error ? NULL : kernel_allocate(program, signature);
   for (unsigned i = 0; kernel && i < program->num_builds; i++)
      kernel->codes[i] = find_code(&program->builds[i], name);
   simple_mtx_unlock(&program->lock);

   *result = kernel;
   return error || kernel ? error : CL_OUT_OF_HOST_MEMORY;
}

struct kernel *
kernel_clone(const struct kernel *source)
{
   struct program *program = source->program;
   const struct kernel_info *info = source->signature->info;

   simple_mtx_lock(&program->lock);
   struct kernel *kernel = kernel_allocate(program, source->signature);
   simple_mtx_unlock(&program->lock);
   if (!kernel)
      return NULL;

   memcpy(kernel->codes, source->codes, program->num_builds * sizeof(struct kernel_code *));
   memcpy(kernel->args, source->args, info->num_args * sizeof(*kernel->args));
   memcpy(kernel->input, source->input, info->input_size);
   kernel->num_unset_args = source->num_unset_args;
   if (!source->num_indirect)
      return kernel;

   kernel->indirect = calloc(source->num_indirect, sizeof(struct memory *));
   if (!kernel->indirect) {
      object_unref(&kernel->base);
      return NULL;
   }
   for (; kernel->num_indirect < source->num_indirect; kernel->num_indirect++) {
      kernel->indirect[kernel->num_indirect] = source->indirect[kernel->num_indirect];
      object_ref(&kernel->indirect[kernel->num_indirect]->base);
   }
   return kernel;
}

/* Kernels cast local pointers to wider types. An array of those has a size that is a multiple of
 * their alignment, and aligning no further than that wastes next to nothing.
 */
uint64_t
kernel_place_local_arg(const struct arg_info *info, uint64_t size, uint64_t *end)
{
   const uint64_t natural = MIN2(size & -size, DEVICE_BASE_ALIGNMENT);
   const uint64_t offset = align64(*end, MAX3(natural, info->alignment, 1));

   *end = offset + MIN2(size, HUGE_LOCAL_SIZE);
   return offset;
}

uint64_t
kernel_local_size(const struct kernel *kernel, const struct kernel_code *code)
{
   uint64_t end = code->binary.needs->local_size;

   for (unsigned i = 0; i < code->info->num_args; i++) {
      if (code->args[i].kind == ARG_LOCAL)
         kernel_place_local_arg(&code->args[i], kernel->args[i].size, &end);
   }
   return end;
}
