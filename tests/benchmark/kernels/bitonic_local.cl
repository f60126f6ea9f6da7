/* Sorts blocks of 512 keys in local memory.
 *
 * @let N = up(200000 * S, 512)
 * @global N / 2
 * @group 256
 * @inout uint keys[N] = rand(0, 2^32)
 */

__kernel void
bitonic_local(__global uint *keys)
{
   __local uint block[512];
   uint lid = get_local_id(0);
   keys += get_group_id(0) * 512;

   block[lid] = keys[lid];
   block[lid + 256] = keys[lid + 256];

   for (uint size = 2; size <= 512; size <<= 1) {
      bool descending = (lid & (size / 2)) != 0;
      for (uint stride = size / 2; stride > 0; stride >>= 1) {
         barrier(CLK_LOCAL_MEM_FENCE);
         uint at = 2 * lid - (lid & (stride - 1));
         uint a = block[at], b = block[at + stride];
         if ((a > b) != descending) {
            block[at] = b;
            block[at + stride] = a;
         }
      }
   }

   barrier(CLK_LOCAL_MEM_FENCE);
   keys[lid] = block[lid];
   keys[lid + 256] = block[lid + 256];
}
