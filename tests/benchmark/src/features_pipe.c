/* SPDX-License-Identifier: MIT */

/* One kernel fills a pipe and another drains it. */

#include "overhead.h"

#define PACKETS (1 << 18)

static const char source[] =
   "kernel void fill(write_only pipe uint p)\n"
   "{\n"
   "   uint value = get_global_id(0);\n"
   "#ifdef GROUPS\n"
   "   reserve_id_t id = work_group_reserve_write_pipe(p, get_local_size(0));\n"
   "   write_pipe(p, id, get_local_id(0), &value);\n"
   "   work_group_commit_write_pipe(p, id);\n"
   "#else\n"
   "   write_pipe(p, &value);\n"
   "#endif\n"
   "}\n"
   "kernel void drain(read_only pipe uint p, global uint *counts)\n"
   "{\n"
   "   uint value;\n"
   "#ifdef GROUPS\n"
   "   reserve_id_t id = work_group_reserve_read_pipe(p, get_local_size(0));\n"
   "   int status = read_pipe(p, id, get_local_id(0), &value);\n"
   "   work_group_commit_read_pipe(p, id);\n"
   "#else\n"
   "   int status = read_pipe(p, &value);\n"
   "#endif\n"
   "   if (status == 0)\n"
   "      counts[value]++;\n"
   "}\n";

static cl_kernel kernels[2];
static cl_mem counts;
static cl_uint rounds, seen[PACKETS];

static void
prepare(struct rig *rig, const char *options)
{
   cl_mem pipe = clCreatePipe(rig->dev.context, 0, sizeof(cl_uint), PACKETS, NULL, NULL);
   if (!pipe)
      skip("no pipes");

   cl_program program = make_program(&rig->dev, source, options);
   counts = make_buffer(&rig->dev, CL_MEM_COPY_HOST_PTR, sizeof(seen), seen);
   for (unsigned i = 0; i < 2; i++) {
      kernels[i] = make_kernel(program, i ? "drain" : "fill");
      CHECK(clSetKernelArg(kernels[i], 0, sizeof(cl_mem), &pipe));
   }
   CHECK(clSetKernelArg(kernels[1], 1, sizeof(cl_mem), &counts));
}

static void
by_items(struct rig *rig)
{
   prepare(rig, "-cl-std=CL3.0");
}

static void
by_groups(struct rig *rig)
{
   prepare(rig, "-cl-std=CL3.0 -DGROUPS");
}

static double
run(struct rig *rig, unsigned n)
{
   const size_t items = PACKETS, group = 256;
   const double start = now();

   for (unsigned i = 0; i < 2 * n; i++)
      CHECK(clEnqueueNDRangeKernel(rig->dev.queue, kernels[i % 2], 1, NULL, &items, &group, 0, NULL,
                                   NULL));
   CHECK(clFinish(rig->dev.queue));
   rounds += n;
   return now() - start;
}

static void
check(struct rig *rig)
{
   CHECK(
      clEnqueueReadBuffer(rig->dev.queue, counts, CL_TRUE, 0, sizeof(seen), seen, 0, NULL, NULL));
   for (unsigned i = 0; i < PACKETS; i++)
      expect_word(seen[i], rounds);
}

const struct overhead_case pipe_cases[] = {
   {"pipe_items", run, by_items, check},
   {"pipe_groups", run, by_groups, check},
   {0},
};
