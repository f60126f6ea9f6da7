/* SPDX-License-Identifier: MIT */

#include "core/transfer.h"

#include "core/fill.h"
#include "core/stream.h"

static bool
place_is_on_host(const struct place *place, const struct device *device)
{
   return place->memory ? memory_replica(place->memory, device) == REPLICA_HOST : !place->staging;
}

static bool
place_is_texture(const struct place *place, const struct device *device)
{
   return place->memory && memory_is_image(place->memory->root) && !place_is_on_host(place, device);
}

static cl_int
place_acquire(const struct place *place, struct channel *channel, struct region region,
              enum memory_access access, struct location *location)
{
   struct memory *memory = place->memory;

   *location = (struct location){NULL, place->layout};
   if (!memory) {
      if (place->staging)
         *location = (struct location){place->staging->resource, layout_packed(0, region)};
      return CL_SUCCESS;
   }

   if (!region_is_contiguous(region, place->layout))
      access |= MEMORY_READ;

   const cl_int error = memory_acquire(memory, channel, place->layout.offset,
                                       region_span(region, place->layout), access);

   location->layout.offset += memory->offset;
   if (place_is_on_host(place, channel->device))
      location->layout.offset += (size_t)memory->root->host;
   else
      location->resource = memory->root->resources[channel->device->index];
   return error;
}

static void
hold_memory(struct hard_event *command, struct memory *memory)
{
   if (memory)
      hard_event_hold(command, &memory->base);
}

struct copy_command {
   struct place dst, src;
   struct staging *staging;
   struct copy copy;
};

static cl_int
copy_command_issue(struct channel *channel, void *payload)
{
   struct copy_command *command = payload;
   struct copy *copy = &command->copy;

   cl_int error = place_acquire(&command->src, channel, copy->region, MEMORY_READ, &copy->src);
   if (!error)
      error = place_acquire(&command->dst, channel, copy->region, MEMORY_OVERWRITE, &copy->dst);
   return error ? error : copy_issue(copy, channel);
}

static cl_int
copy_command_retire(struct channel *channel, void *payload, cl_int status)
{
   struct copy_command *command = payload;

   copy_retire(&command->copy, channel, status >= 0);
   return MIN2(status, CL_COMPLETE);
}

static void
copy_command_destroy(void *payload)
{
   const struct copy_command *command = payload;
   staging_unref(command->staging);
}

static const struct command_ops host_copy_ops = {.issue = copy_command_issue};

static const struct command_ops device_copy_ops = {
   .issue = copy_command_issue,
   .retire = copy_command_retire,
   .destroy = copy_command_destroy,
};

/* Returns the command's flags. */
static uint32_t
plan_device_copy(struct copy_command *copy, const struct device *device)
{
   struct place *dst = &copy->dst, *src = &copy->src;
   const bool maps = copy_maps_textures(device) &&
                     (place_is_texture(dst, device) || place_is_texture(src, device));

   /* The staging buffer is held either way, but its own device alone can copy with it. */
   if (copy->staging && (maps || copy->staging->device != device->root))
      dst->staging = src->staging = NULL;

   if (maps)
      return COMMAND_NEEDS_IDLE;
   if (place_is_on_host(src, device))
      return COMMAND_READS_HOST;
   return place_is_on_host(dst, device) ? COMMAND_WRITES_HOST : 0;
}

struct hard_event *
transfer_create_copy(struct queue *queue, cl_command_type type, const struct place *dst,
                     const struct place *src, struct region region)
{
   if (!region.width)
      return transfer_create_empty(queue, type, NULL);

   const struct device *device = queue->device;
   const bool on_host = place_is_on_host(dst, device) && place_is_on_host(src, device);
   struct hard_event *command = hard_event_create(
      queue, type, on_host ? &host_copy_ops : &device_copy_ops, sizeof(struct copy_command), 2);
   if (!command)
      return NULL;

   struct copy_command *copy = hard_event_payload(command);
   copy->dst = *dst;
   copy->src = *src;
   copy->copy.region = region;
   copy->copy.blocking = false;
   hold_memory(command, dst->memory);
   hold_memory(command, src->memory);

   if (!on_host) {
      copy->staging = staging_ref(dst->staging ? dst->staging : src->staging);
      command->flags |= plan_device_copy(copy, device);
   }
   return command;
}

void
transfer_set_blocking(struct hard_event *command)
{
   struct copy_command *copy = hard_event_payload(command);

   /* It then writes host memory as it is issued, which must follow earlier reads' writes. */
   if (command->ops == &device_copy_ops && region_bytes(copy->copy.region) > STREAM_RING_SIZE) {
      copy->copy.blocking = true;
      command->flags |= COMMAND_READS_HOST;
   }
}

struct fill_command {
   struct place dst;
   struct fill fill;
};

static cl_int
fill_command_issue(struct channel *channel, void *payload)
{
   struct fill_command *command = payload;
   struct fill *fill = &command->fill;

   const cl_int error =
      place_acquire(&command->dst, channel, fill->region, MEMORY_OVERWRITE, &fill->dst);
   return error ? error : fill_issue(fill, channel);
}

struct hard_event *
transfer_create_fill(struct queue *queue, cl_command_type type, const struct place *dst,
                     struct region region, const void *pattern, size_t pattern_size)
{
   static const struct command_ops ops = {.issue = fill_command_issue};

   if (!region.width)
      return transfer_create_empty(queue, type, NULL);

   struct hard_event *command =
      hard_event_create(queue, type, &ops, sizeof(struct fill_command), 1);
   if (!command)
      return NULL;

   struct fill_command *fill = hard_event_payload(command);
   fill->dst = *dst;
   fill->fill.region = region;
   fill->fill.pattern_size = pattern_size;
   memcpy(fill->fill.pattern, pattern, pattern_size);
   hold_memory(command, dst->memory);
   return command;
}

struct migration {
   unsigned count;
   struct memory *objects[];
};

static cl_int
migration_issue(struct channel *channel, void *payload)
{
   const struct migration *migration = payload;
   cl_int error = CL_SUCCESS;

   for (unsigned i = 0; i < migration->count && !error; i++) {
      struct memory *memory = migration->objects[i];
      error = memory_acquire(memory, channel, 0, memory->size, MEMORY_READ);
   }
   return error;
}

struct hard_event *
transfer_create_migration(struct queue *queue, struct memory *const *objects, unsigned count)
{
   static const struct command_ops ops = {.issue = migration_issue};

   struct hard_event *command =
      hard_event_create(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, &ops,
                        sizeof(struct migration) + count * sizeof(struct memory *), count);
   if (!command)
      return NULL;

   struct migration *migration = hard_event_payload(command);
   migration->count = count;
   for (unsigned i = 0; i < count; i++) {
      migration->objects[i] = objects[i];
      hold_memory(command, objects[i]);
   }
   return command;
}

struct hard_event *
transfer_create_empty(struct queue *queue, cl_command_type type, struct memory *memory)
{
   static const struct command_ops ops = {0};

   struct hard_event *command = hard_event_create(queue, type, &ops, 0, 1);
   if (command)
      hold_memory(command, memory);
   return command;
}
