/* A sparse matrix times a vector, with 32 work-items for each row.
 *
 * @let ROWS = up(20000 * S, 4)
 * @global ROWS * 32
 * @group 128
 * @in int starts[ROWS + 1] = i * 80 + rand(0, 60)
 * @in int columns[ROWS * 80 + 80] = rand(0, ROWS)
 * @in float entries[ROWS * 80 + 80] = rand(-1, 1)
 * @in float x[ROWS] = rand(-1, 1)
 * @out float y[ROWS]
 * @tolerance 1e-4, 1e-4
 */

__kernel void
spmv_vector(__global const int *starts, __global const int *columns, __global const float *entries,
            __global const float *x, __global float *y)
{
   __local volatile float partial[128];
   int t = get_local_id(0), lane = t & 31, row = get_group_id(0) * (get_local_size(0) / 32) + t / 32;
   float sum = 0;

   for (int j = starts[row] + lane; j < starts[row + 1]; j += 32)
      sum += entries[j] * x[columns[j]];
   partial[t] = sum;

   for (int span = 16; span > 0; span /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lane < span)
         partial[t] += partial[t + span];
   }
   if (lane == 0)
      y[row] = partial[t];
}
