/* A matrix product that sums in memory, as a C loop nest would.
 *
 * @let N = floor(380 * S ^ (1 / 3))
 * @global up(N, 32), up(N, 8)
 * @group 32, 8
 * @in float a[N, N] = rand(-1, 1)
 * @in float b[N, N] = rand(-1, 1)
 * @inout float c[N, N] = rand(-1, 1)
 * @scalar float alpha = 1.5
 * @scalar int n = N
 * @tolerance 1e-4, 1e-4
 */
kernel void gemm_in_place(global float *a, global float *b, global float *c, float alpha, int n)
{
   int j = get_global_id(0), i = get_global_id(1);

   if (i < n && j < n) {
      c[i * n + j] *= 0.5f;
      for (int k = 0; k < n; k++)
         c[i * n + j] += alpha * a[i * n + k] * b[k * n + j];
   }
}
