/* Adds matrices, with x counting their rows.
 *
 * @let N = up(1200 * sqrt(S), 16)
 * @global N, N
 * @group 16, 16
 * @in float a[N, N] = rand(0, 1)
 * @in float b[N, N] = rand(0, 1)
 * @out float c[N, N]
 * @scalar int n = N
 */

__kernel void
column_major_add(__global float *a, __global float *b, __global float *c, int n)
{
   int i = get_global_id(0), j = get_global_id(1);
   c[i * n + j] = a[i * n + j] + b[i * n + j];
}
