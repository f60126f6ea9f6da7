/* SPDX-License-Identifier: MIT */

#include "core/grid.h"

#include "pipe/p_state.h"

/* Larger groups gain nothing, and leave a GPU fewer to hide latency with. */
#define LARGEST_CHOSEN_GROUP 256
#define GROUPS_PER_UNIT      4

/* Along one axis of a part, so that ids within it fit a signed 32-bit integer. */
#define MAX_PART_ITEMS (UINT32_C(1) << 30)

static uint32_t
largest_divisor(uint64_t size, uint32_t limit, uint32_t step)
{
   uint32_t divisor = limit - limit % step;

   while (divisor && size % divisor)
      divisor -= step;
   return divisor;
}

void
grid_choose_local_size(struct grid *grid, const struct kernel_code *code,
                       const struct device *device)
{
   const double items = (double)grid->global[0] * (double)grid->global[1] * (double)grid->global[2];
   const double share = items / (device->limits.compute_units * GROUPS_PER_UNIT);
   uint32_t room =
      MIN2(MAX2(share, code->simd_size), MIN2(code->max_group_size, LARGEST_CHOSEN_GROUP));

   /* Lanes run along x, so x gets all it can, in whole vectors if possible. */
   for (unsigned axis = 0; axis < 3; axis++) {
      const uint64_t size = MAX2(grid->global[axis], 1);
      const uint32_t limit = MIN2(room, device->limits.max_block[axis]);
      uint32_t local = size <= limit ? size : 0;

      if (!local && axis == 0)
         local = largest_divisor(size, limit, code->simd_size);
      if (!local)
         local = largest_divisor(size, limit, 1);
      grid->local[axis] = local;
      if (local > 1)
         room /= local;
   }
}

void
grid_describe(const struct grid *grid, struct hidden_args *hidden)
{
   hidden->work_dim = grid->dimensions;
   for (unsigned axis = 0; axis < 3; axis++) {
      const uint64_t size = grid->global[axis];
      const uint32_t local = grid->local[axis];

      hidden->global_offset[axis] = grid->offset[axis];
      hidden->global_size[axis] = size;
      hidden->enqueued_size[axis] = local;
      hidden->num_groups[axis] = local == 1 ? size : (size - 1) / local + 1;
   }
}

void
grid_describe_part(const struct device *device, struct hidden_args *hidden,
                   struct pipe_grid_info *part)
{
   part->work_dim = hidden->work_dim;
   for (unsigned axis = 0; axis < 3; axis++) {
      const uint32_t local = hidden->enqueued_size[axis];
      const uint64_t done = hidden->first_group[axis] * local;
      const uint64_t left = hidden->global_size[axis] - done;
      uint64_t groups = hidden->num_groups[axis] - hidden->first_group[axis];

      /* A smaller last group is a part of its own. */
      if (groups > 1 && groups * local != left)
         groups--;
      if (left > MAX_PART_ITEMS)
         groups = MIN2(groups, MAX_PART_ITEMS / local);

      hidden->first_item[axis] = hidden->global_offset[axis] + done;
      part->block[axis] = MIN2(left, local);
      part->grid[axis] = MIN2(groups, device->limits.max_grid[axis]);
   }
}

bool
grid_next_part(struct hidden_args *hidden, const struct pipe_grid_info *part)
{
   for (unsigned axis = 0; axis < 3; axis++) {
      hidden->first_group[axis] += part->grid[axis];
      if (hidden->first_group[axis] < hidden->num_groups[axis])
         return true;
      hidden->first_group[axis] = 0;
   }
   return false;
}
