/* SPDX-License-Identifier: MIT */

/* Random arithmetic on ids, of the kind from which the CPU device works out strides. */

#include <stdio.h>
#include <stdlib.h>

#include "tests/harness/fixture.h"

#define STEPS  48
#define GROUPS 3

/* Each is C as well as OpenCL C. `k` is a constant, and `s` one below 9. */
#define OPERATIONS(X)                         \
   X(a + b)                                   \
   X(a - b)                                   \
   X(a + k)                                   \
   X(a - k)                                   \
   X(a *k)                                    \
   X(a << s)                                  \
   X(a >> s)                                  \
   X(a / k)                                   \
   X(a % k)                                   \
   X(a &((1u << s) - 1))                      \
   X(a & -(1u << s))                          \
   X((unsigned)((int)a / (int)k))             \
   X((unsigned)((int)a % (int)k))             \
   X(a < k ? b : a)                           \
   X((unsigned)(((unsigned long)a + k) >> 3)) \
   X((unsigned)((unsigned long)(int)a * k >> 31))

#define AS_TEXT(expression)  #expression,
#define AS_VALUE(expression) expression,

static const char *const operations[] = {OPERATIONS(AS_TEXT)};
static const char *const ids[] = {"get_local_id(0)", "get_local_id(1)", "get_global_id(0)"};

struct step {
   unsigned operation, a, b, k, s;
};

static struct step
random_step(unsigned num_values)
{
   static const unsigned constants[] = {2, 3, 4, 8, 12, 16, 24, 32, 48, 64, 128, 1 << 24, 1 << 28};
   const unsigned near = num_values - 1 - test_random() % ARRAY_SIZE(ids);
   struct step step = {.a = test_random() % 3 ? near : test_random() % ARRAY_SIZE(ids)};

   step.operation = test_random() % ARRAY_SIZE(operations);
   step.b = test_random() % num_values;
   step.k = constants[test_random() % ARRAY_SIZE(constants)];
   step.s = test_random() % 9;
   return step;
}

static unsigned
evaluate(struct step step, const unsigned *values)
{
   const unsigned a = values[step.a], b = values[step.b], k = step.k, s = step.s;
   return (unsigned[]){OPERATIONS(AS_VALUE)}[step.operation];
}

static cl_kernel
build_steps(const struct step *steps, bool has_barrier)
{
   char *source;
   size_t size;
   FILE *text = open_memstream(&source, &size);

   fprintf(text, "kernel void k(global uint *out) { uint v[%d];\n", STEPS);
   for (unsigned i = 0; i < STEPS; i++) {
      if (i < ARRAY_SIZE(ids)) {
         fprintf(text, "v[%u] = %s;\n", i, ids[i]);
      } else {
         fprintf(text, "{ uint a = v[%u], b = v[%u], k = %u, s = %u; v[%u] = %s; }\n", steps[i].a,
                 steps[i].b, steps[i].k, steps[i].s, i, operations[steps[i].operation]);
      }
      fprintf(text,
              "out[(%u * get_global_size(1) + get_global_id(1)) * get_global_size(0) +"
              "    get_global_id(0)] = v[%u];\n",
              i, i);
      if (has_barrier && i == STEPS / 2)
         fputs("barrier(CLK_GLOBAL_MEM_FENCE);\n", text);
   }
   fputs("}", text);
   fclose(text);

   cl_kernel kernel = fixture_kernel(source, "-w");
   free(source);
   return kernel;
}

static void
check_seed(unsigned seed)
{
   static const size_t shapes[][2] = {{8, 16}, {16, 4}, {64, 2}, {256, 1},
                                      {24, 3}, {4, 8},  {48, 1}};
   const size_t *local = shapes[seed % ARRAY_SIZE(shapes)];
   const size_t global[] = {GROUPS * local[0], local[1]}, items = global[0] * global[1];
   struct step steps[STEPS];

   test_random_seed(seed);
   for (unsigned i = ARRAY_SIZE(ids); i < STEPS; i++)
      steps[i] = random_step(i);

   cl_kernel kernel = build_steps(steps, seed % 2);
   cl_mem buffer = fixture_buffer(items * STEPS * sizeof(cl_uint), NULL);
   cl_uint *got = test_alloc(items * STEPS * sizeof(cl_uint));
   SET_ARG(kernel, 0, buffer);
   CHECK_CL(
      clEnqueueNDRangeKernel(fixture_get()->queue, kernel, 2, NULL, global, local, 0, NULL, NULL));
   fixture_read(buffer, got, items * STEPS * sizeof(cl_uint));

   for (size_t item = 0; item < items; item++) {
      unsigned values[STEPS] = {item % local[0], item / global[0], item % global[0]};
      for (unsigned i = ARRAY_SIZE(ids); i < STEPS; i++) {
         values[i] = evaluate(steps[i], values);
         CHECK_MSG(got[i * items + item] == values[i], "seed %u, item %zu, step %u: %s", seed, item,
                   i, operations[steps[i].operation]);
      }
   }
   free(got);
   CHECK_CL(clReleaseMemObject(buffer));
   CHECK_CL(clReleaseKernel(kernel));
}

TEST(match_the_host)
{
   for (unsigned seed = 1; seed <= test_scaled(fixture_device_is("cpu") ? 42 : 4); seed++)
      check_seed(seed);
}
