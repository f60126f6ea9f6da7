/* SPDX-License-Identifier: MIT */

#include "tests/harness/fixture.h"

TEST(kernel_runs)
{
   cl_kernel kernel =
      fixture_kernel("kernel void k(global int *p, int n) { p[get_global_id(0)] += n; }", NULL);

   int values[100], addend = 7;
   for (int i = 0; i < 100; i++)
      values[i] = i;
   cl_mem buffer = fixture_buffer(sizeof(values), values);
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, addend);
   fixture_launch(kernel, 100, 0);

   fixture_read(buffer, values, sizeof(values));
   for (int i = 0; i < 100; i++)
      CHECK_EQ(values[i], i + addend);

   CHECK_CL(clReleaseMemObject(buffer));
   CHECK_CL(clReleaseKernel(kernel));
}
