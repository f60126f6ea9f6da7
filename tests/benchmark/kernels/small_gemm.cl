/* A product of 50x50 matrices that accumulates in global memory.
 *
 * @let N = floor(50 * S^(1 / 3))
 * @global N, N
 * @in float a[N, N] = rand(-1, 1)
 * @in float b[N, N] = rand(-1, 1)
 * @inout float c[N, N] = rand(-1, 1)
 * @scalar int n = N
 * @tolerance 1e-4, 1e-4
 */

__kernel void
small_gemm(__global float *a, __global float *b, __global float *c, int n)
{
   int j = get_global_id(0), i = get_global_id(1);
   c[i * n + j] *= 0.5f;
   for (int k = 0; k < n; k++)
      c[i * n + j] += 1.5f * a[i * n + k] * b[k * n + j];
}
