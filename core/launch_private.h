/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_LAUNCH_PRIVATE_H
#define TREFOIL_CORE_LAUNCH_PRIVATE_H

#include "core/launch.h"
#include "core/memory.h"

struct printf_buffer;

enum binding_kind {
   BINDING_BUFFER,
   BINDING_TEXTURE,
   BINDING_IMAGE,
   BINDING_SAMPLER,
};

/* What is looked up only as the launch is issued. */
struct binding {
   uint8_t kind;
   /* An enum memory_access, or an image's PIPE_IMAGE_ACCESS_* bits. */
   uint8_t access;
   /* Where in the input a buffer's address goes, or NO_SLOT. */
   uint32_t slot;
   union {
      struct memory *memory;
      struct sampler_modes sampler;
   };
};

#define NO_SLOT UINT32_MAX

/* A command's payload. The bindings follow the input. */
struct launch {
   struct queue *queue;
   struct kernel_code *code;
   struct binding *bindings;
   uint32_t num_bindings;
   bool has_images;
   uint32_t variable_local_size;
   /* As far as is known before the buffers have addresses. */
   struct launch_reach reach;

   /* From issue until retirement. */
   struct printf_buffer *printf_buffer;

   alignas(16) uint8_t input[];
};

extern const struct command_ops launch_ops, launch_printing_ops, launch_enqueuing_ops;

/* Issues the launch and waits for its end, leaving out the kernels that it enqueues. */
cl_int launch_run_now(struct channel *channel, struct launch *launch);

#endif
