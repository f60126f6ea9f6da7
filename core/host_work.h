/* SPDX-License-Identifier: MIT */

/* Work on host memory, in order with that of a device that has host_addresses. */

#ifndef TREFOIL_CORE_HOST_WORK_H
#define TREFOIL_CORE_HOST_WORK_H

#include "core/copy.h"

/* From here on the driver, with all its cores, is quicker than one thread. */
#define HOST_WORK_LARGE (256 << 10)

void host_work_run(struct channel *channel, void (*work)(void *data), void *data);

/* A copy, or with a pattern a fill. */
struct host_move {
   struct layout dst, src;
   struct region region;
   const void *pattern;
   unsigned pattern_size;
};

/* Gives a large move to the driver. If this returns false, the caller does all of it. */
bool host_move_delegate(struct channel *channel, struct host_move move);

/* A buffer over host memory. Returns NULL when out of memory. */
struct pipe_resource *host_window_create(struct pipe_screen *screen, size_t address, size_t size,
                                         unsigned bind);

/* A texture over host memory. The driver chooses the pitches, so this gives NULL unless it chooses
 * the layout's.
 */
struct pipe_resource *host_texture_create(struct pipe_screen *screen,
                                          const struct pipe_resource *template,
                                          struct layout layout);

#endif
