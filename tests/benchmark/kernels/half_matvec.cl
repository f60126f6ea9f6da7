/* A layer with 16-bit weights, one work-group for each row.
 *
 * @let ROWS = floor(2048 * S)
 * @global ROWS * 32
 * @group 32
 * @in half weights[ROWS, 2048] = rand(-1, 1)
 * @in float x[2048] = rand(-1, 1)
 * @out float y[ROWS]
 * @local float sums[32]
 * @scalar int columns = 2048
 * @tolerance 1e-4, 1e-3
 */

__kernel void
half_matvec(__global const half *weights, __global const float *x, __global float *y, __local float *sums, int columns)
{
   const int row = get_group_id(0), lid = get_local_id(0), size = get_local_size(0);

   sums[lid] = 0;
   for (int i = 0; i < columns / size; i += 2) {
      const int column = i * size + 2 * lid;
      sums[lid] += vload_half(row * columns + column, weights) * x[column];
      sums[lid] += vload_half(row * columns + column + 1, weights) * x[column + 1];
   }

   barrier(CLK_LOCAL_MEM_FENCE);
   for (int s = size / 2; s > 0; s >>= 1) {
      if (lid < s)
         sums[lid] += sums[lid + s];
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   if (lid == 0)
      y[row] = sums[0];
}
