/* A matrix times a vector, a row for each work-item, with dot products of float4.
 *
 * @let N = up(1000 * sqrt(S), 4)
 * @global N
 * @in float a[N, N] = rand(-1, 1)
 * @in float x[N] = rand(-1, 1)
 * @out float y[N]
 * @scalar int quads = N / 4
 * @tolerance 1e-4, 1e-3
 */

__kernel void
matvec_float4(__global const float4 *a, __global const float4 *x, __global float *y, int quads)
{
   __global const float4 *row = a + get_global_id(0) * quads;
   float4 sum = 0;

   for (int j = 0; j < quads; j++)
      sum += row[j] * x[j];
   y[get_global_id(0)] = dot(sum, (float4)1);
}
