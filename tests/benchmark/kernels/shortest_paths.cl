/* One pass of Floyd and Warshall's algorithm, which stores only what improves.
 *
 * @let N = up(1536 * sqrt(S), 16)
 * @global N, N
 * @group 16, 16
 * @inout uint distance[N, N] = rand(1, 200)
 * @inout uint via[N, N] = 0
 * @scalar uint n = N
 * @scalar uint k = 77
 */
kernel void shortest_paths(global uint *distance, global uint *via, uint n, uint k)
{
   const int x = get_global_id(0), y = get_global_id(1);
   const int direct = distance[y * n + x];
   const int detour = distance[y * n + k] + distance[k * n + x];

   if (detour < direct) {
      distance[y * n + x] = detour;
      via[y * n + x] = k;
   }
}
