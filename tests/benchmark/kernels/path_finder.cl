/* Dynamic programming down a grid. A group takes 20 rows at once, and its valid part shrinks.
 *
 * @let GROUPS = floor(1000 * S)
 * @let N = GROUPS * 216
 * @global GROUPS * 256
 * @group 256
 * @in int wall[N, 20] = rand(0, 10)
 * @in int costs[N] = rand(0, 100)
 * @out int results[N]
 * @local int previous[256]
 * @local int current[256]
 * @scalar int columns = N
 * @scalar int steps = 20
 */
kernel void path_finder(global const int *wall, global const int *costs, global int *results,
                        local int *previous, local int *current, int columns, int steps)
{
   const int size = get_local_size(0), lid = get_local_id(0);
   const int start = (size - 2 * steps) * get_group_id(0) - steps, x = start + lid;
   const int lowest = max(-start, 0), highest = min(size - 1, columns - 1 - start);
   const int west = max(lid - 1, lowest), east = min(lid + 1, highest);
   const bool valid = lid >= lowest && lid <= highest;

   if (valid)
      previous[lid] = costs[x];
   barrier(CLK_LOCAL_MEM_FENCE);

   bool computed;
   for (int i = 0; i < steps; i++) {
      computed = valid && lid > i && lid < size - i - 1;
      if (computed)
         current[lid] = min(min(previous[west], previous[lid]), previous[east]) + wall[i * columns + x];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i == steps - 1)
         break;
      if (computed)
         previous[lid] = current[lid];
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   if (computed)
      results[x] = current[lid];
}
