/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_MAP_H
#define TREFOIL_CORE_MAP_H

#include "core/transfer.h"

/* A region of a memory object that the application sees at `host`. That is the host replica if the
 * device works on it or the application owns it, and otherwise a staging buffer. Mapping copies
 * from the object to there, and unmapping copies back; neither moves a byte if the two are one.
 */
struct mapping {
   struct list_head link;
   struct place object, host;
   struct region region;
   cl_map_flags flags;
};

/* Returns NULL when out of memory. */
struct mapping *mapping_create(struct device *device, const struct place *object,
                               struct region region, cl_map_flags flags);
void mapping_destroy(struct mapping *mapping);

struct hard_event *mapping_create_map_command(const struct mapping *mapping, struct queue *queue,
                                              cl_command_type type);
struct hard_event *mapping_create_unmap_command(const struct mapping *mapping, struct queue *queue);

/* Gives the mapping to its memory object. */
void mapping_publish(struct mapping *mapping);

/* Takes it back again, or returns NULL if the object has none at that address. */
struct mapping *mapping_take(struct memory *memory, const void *pointer);

unsigned mappings_count(struct memory *memory);
void mappings_discard(struct memory *memory);

#endif
