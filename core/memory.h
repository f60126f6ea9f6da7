/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_MEMORY_H
#define TREFOIL_CORE_MEMORY_H

#include "util/format/u_formats.h"
#include "util/list.h"
#include "util/simple_mtx.h"

#include "core/channel.h"
#include "core/context.h"

struct pipe_image_view;
struct pipe_resource;
struct pipe_sampler_view;

/* A root memory object owns its bytes. Sub-buffers, and images made from other objects, are views
 * of a range of their root.
 *
 * The bytes live in replicas: one in host memory, shared by all devices that can address it, and
 * a pipe resource for each other device. The root records, range by range, which replicas are up
 * to date. A command acquires the ranges that it uses as it is issued: stale ones are copied in,
 * and a write makes all other replicas stale.
 */
#define REPLICA_HOST BITFIELD_BIT(MAX_ROOT_DEVICES)

enum memory_access {
   MEMORY_READ = BITFIELD_BIT(0),
   /* By itself, a promise to overwrite the whole range. */
   MEMORY_OVERWRITE = BITFIELD_BIT(1),
   MEMORY_READ_WRITE = MEMORY_READ | MEMORY_OVERWRITE,
};

/* The bytes from the previous segment's end to this one's. */
struct segment {
   size_t end;
   uint32_t replicas; /* those up to date; none until the bytes are first used */
};

struct image_layout {
   cl_image_format cl_format;
   enum pipe_format format;
   unsigned pixel_size;

   /* In pixels. The layers of a 1D array count as rows, and those of a 2D array as slices. */
   size_t extent[3];

   /* Of the host replica, or within the buffer that the image was made from. */
   size_t row_pitch, slice_pitch;

   /* CL_IMAGE_ROW_PITCH, which for a 1D array need not be the distance between its layers. */
   size_t api_row_pitch;
};

struct memory {
   struct object base;
   cl_mem_object_type type;
   cl_mem_flags flags;

   /* A root is its own root. Otherwise `parent` is held, and `offset` is within the root. */
   struct memory *root;
   struct memory *parent;
   size_t offset, size;

   /* Replicas in which every byte is up to date, and the one replica, if any, that alone has
    * them all. In a root; written under the lock and read without it.
    */
   uint32_t valid, exclusive;

   /* In a root: a bit for each device->index that works on the host replica. */
   uint32_t host_devices;
   uint8_t *host;

   /* Guards the mappings, and in a root the segments and the allocation of replicas. */
   simple_mtx_t lock;
   struct list_head mappings;
   struct segment *segments, only_segment;
   unsigned num_segments, max_segments;

   union {
      struct image_layout image;
      struct {
         cl_uint packet_size, max_packets;
      } pipe;
   };

   /* As the application gave them, with the final zero. */
   cl_mem_properties properties[3];
   unsigned num_properties;

   /* A root that has_device_address keeps one range for each device->index. */
   bool has_device_address;
   struct address_range *addresses;

   struct destructor_list destructors;

   /* By device->index: a root's replica, or an image's window on the host replica. */
   struct pipe_resource *resources[];
};

OBJECT_DEFINE_CASTS(memory, cl_mem, OBJECT_MEMORY)

static inline bool
memory_is_image(const struct memory *memory)
{
   return memory->type != CL_MEM_OBJECT_BUFFER && memory->type != CL_MEM_OBJECT_PIPE;
}

static inline uint32_t
memory_replica(const struct memory *memory, const struct device *device)
{
   const uint32_t bit = BITFIELD_BIT(device->index);
   return memory->root->host_devices & bit ? REPLICA_HOST : bit;
}

cl_int memory_update_replica(struct memory *root, struct channel *channel, size_t offset,
                             size_t size, enum memory_access access);

/* Readies a range of the object for a command that is being issued on the channel. */
static inline cl_int
memory_acquire(struct memory *memory, struct channel *channel, size_t offset, size_t size,
               enum memory_access access)
{
   struct memory *root = memory->root;
   const uint32_t *ready = access == MEMORY_READ ? &root->valid : &root->exclusive;

   if (likely(p_atomic_read(ready) & memory_replica(root, channel->device)))
      return CL_SUCCESS;
   return memory_update_replica(root, channel, memory->offset + offset, size, access);
}

/* A kernel's pointer to a buffer or pipe: `offset` past the resource's address, which
 * set_global_binding() gives. Without a resource `offset` is the address, and nothing is bound.
 */
struct buffer_binding {
   struct pipe_resource *resource;
   uint64_t offset;
};

/* For launches, as they are issued. `access` is MEMORY_READ or MEMORY_READ_WRITE. */
static inline cl_int
buffer_bind(struct memory *buffer, struct channel *channel, enum memory_access access,
            struct buffer_binding *binding)
{
   const struct memory *root = buffer->root;
   const cl_int error = memory_acquire(buffer, channel, 0, buffer->size, access);

   if (memory_replica(root, channel->device) == REPLICA_HOST)
      *binding = (struct buffer_binding){NULL, (uintptr_t)root->host + buffer->offset};
   else
      *binding = (struct buffer_binding){root->resources[channel->device->index], buffer->offset};
   return error;
}

/* For a read-only image argument. The caller gets the new view's reference. */
cl_int image_bind_texture(struct memory *image, struct channel *channel,
                          struct pipe_sampler_view **view);

/* For any other, with its PIPE_IMAGE_ACCESS_* bits. The view holds no reference. */
cl_int image_bind_storage(struct memory *image, struct channel *channel, unsigned pipe_access,
                          struct pipe_image_view *view);

/* Whether the device takes the image, at its size and in its format, as a kernel argument with
 * these PIPE_IMAGE_ACCESS_* bits: CL_INVALID_IMAGE_SIZE or CL_IMAGE_FORMAT_NOT_SUPPORTED if not.
 */
cl_int image_check_device(const struct memory *image, const struct device *device,
                          unsigned pipe_access);

/* Of a buffer that has_device_address. */
uint64_t buffer_device_address(struct memory *buffer, struct device *device);

/* The root buffer that holds the address, or NULL. The caller gets a reference. */
struct memory *buffer_from_device_address(struct context *context, const struct device *device,
                                          uint64_t address);

/* These return NULL when out of memory. */
struct memory *memory_create(struct context *context, cl_mem_object_type type, cl_mem_flags flags,
                             size_t size);
struct memory *memory_create_view(struct memory *parent, cl_mem_object_type type,
                                  cl_mem_flags flags, size_t offset, size_t size);

/* Gives a new root its storage, and its contents if the flags ask for that. The pitches are those
 * of an image's `host_ptr`.
 */
cl_int memory_init_storage(struct memory *root, void *host_ptr, size_t row_pitch,
                           size_t slice_pitch);

/* The same for a pipe. Only devices that work on the host replica have pipes. */
cl_int memory_init_pipe(struct memory *root, cl_uint packet_size, cl_uint max_packets);

/* The first root device of the context whose index is in the mask. There must be one. */
struct device *memory_first_device(const struct memory *root, uint32_t indices);

/* With the root's lock held, or before anyone else has it. */
cl_int memory_allocate_host(struct memory *root);
cl_int memory_allocate_on_device(struct memory *root, struct device *device);

#endif
