/* Work-efficient prefix sums of blocks of 512.
 *
 * @let N = up(1000000 * S, 512)
 * @global N / 2
 * @group 256
 * @inout int values[N] = rand(0, 100)
 * @local int tree[512]
 */

__kernel void
blelloch_scan(__global int *values, __local int *tree)
{
   int lid = get_local_id(0), gid = get_global_id(0), n = 2 * get_local_size(0), offset = 1;

   tree[2 * lid] = values[2 * gid];
   tree[2 * lid + 1] = values[2 * gid + 1];

   for (int d = n >> 1; d > 0; d >>= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < d)
         tree[offset * (2 * lid + 2) - 1] += tree[offset * (2 * lid + 1) - 1];
      offset *= 2;
   }
   if (lid == 0)
      tree[n - 1] = 0;

   for (int d = 1; d < n; d *= 2) {
      offset >>= 1;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < d) {
         int left = offset * (2 * lid + 1) - 1, right = offset * (2 * lid + 2) - 1;
         int carried = tree[left];
         tree[left] = tree[right];
         tree[right] += carried;
      }
   }

   barrier(CLK_LOCAL_MEM_FENCE);
   values[2 * gid] = tree[2 * lid];
   values[2 * gid + 1] = tree[2 * lid + 1];
}
