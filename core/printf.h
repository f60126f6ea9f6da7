/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_PRINTF_H
#define TREFOIL_CORE_PRINTF_H

#include <stdio.h>

#include "core/memory.h"
#include "util/compile_job.h"

/* Constant memory that may hold strings, and its address on the device. */
struct printf_strings {
   uint64_t address;
   struct bytes bytes;
};

/* Prints the records of util/printf_buffer.h. A kernel may have written anything there: what makes
 * no sense is left out.
 */
void printf_records(FILE *out, const uint32_t *words, size_t count,
                    const struct printf_strings *strings, unsigned num_strings);

/* It belongs to one channel, and like it is never destroyed. */
struct printf_buffer {
   struct printf_buffer *next;
   struct buffer_binding binding;
   uint32_t *host;
};

/* Returns NULL when out of memory. */
struct printf_buffer *printf_buffer_create(struct channel *channel);

/* Prints to stdout what finished kernels wrote, and empties the buffer. */
bool printf_buffer_drain(struct printf_buffer *buffer, struct channel *channel,
                         const struct printf_strings *strings, unsigned num_strings);

#endif
