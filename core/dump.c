/* SPDX-License-Identifier: MIT */

/* TREFOIL_DEBUG=dump: a launch's buffers, before and after it. */

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "util/log.h"
#include "util/u_debug.h"
#include "util/u_inlines.h"

#include "core/memory.h"
#include "core/queue.h"
#include "core/trace.h"

FILE *
debug_file_create(const char *name)
{
   char path[PATH_MAX];
   snprintf(path, sizeof(path), "%s/trefoil-%d-%s", debug_get_option("TREFOIL_DEBUG_DIR", "."),
            getpid(), name);

   /* The folder may be shared, so never write through what is already there. */
   FILE *file = fopen(path, "wxe");
   if (!file)
      mesa_loge("trefoil: cannot create %s: %s", path, strerror(errno));
   return file;
}

static bool
write_buffer(FILE *file, struct memory *buffer, struct channel *channel)
{
   struct buffer_binding binding;
   if (buffer_bind(buffer, channel, MEMORY_READ, &binding) || channel_finish(channel))
      return false;
   if (!binding.resource)
      return fwrite(buffer->root->host + buffer->offset, buffer->size, 1, file) == 1;

   struct pipe_transfer *transfer;
   const void *data = pipe_buffer_map_range(channel->pipe, binding.resource, binding.offset,
                                            buffer->size, PIPE_MAP_READ, &transfer);
   if (!data)
      return false;

   const bool written = fwrite(data, buffer->size, 1, file) == 1;
   pipe_buffer_unmap(channel->pipe, transfer);
   return written;
}

static void
dump_buffer(const char *name, struct memory *buffer, struct channel *channel)
{
   FILE *file = debug_file_create(name);
   if (!file)
      return;

   const bool written = write_buffer(file, buffer, channel);
   if (fclose(file) || !written)
      mesa_loge("trefoil: could not save all of %s", name);
}

void
dump_launch_buffers(struct hard_event *command, bool after)
{
   static uint32_t num_launches;

   if (!command->name)
      return;
   if (!after)
      command->dump_id = p_atomic_inc_return(&num_launches);

   /* A name from SPIR-V may hold any character. */
   char kernel[100];
   snprintf(kernel, sizeof(kernel), "%s", command->name);
   for (char *c = kernel; *c; c++)
      *c = isalnum((unsigned char)*c) ? *c : '_';

   for (unsigned i = 0, count = 0; i < command->num_held; i++) {
      struct memory *buffer = memory_from_handle((cl_mem)command->held[i]);
      if (!buffer || buffer->type != CL_MEM_OBJECT_BUFFER)
         continue;

      char name[sizeof(kernel) + 40];
      snprintf(name, sizeof(name), "%06u-%s-%u.%s", command->dump_id, kernel, count++,
               after ? "after" : "before");
      dump_buffer(name, buffer, command->event.queue->channel);
   }
}
