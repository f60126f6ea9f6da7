/* SPDX-License-Identifier: MIT */

#ifndef CPU_PUBLIC_H
#define CPU_PUBLIC_H

#include "util/launch_reach.h"

struct pipe_context;
struct pipe_screen;

/* The compute-only Gallium driver for the host's processor. Starts no thread and compiles nothing
 * until there is work.
 *
 * Small work on an idle context is done within the call, and a flush then gives no fence. A launch
 * that cannot be compiled or allocated does nothing and tells the context's debug callback, with
 * the type ERROR or OUT_OF_MEMORY.
 */
struct pipe_screen *cpu_screen_create(void);

/* A context that keeps at most num_units threads busy. Units are not tied to cores. */
struct pipe_context *cpu_context_create_partial(struct pipe_screen *screen, unsigned first_unit,
                                                unsigned num_units);

/* Holds for later launches, and allows faster code. A context starts with no promise. */
void cpu_context_limit_reach(struct pipe_context *pipe, struct launch_reach reach);

#endif
