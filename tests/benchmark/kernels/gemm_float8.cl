/* A matrix product that is blocked by hand, 4 rows by 8 columns for each work-item.
 *
 * @let N = up(512 * S^(1 / 3), 64)
 * @global N / 8, N / 4
 * @group 8, 8
 * @in float a[N, N] = rand(-1, 1)
 * @in float b[N, N] = rand(-1, 1)
 * @out float c[N, N]
 * @scalar int n = N
 * @tolerance 1e-5, 1e-3
 */

__kernel void
gemm_float8(__global const float *a, __global const float8 *b, __global float8 *c, int n)
{
   const int column = get_global_id(0), row = get_global_id(1) * 4;
   float8 sums[4] = {0};

   for (int k = 0; k < n; k++) {
      const float8 strip = b[k * (n / 8) + column];
#pragma unroll
      for (int i = 0; i < 4; i++)
         sums[i] = mad(a[(row + i) * n + k], strip, sums[i]);
   }

#pragma unroll
   for (int i = 0; i < 4; i++)
      c[(row + i) * (n / 8) + column] = sums[i];
}
