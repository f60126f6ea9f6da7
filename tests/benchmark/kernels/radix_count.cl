/* Digit counts of a radix sort, with counters for each work-item in local memory.
 *
 * @let GROUPS = floor(128 * S)
 * @global GROUPS * 64
 * @group 64
 * @in uint keys[GROUPS * 64 * 128] = rand(0, 2^32)
 * @out uint counts[GROUPS * 64 * 16]
 * @local uint own[64 * 16]
 * @scalar int per_item = 128
 * @scalar int shift = 8
 */

__kernel void
radix_count(__global const uint *keys, __global uint *counts, __local uint *own, int per_item, int shift)
{
   int lid = get_local_id(0), size = get_local_size(0), id = get_global_id(0);

   for (int digit = 0; digit < 16; digit++)
      own[digit * size + lid] = 0;
   barrier(CLK_LOCAL_MEM_FENCE);

   for (int j = 0; j < per_item; j++)
      own[(keys[id * per_item + j] >> shift & 15) * size + lid]++;
   barrier(CLK_LOCAL_MEM_FENCE);

   for (int digit = 0; digit < 16; digit++)
      counts[digit * get_global_size(0) + id] = own[digit * size + lid];
}
