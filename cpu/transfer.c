/* SPDX-License-Identifier: MIT */

/* Copies, fills and maps. */

#include "util/streaming_store.h"
#include "util/u_inlines.h"
#include "util/u_transfer.h"

#include "context.h"
#include "resource.h"

/* A job's item is a piece of a row. Every fill pattern divides it. */
#define PIECE_SIZE   65536
#define PATTERN_SIZE 128

/* Up to here a second thread does not help. */
#define BRIEF_SIZE (256 << 10)

struct transfer_job {
   struct cpu_job base;
   struct pipe_resource *resources[2];

   /* A fill has no source. */
   struct cpu_image_memory destination, source;
   size_t row_size;
   unsigned num_rows;
   bool streaming;

   /* Twice over, so that it can be read from any phase. */
   uint8_t pattern[2 * PATTERN_SIZE];
};

static void
fill_bytes(uint8_t *destination, const uint8_t *pattern, size_t size)
{
   size_t done = 0;
   for (; done + PATTERN_SIZE <= size; done += PATTERN_SIZE)
      memcpy(destination + done, pattern, PATTERN_SIZE);
   memcpy(destination + done, pattern, size - done);
}

static uint8_t *
row_address(const struct cpu_image_memory *memory, uint64_t row, unsigned num_rows)
{
   return (uint8_t *)memory->data + row % num_rows * memory->row_stride +
          row / num_rows * memory->layer_stride;
}

static void
run_transfer(struct cpu_job *base, unsigned seat, uint64_t begin, uint64_t end)
{
   const struct transfer_job *job = (struct transfer_job *)base;
   size_t pieces_per_row = DIV_ROUND_UP(job->row_size, PIECE_SIZE);

   for (uint64_t item = begin, count; item < end; item += count) {
      uint64_t row = item / pieces_per_row, piece = item % pieces_per_row;
      count = MIN2(end - item, pieces_per_row - piece);
      size_t offset = piece * PIECE_SIZE, size = MIN2(count * PIECE_SIZE, job->row_size - offset);

      uint8_t *to = row_address(&job->destination, row, job->num_rows) + offset;
      bool is_fill = !job->source.data;
      const uint8_t *from =
         is_fill ? job->pattern : row_address(&job->source, row, job->num_rows) + offset;

      if (job->streaming)
         streaming_store(to, from, is_fill ? PATTERN_SIZE - 1 : SIZE_MAX, size);
      else if (is_fill)
         fill_bytes(to, from, size);
      else
         memcpy(to, from, size);
   }

   if (job->streaming)
      streaming_finish();
}

static void
finish_transfer(struct cpu_job *base)
{
   struct transfer_job *job = (struct transfer_job *)base;
   for (unsigned i = 0; i < ARRAY_SIZE(job->resources); i++)
      pipe_resource_reference(&job->resources[i], NULL);
}

static struct cpu_image_memory
memory_at(struct pipe_resource *resource, const struct pipe_box *box)
{
   struct cpu_image_memory memory = cpu_resource(resource)->memory;
   memory.data = cpu_resource_address(resource, box);
   return memory;
}

/* The job has its source or its pattern. */
static void
write_box(struct pipe_context *pipe, struct transfer_job *job, struct pipe_resource *resource,
          const struct pipe_box *box)
{
   job->row_size = (size_t)(uint32_t)box->width * cpu_resource_texel_size(resource);
   job->num_rows = box->height;
   uint64_t total_rows = (uint64_t)box->height * box->depth, size = total_rows * job->row_size;
   if (!size) {
      finish_transfer(&job->base);
      return;
   }

   pipe_resource_reference(&job->resources[0], resource);
   job->destination = memory_at(resource, box);
   job->streaming = size >= STREAMING_SIZE && job->row_size >= 16 * (size_t)STREAMING_LINE_SIZE;
   job->base = (struct cpu_job){
      .run = run_transfer,
      .finish = finish_transfer,
      .num_items = total_rows * DIV_ROUND_UP(job->row_size, PIECE_SIZE),
      .grain = DIV_ROUND_UP(PIECE_SIZE, job->row_size),
      .brief = size <= BRIEF_SIZE,
   };
   cpu_context_run(cpu_context(pipe), &job->base, sizeof(*job));
}

