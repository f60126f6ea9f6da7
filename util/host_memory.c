/* SPDX-License-Identifier: MIT */

#include "util/host_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "util/simple_mtx.h"
#include "util/u_math.h"

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

/* Blocks that all began on a huge page would compete for the same cache sets, and a store to one
 * would stall loads at the same index of another. So each starts at the next of several offsets.
 */
#define NUM_COLOURS 16
#define COLOUR_STEP (4096 + 256)

/* Programs make and release the same temporaries again and again, and fresh pages cost more than
 * most kernels. So the last few mappings are kept.
 */
#define MAX_SPARE_BLOCKS 8
#define MAX_SPARE_BYTES  ((size_t)128 << 20)

static struct {
   simple_mtx_t lock;
   struct block {
      uint8_t *start;
      size_t length;
   } blocks[MAX_SPARE_BLOCKS];
   unsigned count;
   size_t bytes;
} spare = {.lock = SIMPLE_MTX_INITIALIZER};

static size_t
block_length(size_t size)
{
   const size_t slack = (size_t)NUM_COLOURS * COLOUR_STEP + HOST_MEMORY_MAX_ALIGNMENT;

   /* A multiple of any page size. */
   return align_uintptr(size + slack + MEMORY_PADDING, 1 << 16);
}

static struct block
spare_remove(unsigned i)
{
   const struct block block = spare.blocks[i];

   spare.bytes -= block.length;
   spare.count--;
   memmove(&spare.blocks[i], &spare.blocks[i + 1], (spare.count - i) * sizeof(block));
   return block;
}

static uint8_t *
spare_take(size_t length)
{
   uint8_t *start = NULL;

   simple_mtx_lock(&spare.lock);
   for (unsigned i = spare.count; i-- && !start;) {
      if (spare.blocks[i].length == length)
         start = spare_remove(i).start;
   }
   simple_mtx_unlock(&spare.lock);
   return start;
}

static void
spare_add(struct block block)
{
   simple_mtx_lock(&spare.lock);
   while (spare.count == MAX_SPARE_BLOCKS || spare.bytes + block.length > MAX_SPARE_BYTES) {
      const struct block oldest = spare_remove(0);
      munmap(oldest.start, oldest.length);
   }
   spare.blocks[spare.count++] = block;
   spare.bytes += block.length;
   simple_mtx_unlock(&spare.lock);
}

static uint8_t *
block_map(size_t length)
{
   uint8_t *map = mmap(NULL, length + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
   if (map == MAP_FAILED)
      return NULL;

   const size_t head = -(uintptr_t)map % HUGE_PAGE_SIZE;
   if (head)
      munmap(map, head);
   munmap(map + head + length, HUGE_PAGE_SIZE - head);

   madvise(map + head, length, MADV_HUGEPAGE);
   return map + head;
}

void *
host_memory_alloc(size_t size, size_t alignment)
{
   static unsigned next_colour;

   alignment = MAX2(alignment, HOST_MEMORY_MIN_ALIGNMENT);
   if (size < HUGE_PAGE_SIZE)
      return aligned_alloc(alignment, align_uintptr(size + MEMORY_PADDING, alignment));
   if (size > SIZE_MAX / 2)
      return NULL;

   const size_t length = block_length(size);
   uint8_t *start = spare_take(length);
   if (!start)
      start = block_map(length);
   if (!start)
      return NULL;

   const size_t colour = p_atomic_inc_return(&next_colour) % NUM_COLOURS + 1;
   return start + align_uintptr(colour * COLOUR_STEP, alignment);
}

void
host_memory_free(void *memory, size_t size)
{
   if (size < HUGE_PAGE_SIZE || !memory) {
      free(memory);
      return;
   }

   const struct block block = {
      .start = (uint8_t *)memory - (uintptr_t)memory % HUGE_PAGE_SIZE,
      .length = block_length(size),
   };
   if (block.length <= MAX_SPARE_BYTES)
      spare_add(block);
   else
      munmap(block.start, block.length);
}
