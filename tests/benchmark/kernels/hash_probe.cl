/* Looks keys up in an open-addressed table.
 *
 * @let N = floor(500000 * S)
 * @global N
 * @in uint keys[N] = rand(1, 64)
 * @in uint2 table[65536] = if(rand(0, 1) < 0.2, 0, rand(1, 64))
 * @out uint values[N]
 * @scalar uint size = 65521
 */
kernel void hash_probe(global const uint *keys, global const uint2 *table, global uint *values,
                       uint size)
{
   const uint i = get_global_id(0), key = keys[i];

   for (uint slot = (key + i) * 2654435761u % size;; slot = (slot + 1) % size) {
      const uint2 entry = table[slot];
      if (entry.x == key || entry.x == 0) {
         values[i] = entry.x ? entry.y : 0;
         return;
      }
   }
}
