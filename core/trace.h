/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_TRACE_H
#define TREFOIL_CORE_TRACE_H

#include "core/event.h"

/* TREFOIL_DEBUG=trace and TREFOIL_DEBUG=perf. */

void trace_enqueue(struct hard_event *command, struct event *const *waits, unsigned num_waits);

/* The command is complete and its times are resolved. */
void trace_retire(const struct hard_event *command);

#endif
