/* SPDX-License-Identifier: MIT */

/* Keeps a memory object's replicas coherent. */

#include "util/bitscan.h"

#include "core/fill.h"
#include "core/image.h"

/* The first segment that ends after the offset. */
static unsigned
segment_find(const struct memory *root, size_t offset)
{
   unsigned low = 0, high = root->num_segments;

   while (low < high) {
      const unsigned middle = (low + high) / 2;
      if (root->segments[middle].end <= offset)
         low = middle + 1;
      else
         high = middle;
   }
   return low;
}

static size_t
segment_start(const struct memory *root, unsigned i)
{
   return i ? root->segments[i - 1].end : 0;
}

static bool
segments_grow(struct memory *root)
{
   const bool embedded = root->segments == &root->only_segment;
   const unsigned count = root->max_segments * 4;

   struct segment *segments = realloc(embedded ? NULL : root->segments, count * sizeof(*segments));
   if (!segments)
      return false;

   if (embedded)
      segments[0] = root->only_segment;
   root->segments = segments;
   root->max_segments = count;
   return true;
}

/* Makes the offset a boundary between segments. Returns false when out of memory. */
static bool
segments_split(struct memory *root, size_t offset)
{
   const unsigned i = segment_find(root, offset);

   if (segment_start(root, i) == offset)
      return true;
   if (root->num_segments == root->max_segments && !segments_grow(root))
      return false;

   memmove(&root->segments[i + 1], &root->segments[i],
           (root->num_segments++ - i) * sizeof(struct segment));
   root->segments[i].end = offset;
   return true;
}

/* Joins equal neighbours among the segments from `first` to before `end`, and next to them. */
static void
segments_join(struct memory *root, unsigned first, unsigned end)
{
   struct segment *segments = root->segments;
   unsigned kept = first ? first - 1 : 0;

   end = MIN2(end + 1, root->num_segments);
   for (unsigned i = kept + 1; i < end; i++) {
      if (segments[i].replicas != segments[kept].replicas)
         kept++;
      segments[kept] = segments[i];
   }

   memmove(&segments[kept + 1], &segments[end], (root->num_segments - end) * sizeof(*segments));
   root->num_segments -= end - (kept + 1);
}

static void
publish_summary(struct memory *root)
{
   uint32_t valid = UINT32_MAX;

   for (unsigned i = 0; i < root->num_segments && valid; i++)
      valid &= root->segments[i].replicas;

   p_atomic_set(&root->valid, valid);
   p_atomic_set(&root->exclusive,
                root->num_segments == 1 && util_is_power_of_two_nonzero(valid) ? valid : 0);
}

struct device *
memory_first_device(const struct memory *root, uint32_t indices)
{
   struct device *const *device = root->base.context->devices;

   while (!(indices & BITFIELD_BIT((*device)->index)))
      device++;
   return (*device)->root;
}

/* A segment's bytes, as a region of any of the root's replicas. */
static struct region
segment_region(const struct memory *root, unsigned i, struct layout *layout)
{
   if (memory_is_image(root)) {
      *layout = image_layout_at(root, 0);
      return image_region(root);
   }

   *layout = (struct layout){.offset = segment_start(root, i)};
   return region_linear(root->segments[i].end - layout->offset);
}

/* Copies between devices go through the host replica, and are finished before anyone is told that
 * they are valid: another queue may use them at once.
 */
static cl_int
segment_fetch(struct memory *root, unsigned i, struct device *device)
{
   struct segment *segment = &root->segments[i];
   struct layout layout;
   const struct region region = segment_region(root, i, &layout);

   cl_int error = memory_allocate_host(root);
   if (error)
      return error;

   struct location host = {NULL, layout};
   host.layout.offset += (size_t)root->host;

   if (!(segment->replicas & REPLICA_HOST)) {
      struct device *owner = memory_first_device(root, segment->replicas);

      error =
         copy_now(owner, host, (struct location){root->resources[owner->index], layout}, region);
      if (error)
         return error;
      segment->replicas |= REPLICA_HOST;
   }

   if (memory_replica(root, device) == REPLICA_HOST)
      return CL_SUCCESS;
   return copy_now(device, (struct location){root->resources[device->index], layout}, host, region);
}

/* Device memory may hold what another process left there. */
static cl_int
segment_clear(struct memory *root, unsigned i, struct channel *channel)
{
   struct fill fill = {
      .dst.resource = root->resources[channel->device->index],
      .pattern_size = 1,
   };

   fill.region = segment_region(root, i, &fill.dst.layout);
   return fill_issue(&fill, channel);
}

static cl_int
segment_acquire(struct memory *root, unsigned i, struct channel *channel, enum memory_access access)
{
   const uint32_t replica = memory_replica(root, channel->device);
   struct segment *segment = &root->segments[i];

   if ((access & MEMORY_READ) && !(segment->replicas & replica)) {
      const cl_int error = segment->replicas         ? segment_fetch(root, i, channel->device)
                           : replica != REPLICA_HOST ? segment_clear(root, i, channel)
                                                     : CL_SUCCESS;
      if (error)
         return error;
   }

   segment->replicas = access & MEMORY_OVERWRITE ? replica : segment->replicas | replica;
   return CL_SUCCESS;
}

static cl_int
update_range(struct memory *root, struct channel *channel, size_t start, size_t end,
             enum memory_access access)
{
   cl_int error = memory_replica(root, channel->device) == REPLICA_HOST
                     ? memory_allocate_host(root)
                     : memory_allocate_on_device(root, channel->device);
   if (error)
      return error;

   if (!segments_split(root, start) || !segments_split(root, end))
      return CL_OUT_OF_HOST_MEMORY;

   const unsigned first = segment_find(root, start), last = segment_find(root, end);
   for (unsigned i = first; i < last && !error; i++)
      error = segment_acquire(root, i, channel, access);

   segments_join(root, first, last);
   publish_summary(root);
   return error;
}

cl_int
memory_update_replica(struct memory *root, struct channel *channel, size_t offset, size_t size,
                      enum memory_access access)
{
   /* A texture moves as a whole. */
   if (memory_is_image(root) && size != root->size) {
      offset = 0;
      size = root->size;
      access |= MEMORY_READ;
   }

   simple_mtx_lock(&root->lock);
   const cl_int error = update_range(root, channel, offset, offset + size, access);
   simple_mtx_unlock(&root->lock);
   return error;
}
