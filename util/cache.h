/* SPDX-License-Identifier: MIT */

/* The disk cache of compiler results.
 *
 * Mesa's own starts a thread and maps an index when opened, which would be most of a warm start.
 * This one has no state: an entry is a checksummed file, private to its user and put in place by a
 * rename, so any number of threads and processes may share it. Every failure is a miss.
 */

#ifndef TREFOIL_CACHE_H
#define TREFOIL_CACHE_H

#include <stddef.h>
#include <stdint.h>

#include "util/mesa-blake3.h"

struct cache_key {
   uint8_t bytes[BLAKE3_OUT_LEN];
};

struct cache_hasher {
   struct mesa_blake3 state;
};

/* Starts a key. It covers `stage` and the builds of this library and of the helper. */
void cache_hasher_init(struct cache_hasher *hasher, const char *stage);
void cache_hasher_add(struct cache_hasher *hasher, const void *data, size_t size);
struct cache_key cache_hasher_finish(struct cache_hasher *hasher);

/* The key of a stage with one input. */
struct cache_key cache_key_for(const char *stage, const void *data, size_t size);

/* Returns the entry, which the caller frees, or NULL. */
void *cache_get(const struct cache_key *key, size_t *size);

void cache_put(const struct cache_key *key, const void *data, size_t size);

#endif
