/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_STAGING_H
#define TREFOIL_CORE_STAGING_H

#include "core/device.h"

/* A buffer that a device copies to and from, and that stays mapped. They are pooled. */
struct staging {
   struct pipe_resource *resource;
   uint8_t *map;
   struct device *device; /* a root */

   uint32_t refs;
   struct pipe_transfer *transfer;
   struct staging *next_idle;
};

/* These work from any thread. Returns NULL when out of memory. */
struct staging *staging_get(struct device *device, size_t size);

/* The device must be done with the buffer before its last reference goes. Takes NULL. */
void staging_unref(struct staging *staging);

static inline struct staging *
staging_ref(struct staging *staging)
{
   if (staging)
      p_atomic_inc(&staging->refs);
   return staging;
}

#endif
