/* Averages of blocks, which the first work-item of each group adds up alone.
 *
 * @let N = up(2000000 * S, 100)
 * @global N
 * @group 100
 * @in int values[N] = rand(0, 1000)
 * @out int averages[N / 100]
 * @local int block[100]
 */

__kernel void
serial_in_group(__global const int *values, __global int *averages, __local int *block)
{
   block[get_local_id(0)] = values[get_global_id(0)];
   barrier(CLK_LOCAL_MEM_FENCE);

   if (get_local_id(0) == 0) {
      int sum = 0;
      for (uint i = 0; i < get_local_size(0); i++)
         sum += block[i];
      averages[get_group_id(0)] = sum / (int)get_local_size(0);
   }
}
