/* SPDX-License-Identifier: MIT */

/* A kernel on vector types must agree with the same kernel written for one component at a time. */

#include <stdio.h>
#include <string.h>

#include "tests/harness/fixture.h"

#define ITEMS 203
#define WORDS (ITEMS * 16)

/* IN(i) is record i, or one component of it. */
static const char body[] = CL_SOURCE(
   size_t id = get_global_id(0); uint own = ((global const uint *)in)[id];
   T sum = 1, carried = IN(id); for (uint i = 0; i < rounds; i++) {
      T next = IN((id + i) % n) * (S)own + IN((own >> i) % n);
      sum = max(sum + next * (S)i, carried);
      carried = rounds > 3 ? next : carried ^ sum;
   } for (uint i = 0; i < own % 3; i++) sum -= IN(id);
   barrier(CLK_LOCAL_MEM_FENCE); OUT(sum + carried + IN(n - 1 - id)););

static void
run(const char *scalar, unsigned length, bool as_vectors, cl_mem in, cl_uint *result)
{
   char source[2048], type[16];
   snprintf(type, sizeof(type), as_vectors ? "%s%u" : "%s", scalar, length);
   snprintf(source, sizeof(source),
            "typedef %s S; typedef %s T;\n"
            "#define IN(i) in[(i) * %u + c]\n"
            "#define OUT(x) out[id * %u + c] = x\n"
            "kernel void k(global const T *in, global T *out, uint n, uint rounds, uint c) { %s }",
            scalar, type, as_vectors ? 1 : length, as_vectors ? 1 : length, body);

   cl_kernel kernel = fixture_kernel(source, NULL);
   cl_mem out = fixture_buffer(WORDS * sizeof(cl_uint), NULL);
   const cl_uint n = ITEMS, rounds = 5;
   SET_ARG(kernel, 0, in);
   SET_ARG(kernel, 1, out);
   SET_ARG(kernel, 2, n);
   SET_ARG(kernel, 3, rounds);
   for (cl_uint c = 0; c < (as_vectors ? 1 : length); c++) {
      SET_ARG(kernel, 4, c);
      fixture_launch(kernel, ITEMS, ITEMS);
   }
   fixture_read(out, result, WORDS * sizeof(cl_uint));
}

static void
check_type(const char *scalar, unsigned length)
{
   static cl_uint data[WORDS], got[WORDS], want[WORDS];
   test_random_fill(data, sizeof(data));
   cl_mem in = fixture_buffer(sizeof(data), data);

   run(scalar, length, true, in, got);
   run(scalar, length, false, in, want);
   CHECK_MSG(!memcmp(got, want, sizeof(got)), "%s%u differs from its components", scalar, length);
}

TEST(vectors_act_as_their_components)
{
   check_type("uint", 4);
   check_type("uint", 16);
   check_type("ulong", 2);
}
