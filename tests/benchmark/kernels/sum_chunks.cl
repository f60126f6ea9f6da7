/* A few work-items, each of which adds up a long stretch, as code for CPUs does.
 *
 * @let CHUNK = floor(500000 * S)
 * @global 8
 * @group 1
 * @in uint values[8 * CHUNK] = rand(0, 1000)
 * @out uint sums[8]
 * @scalar uint chunk = CHUNK
 */

__kernel void
sum_chunks(__global const uint *values, __global uint *sums, uint chunk)
{
   uint first = get_global_id(0) * chunk, sum = 0;
   for (uint i = first; i < first + chunk; i++)
      sum += values[i];
   sums[get_global_id(0)] = sum;
}
