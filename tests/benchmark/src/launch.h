/* SPDX-License-Identifier: MIT */

/* A kernel case set up on a device. */

#ifndef LAUNCH_H
#define LAUNCH_H

#include "case.h"

struct launch {
   const struct kernel_case *c;
   struct device dev;
   cl_program program;
   cl_kernel kernel;
   cl_mem memory[MAX_ARGS];
   cl_sampler samplers[MAX_ARGS];
};

void launch_open(struct launch *l, const struct kernel_case *c, const char *kernel,
                 const char *device);
void launch_close(struct launch *l);

/* Restores the initial contents of all the arguments of one kind. */
void launch_reset(struct launch *l, enum arg_kind kind);

/* Resets the in-place arguments, then times one enqueue and clFinish. */
double launch_run(struct launch *l);

/* Returns the contents of an argument; the caller frees them. */
void *launch_fetch(struct launch *l, unsigned index);

#endif
