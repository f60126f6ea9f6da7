/* Two sums along each row, both kept in memory.
 *
 * @let N = up(2000 * sqrt(S), 8)
 * @global up(N, 256)
 * @group 256
 * @in float a[N, N] = rand(-1, 1)
 * @in float b[N, N] = rand(-1, 1)
 * @in float x[N] = rand(-1, 1)
 * @inout float y[N] = 0
 * @inout float t[N] = 0
 * @scalar int n = N
 * @tolerance 1e-4, 1e-3
 */
kernel void two_matvecs(global float *a, global float *b, global float *x, global float *y,
                        global float *t, int n)
{
   int i = get_global_id(0);

   if (i < n) {
      for (int j = 0; j < n; j++) {
         t[i] += a[i * n + j] * x[j];
         y[i] += b[i * n + j] * x[j];
      }
      y[i] = 3 * t[i] + 2 * y[i];
   }
}
