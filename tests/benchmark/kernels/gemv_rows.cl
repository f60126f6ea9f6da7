/* A matrix times a vector, one row for each work-item.
 *
 * @let N = up(2000 * sqrt(S), 32)
 * @global N
 * @group 32
 * @in float a[N, N] = rand(-1, 1)
 * @in float x[N] = rand(-1, 1)
 * @out float y[N]
 * @scalar int n = N
 * @tolerance 1e-4, 1e-3
 */

__kernel void
gemv_rows(__global float *a, __global float *x, __global float *y, int n)
{
   int i = get_global_id(0);
   if (i < n) {
      float sum = 0;
      for (int j = 0; j < n; j++)
         sum += a[i * n + j] * x[j];
      y[i] = sum;
   }
}
