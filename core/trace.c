/* SPDX-License-Identifier: MIT */

#include "core/trace.h"

void
trace_enqueue(struct hard_event *command, struct event *const *waits, unsigned num_waits)
{
}

void
trace_retire(const struct hard_event *command)
{
}
