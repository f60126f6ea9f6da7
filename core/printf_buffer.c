/* SPDX-License-Identifier: MIT */

#include <stdlib.h>

#include "util/u_inlines.h"

#include "core/printf.h"
#include "util/printf_buffer.h"

static void
printf_buffer_empty(struct printf_buffer *buffer, struct channel *channel)
{
   const uint32_t zero = 0;

   if (buffer->host)
      buffer->host[0] = zero;
   else
      pipe_buffer_write(channel->pipe, buffer->binding.resource, 0, sizeof(zero), &zero);
}

struct printf_buffer *
printf_buffer_create(struct channel *channel)
{
   struct printf_buffer *buffer = calloc(1, sizeof(*buffer));
   if (!buffer)
      return NULL;

   if (channel->device->caps.host_addresses) {
      buffer->host = calloc(1, PRINTF_BUFFER_SIZE);
      buffer->binding.offset = (uintptr_t)buffer->host;
   } else {
      buffer->binding.resource = pipe_buffer_create(channel->device->screen, PIPE_BIND_GLOBAL,
                                                    PIPE_USAGE_STAGING, PRINTF_BUFFER_SIZE);
   }
   if (!buffer->host && !buffer->binding.resource) {
      free(buffer);
      return NULL;
   }

   printf_buffer_empty(buffer, channel);
   return buffer;
}

bool
printf_buffer_drain(struct printf_buffer *buffer, struct channel *channel,
                    const struct printf_strings *strings, unsigned num_strings)
{
   struct pipe_transfer *transfer = NULL;
   const uint32_t *words = buffer->host ? buffer->host
                                        : pipe_buffer_map(channel->pipe, buffer->binding.resource,
                                                          PIPE_MAP_READ, &transfer);

   if (words && words[0]) {
      flockfile(stdout);
      printf_records(stdout, words + 1, MIN2(words[0], PRINTF_CAPACITY) / sizeof(*words), strings,
                     num_strings);
      fflush(stdout);
      funlockfile(stdout);
   }
   if (transfer)
      pipe_buffer_unmap(channel->pipe, transfer);

   printf_buffer_empty(buffer, channel);
   return words;
}
