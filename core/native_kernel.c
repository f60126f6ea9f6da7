/* SPDX-License-Identifier: MIT */

#include "core/native_kernel.h"

#include <string.h>

#include "pipe/p_context.h"

#include "core/memory.h"

struct native_buffer {
   struct memory *memory;
   size_t offset; /* in the arguments */
};

struct native_kernel {
   void(CL_CALLBACK *function)(void *args);
   uint8_t *args; /* after the buffers */
   size_t num_buffers;
   alignas(16) struct native_buffer buffers[];
};

static void
native_kernel_run(void *payload)
{
   const struct native_kernel *kernel = payload;
   kernel->function(kernel->args);
}

static cl_int
native_kernel_issue(struct channel *channel, void *payload)
{
   struct native_kernel *kernel = payload;

   for (size_t i = 0; i < kernel->num_buffers; i++) {
      struct buffer_binding binding;
      const cl_int error =
         buffer_bind(kernel->buffers[i].memory, channel, MEMORY_READ_WRITE, &binding);
      if (error)
         return error;

      const uintptr_t address = binding.offset;
      memcpy(kernel->args + kernel->buffers[i].offset, &address, sizeof(address));
   }

   if (channel->device->caps.completion == SCREEN_COMPLETES_IN_CALL)
      native_kernel_run(kernel);
   else
      channel->pipe->callback(channel->pipe, native_kernel_run, kernel, false);
   return CL_SUCCESS;
}

struct hard_event *
native_kernel_create(struct queue *queue, const struct native_call *call)
{
   static const struct command_ops ops = {.issue = native_kernel_issue};
   const size_t args_offset =
      sizeof(struct native_kernel) + call->num_buffers * sizeof(struct native_buffer);
   if (call->args_size > SIZE_MAX / 2)
      return NULL;

   struct hard_event *command = hard_event_create(queue, CL_COMMAND_NATIVE_KERNEL, &ops,
                                                  args_offset + call->args_size, call->num_buffers);
   if (!command)
      return NULL;

   struct native_kernel *kernel = hard_event_payload(command);
   kernel->function = call->function;
   kernel->args =
      call->args ? memcpy(command->payload + args_offset, call->args, call->args_size) : NULL;
   kernel->num_buffers = call->num_buffers;

   for (unsigned i = 0; i < call->num_buffers; i++) {
      kernel->buffers[i].memory = call->buffers[i];
      kernel->buffers[i].offset = (uintptr_t)call->places[i] - (uintptr_t)call->args;
      hard_event_hold(command, &call->buffers[i]->base);
   }
   return command;
}
