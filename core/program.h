/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_PROGRAM_H
#define TREFOIL_CORE_PROGRAM_H

#include "core/context.h"
#include "core/executable.h"

enum program_origin {
   PROGRAM_FROM_SOURCE,
   PROGRAM_FROM_IL,
   PROGRAM_FROM_BINARY,
   PROGRAM_FROM_LINK,
};

/* What a program is on one device. */
struct build {
   struct device *device;
   cl_build_status status;
   char *options, *log;
   struct module *module;
   struct executable *executable;
};

struct program {
   struct object base;
   enum program_origin origin;

   char *source;

   /* As the application gave it. */
   struct module *il;
   void *il_storage;
   struct module_info il_info;

   /* Guards all below. A build runs without it, and marks its devices as in progress. No build
    * starts while there are kernels, so those read the builds freely.
    */
   simple_mtx_t lock;

   /* A copy of the IL with the application's specialisation constants, once it has set one. */
   uint32_t *specialised;
   unsigned num_kernels;

   unsigned num_builds;
   struct build builds[];
};

OBJECT_DEFINE_CASTS(program, cl_program, OBJECT_PROGRAM)

/* Returns NULL when out of memory. */
struct program *program_create(struct context *context, enum program_origin origin,
                               struct device *const *devices, unsigned num_devices);

/* The build for the device or, failing that, for a parent of it. NULL if there is none. */
struct build *program_find_build(struct program *program, const struct device *device);

/* Gives CL_INVALID_VALUE, with the reason in the log, unless it is valid SPIR-V. */
cl_int program_set_il(struct program *program, struct bytes il, char **log);

/* Gives CL_INVALID_SPEC_ID, or CL_INVALID_VALUE for a wrong size. */
cl_int program_specialise(struct program *program, uint32_t id, struct bytes value);

struct build_request {
   /* Both steps make clBuildProgram. */
   enum build_step steps;
   const char *options;

   /* Parallel to program->builds. */
   const bool *selected;

   const struct source_file *headers;
   unsigned num_headers;

   /* For linking alone: num_inputs modules for each of program->builds. */
   struct module *const *inputs;
   unsigned num_inputs;
};

/* Gives CL_INVALID_OPERATION, and changes nothing, while the program has kernels or is being built
 * for a selected device. Otherwise the first error among the builds, whose log has the reason.
 */
cl_int program_build(struct program *program, const struct build_request *request);

#endif