static void
resource_copy_region(struct pipe_context *pipe, struct pipe_resource *destination,
                     unsigned destination_level, unsigned x, unsigned y, unsigned z,
                     struct pipe_resource *source, unsigned source_level,
                     const struct pipe_box *source_box)
{
   struct transfer_job job = {.source = memory_at(source, source_box)};
   pipe_resource_reference(&job.resources[1], source);

   struct pipe_box box;
   u_box_3d((int)x, (int)y, (int)z, source_box->width, source_box->height, source_box->depth, &box);
   write_box(pipe, &job, destination, &box);
}

static void
fill_box(struct pipe_context *pipe, struct pipe_resource *resource, const struct pipe_box *box,
         const void *value, unsigned value_size)
{
   assert(PATTERN_SIZE % value_size == 0);

   struct transfer_job job = {0};
   for (unsigned i = 0; i < sizeof(job.pattern); i += value_size)
      memcpy(job.pattern + i, value, value_size);
   write_box(pipe, &job, resource, box);
}

static void
clear_buffer(struct pipe_context *pipe, struct pipe_resource *resource, unsigned offset,
             unsigned size, const void *value, int value_size)
{
   struct pipe_box box;
   u_box_1d(offset, size, &box);
   fill_box(pipe, resource, &box, value, value_size);
}

static void
clear_texture(struct pipe_context *pipe, struct pipe_resource *resource, unsigned level,
              const struct pipe_box *box, const void *texel)
{
   fill_box(pipe, resource, box, texel, cpu_resource_texel_size(resource));
}

static void
texture_subdata(struct pipe_context *pipe, struct pipe_resource *resource, unsigned level,
                unsigned usage, const struct pipe_box *box, const void *data, unsigned stride,
                uintptr_t layer_stride)
{
   struct transfer_job job = {.source = {(void *)data, stride, layer_stride}};
   write_box(pipe, &job, resource, box);
   cpu_context_wait(cpu_context(pipe));
}

static void
buffer_subdata(struct pipe_context *pipe, struct pipe_resource *resource, unsigned usage,
               unsigned offset, unsigned size, const void *data)
{
   struct pipe_box box;
   u_box_1d(offset, size, &box);
   texture_subdata(pipe, resource, 0, usage, &box, data, 0, 0);
}

static void *
map(struct pipe_context *pipe, struct pipe_resource *resource, unsigned level, unsigned usage,
    const struct pipe_box *box, struct pipe_transfer **out)
{
   if (!(usage & PIPE_MAP_UNSYNCHRONIZED)) {
      if ((usage & PIPE_MAP_DONTBLOCK) && !cpu_context_is_idle(cpu_context(pipe)))
         return NULL;
      cpu_context_wait(cpu_context(pipe));
   }

   struct pipe_transfer *transfer = calloc(1, sizeof(*transfer));
   if (!transfer)
      return NULL;

   struct cpu_image_memory memory = memory_at(resource, box);
   pipe_resource_reference(&transfer->resource, resource);
   transfer->usage = usage;
   transfer->box = *box;
   transfer->stride = memory.row_stride;
   transfer->layer_stride = memory.layer_stride;
   *out = transfer;
   return memory.data;
}

static void
unmap(struct pipe_context *pipe, struct pipe_transfer *transfer)
{
   pipe_resource_reference(&transfer->resource, NULL);
   free(transfer);
}

void
cpu_context_init_transfer_functions(struct pipe_context *pipe)
{
   pipe->resource_copy_region = resource_copy_region;
   pipe->clear_buffer = clear_buffer;
   pipe->clear_texture = clear_texture;
   pipe->buffer_subdata = buffer_subdata;
   pipe->texture_subdata = texture_subdata;
   pipe->buffer_map = pipe->texture_map = map;
   pipe->buffer_unmap = pipe->texture_unmap = unmap;
   pipe->transfer_flush_region = u_default_transfer_flush_region;
}
