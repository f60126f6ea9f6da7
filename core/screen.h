/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_SCREEN_H
#define TREFOIL_CORE_SCREEN_H

#include <stdbool.h>
#include <stdint.h>

#include "util/launch_reach.h"

struct pipe_context;
struct pipe_screen;

#define MAX_SCREENS 16

/* When the work given to a pipe context is done. */
enum screen_completion {
   /* Some time after a flush, which is worth batching. */
   SCREEN_COMPLETES_AFTER_FLUSH,
   /* Perhaps within the call. A flush costs nothing, and gives no fence if the context is idle. */
   SCREEN_COMPLETES_EAGERLY,
   /* Always within the call. */
   SCREEN_COMPLETES_IN_CALL,
};

/* A pipe screen, with the caps that Gallium has no word for. */
struct screen {
   struct pipe_screen *pipe;
   enum screen_completion completion;

   /* Kernels address the process's own memory: a buffer's address is its mapping's. */
   bool host_addresses;

   /* Single-precision subnormals are kept, and division and square root round correctly. */
   bool ieee_fp32;

   /* Atomic add, min and max work on floats and doubles, in global and shared memory. */
   bool float_atomics;

   /* Of those, at least the addition of floats in global memory does. */
   bool global_fp32_atomic_add;

   /* resource_copy_region takes a buffer on one side and a texture on the other. */
   bool copies_between_buffers_and_textures;

   /* Formats such as 565 read the same from a buffer as from a texture. */
   bool packed_formats_in_buffers;

   /* 3D and array textures can be sampled only with normalised coordinates. */
   bool normalizes_volumes;

   /* Kernel input is best given as a user buffer, whatever the driver prefers for graphics. */
   bool prefers_user_input;

   /* Each size of group is compiled on a thread of the driver's, when its first launch runs. */
   bool compiles_as_it_runs;

   /* A launch that fails, or is compiled, says so through the context's debug callback. */
   bool reports_launches;

   /* The conformance tests pass with the device reporting OpenCL 3.1. */
   bool passes_opencl_3_1;

   /* Optional: holds for the next launches. */
   void (*limit_reach)(struct pipe_context *pipe, struct launch_reach reach);

   /* Optional: makes a context that runs on a range of the compute units alone. */
   struct pipe_context *(*create_partial_context)(struct pipe_screen *screen, unsigned first_unit,
                                                  unsigned num_units);
};

/* Opens the screens that this library was linked with and the user wants, GPUs first. Whoever
 * links core/ defines it.
 */
unsigned screens_open(struct screen screens[MAX_SCREENS]);

#endif
