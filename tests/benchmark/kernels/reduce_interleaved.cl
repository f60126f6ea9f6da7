/* Maxima of groups, with the interleaved tree of the first textbook attempt.
 *
 * @let N = up(1000000 * S, 128)
 * @global N
 * @group 128
 * @in int values[N] = rand(0, 1000000)
 * @out int maxima[N / 128]
 * @local int block[128]
 */

__kernel void
reduce_interleaved(__global const int *values, __global int *maxima, __local int *block)
{
   unsigned lid = get_local_id(0);
   block[lid] = values[get_global_id(0)];
   barrier(CLK_LOCAL_MEM_FENCE);

   for (unsigned s = 1; s < get_local_size(0); s *= 2) {
      if (lid % (2 * s) == 0)
         block[lid] = max(block[lid], block[lid + s]);
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   if (lid == 0)
      maxima[get_group_id(0)] = block[0];
}
