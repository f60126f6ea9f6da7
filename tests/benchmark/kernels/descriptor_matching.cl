/* Finds the nearest of many 256-bit descriptors, by Hamming distance.
 *
 * @let N = floor(3000 * S)
 * @global N
 * @in uint8 queries[N] = rand(0, 4294967296)
 * @in uint8 known[2000] = rand(0, 4294967296)
 * @out int2 best[N]
 * @scalar int count = 2000
 */
kernel void descriptor_matching(global const uint8 *queries, global const uint8 *known,
                                global int2 *best, int count)
{
   const uint8 query = queries[get_global_id(0)];
   int2 nearest = (int2)(INT_MAX, -1);

   for (int j = 0; j < count; j++) {
      const uint8 bits = popcount(query ^ known[j]);
      const uint4 four = bits.lo + bits.hi;
      const int distance = four.x + four.y + four.z + four.w;
      if (distance < nearest.x)
         nearest = (int2)(distance, j);
   }
   best[get_global_id(0)] = nearest;
}
