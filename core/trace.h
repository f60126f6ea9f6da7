/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_TRACE_H
#define TREFOIL_CORE_TRACE_H

#include <stdio.h>

#include "core/event.h"

/* TREFOIL_DEBUG=trace, perf and dump. */

void trace_enqueue(struct hard_event *command, struct event *const *waits, unsigned num_waits);

/* The command is complete and its times are resolved. */
void trace_retire(const struct hard_event *command);

/* Something that the driver said about a kernel, for its line in the table. */
void trace_remark(const struct hard_event *command, const char *remark);

/* For the queue's owner, before and after it issues any command. */
void dump_launch_buffers(struct hard_event *command, bool after);

/* Creates trefoil-PID-NAME in TREFOIL_DEBUG_DIR. Says why if it cannot, and returns NULL. */
FILE *debug_file_create(const char *name);

#endif
