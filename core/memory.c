/* SPDX-License-Identifier: MIT */

#include "core/memory.h"

#include "util/pipe_layout.h"
#include "util/u_inlines.h"

#include "core/host_work.h"
#include "core/image.h"
#include "core/map.h"
#include "core/svm.h"
#include "util/host_memory.h"

static unsigned
num_resources(const struct context *context)
{
   return util_last_bit(context->root_mask);
}

static void
memory_destroy(struct object *object)
{
   struct memory *memory = (struct memory *)object;

   destructor_list_run(&memory->destructors, memory);
   mappings_discard(memory);
   buffer_forget_device_addresses(memory);

   for (unsigned i = 0; i < num_resources(object->context); i++)
      pipe_resource_reference(&memory->resources[i], NULL);
   if (!(memory->flags & CL_MEM_USE_HOST_PTR))
      host_memory_free(memory->host, memory->size);
   if (memory->segments != &memory->only_segment)
      free(memory->segments);

   struct memory *parent = memory->parent;
   simple_mtx_destroy(&memory->lock);
   free(memory);
   if (parent)
      object_unref(&parent->base);
}

struct memory *
memory_create(struct context *context, cl_mem_object_type type, cl_mem_flags flags, size_t size)
{
   struct memory *memory =
      calloc(1, sizeof(*memory) + num_resources(context) * sizeof(struct pipe_resource *));
   if (!memory)
      return NULL;

   object_init(&memory->base, OBJECT_MEMORY, context, memory_destroy);
   memory->type = type;
   memory->flags = flags;
   memory->root = memory;
   memory->size = size;
   simple_mtx_init(&memory->lock, mtx_plain);
   list_inithead(&memory->mappings);

   memory->only_segment.end = size;
   memory->segments = &memory->only_segment;
   memory->num_segments = memory->max_segments = 1;
   return memory;
}

struct memory *
memory_create_view(struct memory *parent, cl_mem_object_type type, cl_mem_flags flags,
                   size_t offset, size_t size)
{
   struct memory *memory = memory_create(parent->base.context, type, flags, size);
   if (!memory)
      return NULL;

   object_ref(&parent->base);
   memory->parent = parent;
   memory->root = parent->root;
   memory->offset = parent->offset + offset;
   return memory;
}

cl_int
memory_allocate_host(struct memory *root)
{
   if (!root->host)
      root->host = host_memory_alloc(root->size, 0);
   return root->host ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_int
memory_allocate_on_device(struct memory *root, struct device *device)
{
   struct pipe_resource **resource = &root->resources[device->index];
   if (*resource)
      return CL_SUCCESS;

   if (memory_is_image(root)) {
      *resource = image_create_texture(root, device);
   } else if (root->size <= INT32_MAX - MEMORY_PADDING) {
      const unsigned image_binds = PIPE_BIND_SAMPLER_VIEW | PIPE_BIND_SHADER_IMAGE;

      *resource = pipe_buffer_create(device->screen,
                                     PIPE_BIND_GLOBAL | (device->features.images ? image_binds : 0),
                                     PIPE_USAGE_DEFAULT, root->size + MEMORY_PADDING);
   }
   return *resource ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

/* Finds the devices that can work on the host replica, and allocates it if there may be one. */
static cl_int
share_host_replica(struct memory *root)
{
   const struct context *context = root->base.context;

   for (unsigned i = 0; i < context->num_devices; i++) {
      struct device *device = context->devices[i]->root;
      if (!device->caps.host_addresses)
         continue;

      const cl_int error = memory_allocate_host(root);
      if (error)
         return error;
      if (!memory_is_image(root) || image_open_window(root, device))
         root->host_devices |= BITFIELD_BIT(device->index);
   }
   return CL_SUCCESS;
}

static void
set_only_replica(struct memory *root, uint32_t replica)
{
   root->only_segment.replicas = root->valid = root->exclusive = replica;
}

static cl_int
copy_to_host_replica(const struct memory *root, struct location replica, struct location data,
                     struct region region)
{
   if (region_bytes(region) >= HOST_WORK_LARGE)
      return copy_now(memory_first_device(root, root->host_devices), replica, data, region);

   copy_on_host(replica.layout, data.layout, region);
   return CL_SUCCESS;
}

cl_int
memory_init_storage(struct memory *root, void *host_ptr, size_t row_pitch, size_t slice_pitch)
{
   const struct context *context = root->base.context;
   const bool is_image = memory_is_image(root);
   const struct region region = is_image ? image_region(root) : region_linear(root->size);
   const struct location data = {NULL, {(size_t)host_ptr, row_pitch, slice_pitch}};
   struct location replica = {NULL, is_image ? image_layout_at(root, 0) : (struct layout){0}};

   if (root->flags & CL_MEM_USE_HOST_PTR)
      root->host = host_ptr;

   cl_int error = share_host_replica(root);
   if (error)
      return error;

   if (root->host_devices) {
      replica.layout.offset = (size_t)root->host;
      if (host_ptr || root->host_devices == context->root_mask)
         set_only_replica(root, REPLICA_HOST);
      return host_ptr && host_ptr != root->host ? copy_to_host_replica(root, replica, data, region)
                                                : CL_SUCCESS;
   }

   if (root->host != host_ptr) {
      host_memory_free(root->host, root->size);
      root->host = NULL;
   }

   /* One replica now, so that a lack of memory is reported here; the others on first use. */
   struct device *device = context->devices[0];
   for (unsigned i = 1; i < context->num_devices && is_image && image_check_device(root, device, 0);
        i++)
      device = context->devices[i];

   error = memory_allocate_on_device(root, device);
   if (error || !host_ptr)
      return error;

   replica.resource = root->resources[device->index];
   set_only_replica(root, BITFIELD_BIT(device->index));
   return copy_now(device->root, replica, data, region);
}

cl_int
memory_init_pipe(struct memory *root, cl_uint packet_size, cl_uint max_packets)
{
   const cl_int error = share_host_replica(root);
   if (error)
      return error;

   root->pipe.packet_size = packet_size;
   root->pipe.max_packets = max_packets;
   *(struct pipe_header *)root->host =
      (struct pipe_header){.capacity = max_packets, .packet_size = packet_size};
   set_only_replica(root, REPLICA_HOST);
   return CL_SUCCESS;
}
