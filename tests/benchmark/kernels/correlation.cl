/* The upper triangle of a matrix times its transpose.
 *
 * @let N = up(250 * S^(1 / 3), 32)
 * @global N, N
 * @group 32, 8
 * @in double a[N, N] = rand(-1, 1)
 * @inout double c[N, N] = 0
 * @scalar int n = N
 * @tolerance 1e-10, 1e-10
 */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void
correlation(__global const double *a, __global double *c, int n)
{
   int j = get_global_id(0), i = get_global_id(1);
   if (j < i)
      return;

   double sum = 0;
   for (int k = 0; k < n; k++)
      sum += a[i * n + k] * a[j * n + k];
   c[i * n + j] = sum;
}
