/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_LAUNCH_H
#define TREFOIL_CORE_LAUNCH_H

#include "core/grid.h"
#include "core/kernel.h"
#include "core/queue.h"

/* Makes the command that runs a prepared kernel over a valid grid, with its arguments as they are
 * now. All of those are set. An error is reported to the context.
 */
cl_int launch_create(struct queue *queue, cl_command_type type, const struct kernel *kernel,
                     struct kernel_code *code, const struct grid *grid, struct hard_event **result);

bool launch_enqueues_kernels(const struct hard_event *command);

/* For the channel's owner, before the state is deleted. */
void launch_forget_state(struct channel *channel, const struct compute_state *state);

#endif
