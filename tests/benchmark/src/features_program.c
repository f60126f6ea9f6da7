/* SPDX-License-Identifier: MIT */

/* From source or a binary to a kernel's first result. Each source is new, so no cache knows it. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "overhead.h"

#define KERNELS 300
#define LINES   3000

static cl_uint nonce;

struct text {
   FILE *file;
   char *data;
   size_t size;
};

static void
begin_source(struct text *text)
{
   nonce = nonce ? nonce + 1 : (cl_uint)(uint64_t)(now() * 1e9);
   text->file = open_memstream(&text->data, &text->size);
   if (!text->file)
      fail("out of memory");
   fprintf(text->file, "#define NONCE %uu\n", nonce);
}

static cl_program
build_source(struct rig *rig, struct text *text)
{
   fclose(text->file);
   cl_program program = make_program(&rig->dev, text->data, "");
   free(text->data);
   return program;
}

static void
launch_once(struct rig *rig, cl_program program, const char *name)
{
   struct lane *lane = &rig->lanes[0];
   cl_kernel kernel = make_kernel(program, name);

   CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &lane->word));
   enqueue_item(lane->queue, kernel, NULL, NULL);
   CHECK(clFinish(lane->queue));
   CHECK(clReleaseKernel(kernel));
}

static cl_program
compile(struct rig *rig, const char *source)
{
   cl_int error;
   cl_program program = clCreateProgramWithSource(rig->dev.context, 1, &source, NULL, &error);

   CHECK(error);
   CHECK(clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
   return program;
}

static void
compile_and_link(struct rig *rig)
{
   struct text text;
   cl_int error;

   begin_source(&text);
   fputs("uint next(uint x) { return x * 3 + NONCE; }", text.file);
   fclose(text.file);

   cl_program objects[] = {
      compile(rig, text.data),
      compile(rig, "uint next(uint x); kernel void k(global uint *p) { *p = next(*p); }"),
   };
   cl_program program =
      clLinkProgram(rig->dev.context, 0, NULL, "", 2, objects, NULL, NULL, &error);
   CHECK(error);
   launch_once(rig, program, "k");
   rig->lanes[0].expected = rig->lanes[0].expected * 3 + nonce;

   free(text.data);
   CHECK(clReleaseProgram(objects[0]));
   CHECK(clReleaseProgram(objects[1]));
   CHECK(clReleaseProgram(program));
}

static unsigned char *binary;
static size_t binary_size;

static void
save_binary(struct rig *rig)
{
   CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARY_SIZES, sizeof(binary_size), &binary_size,
                          NULL));
   binary = xalloc(binary_size);
   CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
}

static void
load_binary(struct rig *rig)
{
   cl_int error;
   cl_program program = clCreateProgramWithBinary(rig->dev.context, 1, &rig->dev.id, &binary_size,
                                                  (const unsigned char **)&binary, NULL, &error);
   CHECK(error);
   CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
   launch_once(rig, program, "count");
   rig->lanes[0].expected++;
   CHECK(clReleaseProgram(program));
}

static void
run_some_of_many(struct rig *rig, unsigned used)
{
   struct text text;

   begin_source(&text);
   for (unsigned i = 0; i < KERNELS; i++)
      fprintf(text.file, "kernel void k%u(global uint *p) { *p = *p * %u + NONCE; }\n", i,
              2 * i + 1);
   cl_program program = build_source(rig, &text);

   for (unsigned i = 0; i < used; i++) {
      char name[16];
      snprintf(name, sizeof(name), "k%u", i);
      launch_once(rig, program, name);
      rig->lanes[0].expected = rig->lanes[0].expected * (2 * i + 1) + nonce;
   }
   CHECK(clReleaseProgram(program));
}

static void
many_kernels_one_used(struct rig *rig)
{
   run_some_of_many(rig, 1);
}

static void
many_kernels_all_used(struct rig *rig)
{
   run_some_of_many(rig, KERNELS);
}

static void
long_kernel(struct rig *rig)
{
   struct text text;
   cl_uint *x = &rig->lanes[0].expected;

   begin_source(&text);
   fputs("kernel void k(global uint *p) {\n   uint x = p[get_global_id(0)] + NONCE;\n", text.file);
   *x += nonce;
   for (unsigned i = 0; i < LINES; i++) {
      fprintf(text.file, "   if (x & %uu) x = x * %u + (x >> 7); else x ^= %u;\n", 1u << i % 32,
              2 * i + 3, i);
      *x = *x & 1u << i % 32 ? *x * (2 * i + 3) + (*x >> 7) : *x ^ i;
   }
   fputs("   p[get_global_id(0)] = x;\n}\n", text.file);

   cl_program program = build_source(rig, &text);
   launch_once(rig, program, "k");
   CHECK(clReleaseProgram(program));
}

DEFINE_REPEATED(compile_and_link)
DEFINE_REPEATED(load_binary)
DEFINE_REPEATED(many_kernels_one_used)
DEFINE_REPEATED(many_kernels_all_used)
DEFINE_REPEATED(long_kernel)

const struct overhead_case program_cases[] = {
   {"compile_and_link", repeat_compile_and_link},
   {"load_binary", repeat_load_binary, save_binary},
   {"many_kernels_one_used", repeat_many_kernels_one_used},
   {"many_kernels_all_used", repeat_many_kernels_all_used},
   {"long_kernel", repeat_long_kernel},
   {0},
};
