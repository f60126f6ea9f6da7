/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_UTIL_HOST_MEMORY_H
#define TREFOIL_UTIL_HOST_MEMORY_H

#include <stddef.h>

/* Real kernels read a little past a buffer's end, so all storage has this much to spare. */
#define MEMORY_PADDING 256

/* Enough for any type. */
#define HOST_MEMORY_MIN_ALIGNMENT 128

/* The largest alignment that host_memory_alloc() takes. */
#define HOST_MEMORY_MAX_ALIGNMENT 4096

/* Memory for kernels to work on, aligned for any type at least. Returns NULL if there is none. */
void *host_memory_alloc(size_t size, size_t alignment);
void host_memory_free(void *memory, size_t size);

#endif
