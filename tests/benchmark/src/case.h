/* SPDX-License-Identifier: MIT */

/* A kernel case: its source and the arguments that its header describes. */

#ifndef CASE_H
#define CASE_H

#include "device.h"
#include "expr.h"
#include "type.h"

#define MAX_ARGS 24

enum arg_kind {
   ARG_IN,
   ARG_OUT,
   ARG_INOUT,
   ARG_LOCAL,
   ARG_SCALAR,
   ARG_SAMPLER,
};

struct arg {
   enum arg_kind kind;
   char name[NAME_SIZE];
   struct type type;
   bool is_image;
   size_t extent[3];
   size_t bytes;
   void *initial; /* NULL for local memory and samplers */

   cl_filter_mode filter;
   cl_addressing_mode addressing;
   cl_bool normalized;
};

struct kernel_case {
   char *source;
   char options[256];
   unsigned dims, group_dims;
   size_t global[3], group[3];
   double relative, absolute, outliers;
   unsigned num_args;
   struct arg args[MAX_ARGS];
};

void case_load(struct kernel_case *c, const char *path, double scale);
void case_free(struct kernel_case *c);

static inline bool
arg_is_output(const struct arg *arg)
{
   return arg->kind == ARG_OUT || arg->kind == ARG_INOUT;
}

#endif
