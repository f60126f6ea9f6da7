/* SPDX-License-Identifier: MIT */

/* The commands that move memory. Each returns NULL when out of memory. */

#ifndef TREFOIL_CORE_TRANSFER_H
#define TREFOIL_CORE_TRANSFER_H

#include "core/copy.h"
#include "core/memory.h"
#include "core/queue.h"

/* One end of a transfer: within a memory object, or without one at a host address. */
struct place {
   struct memory *memory;
   struct layout layout;

   /* Optional: the staging buffer that the host address is the start of. */
   struct staging *staging;
};

static inline struct place
place_linear(struct memory *memory, size_t offset)
{
   return (struct place){.memory = memory, .layout.offset = offset};
}

static inline struct place
place_on_host(const void *pointer)
{
   return place_linear(NULL, (size_t)pointer);
}

struct hard_event *transfer_create_copy(struct queue *queue, cl_command_type type,
                                        const struct place *dst, const struct place *src,
                                        struct region region);

/* Says of a copy, before it is submitted, that the application will wait for it at once. */
void transfer_set_blocking(struct hard_event *command);

struct hard_event *transfer_create_fill(struct queue *queue, cl_command_type type,
                                        const struct place *dst, struct region region,
                                        const void *pattern, size_t pattern_size);

struct hard_event *transfer_create_migration(struct queue *queue, struct memory *const *objects,
                                             unsigned count);

/* A command with nothing to move. It keeps the object, if there is one, alive. */
struct hard_event *transfer_create_empty(struct queue *queue, cl_command_type type,
                                         struct memory *memory);

#endif
