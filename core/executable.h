/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_EXECUTABLE_H
#define TREFOIL_CORE_EXECUTABLE_H

#include "util/simple_mtx.h"

#include "core/channel.h"
#include "core/module.h"

struct memory;

/* A kernel's compute state on one channel. */
struct compute_state {
   struct channel_job deletion;
   struct compute_state *next;
   struct channel *channel;
   void *cso;

   /* Where the driver lets them, channels share the first one's, and the last user deletes it. */
   struct compute_state *owner;
   uint32_t users;

   /* A bit for each hash of a group's size and local memory that it has been launched with. */
   uint64_t shapes_seen;
};

/* One kernel on one device. */
struct kernel_code {
   struct executable *executable;
   const struct kernel_info *info;
   const struct arg_info *args;
   const char *name;

   /* Set once, under the lock, when the fields below are filled in. */
   bool ready;
   simple_mtx_t lock;

   void *storage;
   struct kernel_binary binary;
   struct memory *constants;
   size_t max_group_size;
   unsigned simd_size, private_size;

   /* Only ever grows, at its head. */
   struct compute_state *states;
};

/* A linked program on one device. Launches hold it, so that the program can be built again while
 * they run. The application never sees it.
 */
struct executable {
   struct object base;
   struct device *device;
   struct module *module;

   void *storage;
   struct module_info info;

   /* The program-scope variables, or NULL. */
   struct memory *data;

   struct kernel_code kernels[];
};

/* Errors are as for a module. */
cl_int executable_create(struct context *context, struct device *device, struct module *module,
                         struct executable **result, char **log);

/* Returns NULL if there is none of that name. */
struct kernel_code *executable_find_kernel(struct executable *executable, const char *name);

cl_int kernel_code_lower(struct kernel_code *code);

/* Lowers the kernel, the first time. An error is reported to the context. */
static inline cl_int
kernel_code_prepare(struct kernel_code *code)
{
   return likely(p_atomic_read(&code->ready)) ? CL_SUCCESS : kernel_code_lower(code);
}

/* For the channel's owner. Returns NULL when out of memory. */
struct compute_state *kernel_code_state(struct kernel_code *code, struct channel *channel);

/* The sub-group size in a group of this shape. Returns 0 when out of memory. */
unsigned kernel_code_subgroup_size(struct kernel_code *code, const uint32_t block[3]);

void kernel_code_finish(struct kernel_code *code);

/* A buffer that no application sees. */
cl_int executable_create_buffer(struct executable *executable, struct bytes contents,
                                struct memory **result);

#endif
