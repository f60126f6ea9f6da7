/* Lower bounds of random keys in a sorted table.
 *
 * @let N = floor(200000 * S)
 * @global N
 * @in uint table[50000] = i * 20 + rand(0, 20)
 * @in uint keys[N] = rand(0, 1000000)
 * @out uint places[N]
 * @scalar uint size = 50000
 */

__kernel void
binary_search(__global const uint *table, __global const uint *keys, __global uint *places,
              uint size)
{
   uint key = keys[get_global_id(0)], low = 0, high = size;

   while (low < high) {
      uint middle = (low + high) / 2;
      if (table[middle] < key)
         low = middle + 1;
      else
         high = middle;
   }
   places[get_global_id(0)] = low;
}
