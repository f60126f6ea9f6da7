/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_NATIVE_KERNEL_H
#define TREFOIL_CORE_NATIVE_KERNEL_H

#include "core/queue.h"

struct memory;

/* A call of a host function, with a copy of a block of arguments. */
struct native_call {
   void(CL_CALLBACK *function)(void *args);
   const void *args;
   size_t args_size;

   /* Where in `args` the address of each buffer goes. */
   struct memory *const *buffers;
   const void *const *places;
   unsigned num_buffers;
};

/* Returns NULL when out of memory. */
struct hard_event *native_kernel_create(struct queue *queue, const struct native_call *call);

#endif
