/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_GRID_H
#define TREFOIL_CORE_GRID_H

#include "core/executable.h"

struct pipe_grid_info;

/* A launch's range. Axes past `dimensions` have sizes of 1. */
struct grid {
   unsigned dimensions;
   uint64_t offset[3], global[3];
   uint32_t local[3];
};

/* Sets the local size to one that divides the global size. */
void grid_choose_local_size(struct grid *grid, const struct kernel_code *code,
                            const struct device *device);

/* Fills in what describes the whole launch. */
void grid_describe(const struct grid *grid, struct hidden_args *hidden);

/* A driver takes only whole groups of one size, and only so many of them. So a launch is one or
 * more parts, the first of which starts at group 0, 0, 0.
 *
 * Describes the part that starts at hidden->first_group, to the kernel and to the driver.
 */
void grid_describe_part(const struct device *device, struct hidden_args *hidden,
                        struct pipe_grid_info *part);

/* Moves hidden->first_group past the part. Returns false, back at the start, after the last. */
bool grid_next_part(struct hidden_args *hidden, const struct pipe_grid_info *part);

#endif
