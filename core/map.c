/* SPDX-License-Identifier: MIT */

#include "core/map.h"

#include "core/staging.h"

struct mapping *
mapping_create(struct device *device, const struct place *object, struct region region,
               cl_map_flags flags)
{
   const struct memory *memory = object->memory, *root = memory->root;

   struct mapping *mapping = malloc(sizeof(*mapping));
   if (!mapping)
      return NULL;

   *mapping = (struct mapping){.object = *object, .region = region, .flags = flags};

   if ((root->flags & CL_MEM_USE_HOST_PTR) || memory_replica(root, device) == REPLICA_HOST) {
      mapping->host.layout = object->layout;
      mapping->host.layout.offset += (size_t)root->host + memory->offset;
      return mapping;
   }

   mapping->host.staging = staging_get(device, region_bytes(region));
   if (!mapping->host.staging) {
      free(mapping);
      return NULL;
   }
   mapping->host.layout = layout_packed((size_t)mapping->host.staging->map, region);
   return mapping;
}

void
mapping_destroy(struct mapping *mapping)
{
   staging_unref(mapping->host.staging);
   free(mapping);
}

struct hard_event *
mapping_create_map_command(const struct mapping *mapping, struct queue *queue, cl_command_type type)
{
   struct memory *memory = mapping->object.memory;

   /* The host replica is brought up to date even so, lest a later fetch undo what is written. */
   if ((mapping->flags & CL_MAP_WRITE_INVALIDATE_REGION) &&
       memory_replica(memory, queue->device) != REPLICA_HOST)
      return transfer_create_empty(queue, type, memory);

   return transfer_create_copy(queue, type, &mapping->host, &mapping->object, mapping->region);
}

struct hard_event *
mapping_create_unmap_command(const struct mapping *mapping, struct queue *queue)
{
   const cl_command_type type = CL_COMMAND_UNMAP_MEM_OBJECT;

   if (mapping->flags == CL_MAP_READ)
      return transfer_create_empty(queue, type, mapping->object.memory);
   return transfer_create_copy(queue, type, &mapping->object, &mapping->host, mapping->region);
}

void
mapping_publish(struct mapping *mapping)
{
   struct memory *memory = mapping->object.memory;

   simple_mtx_lock(&memory->lock);
   list_addtail(&mapping->link, &memory->mappings);
   simple_mtx_unlock(&memory->lock);
}

/* Searches from both ends, since programs unmap in the order of mapping or in its reverse. */
static struct mapping *
mapping_find(const struct list_head *mappings, size_t address)
{
   for (struct list_head *first = mappings->next, *last = mappings->prev; first != mappings;
        first = first->next, last = last->prev) {
      struct mapping *older = list_entry(first, struct mapping, link);
      struct mapping *newer = list_entry(last, struct mapping, link);

      if (newer->host.layout.offset == address)
         return newer;
      if (older->host.layout.offset == address)
         return older;
   }
   return NULL;
}

struct mapping *
mapping_take(struct memory *memory, const void *pointer)
{
   simple_mtx_lock(&memory->lock);
   struct mapping *mapping = mapping_find(&memory->mappings, (size_t)pointer);
   if (mapping)
      list_del(&mapping->link);
   simple_mtx_unlock(&memory->lock);
   return mapping;
}

unsigned
mappings_count(struct memory *memory)
{
   simple_mtx_lock(&memory->lock);
   const unsigned count = list_length(&memory->mappings);
   simple_mtx_unlock(&memory->lock);
   return count;
}

void
mappings_discard(struct memory *memory)
{
   list_for_each_entry_safe (struct mapping, mapping, &memory->mappings, link)
      mapping_destroy(mapping);
}
