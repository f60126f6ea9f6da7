/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_BUILD_OPTIONS_H
#define TREFOIL_CORE_BUILD_OPTIONS_H

#include <CL/cl.h>

#include "util/blob.h"

#define MAX_OPTIONS_SIZE ((size_t)1 << 20)

enum build_step {
   STEP_COMPILE = 1 << 0,
   STEP_LINK = 1 << 1,
};

struct build_options {
   /* For clang, each with its NUL. Only options that OpenCL defines get this far. */
   struct blob arguments;
   unsigned num_arguments;

   /* Of OpenCL C: 120 for 1.2. */
   unsigned version;
   uint32_t module_flags;
   bool uniform_groups;
   bool create_library;
};

/* Gives CL_INVALID_BUILD_OPTIONS, with the reason in the log, or CL_OUT_OF_HOST_MEMORY. In every
 * case the caller finishes the options. `text` may be NULL.
 */
cl_int build_options_parse(struct build_options *options, const char *text, enum build_step steps,
                           char **log);
void build_options_finish(struct build_options *options);

#endif
