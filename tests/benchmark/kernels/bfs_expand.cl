/* One level of a breadth-first search, in which a tenth of the nodes are on the frontier.
 *
 * @let N = floor(500000 * S)
 * @global up(N, 256)
 * @group 256
 * @in int2 nodes[N] = if(i % 2 == 0, floor(i / 2) * 8, rand(1, 9))
 * @in int edges[N * 8] = rand(0, N)
 * @in char frontier[N] = rand(0, 1) < 0.1
 * @in char visited[N] = rand(0, 1) < 0.5
 * @inout char next[N] = 0
 * @scalar int n = N
 */

__kernel void
bfs_expand(__global const int2 *nodes, __global const int *edges, __global const char *frontier,
           __global const char *visited, __global char *next, int n)
{
   int node = get_global_id(0);
   if (node < n && frontier[node]) {
      for (int i = nodes[node].x; i < nodes[node].x + nodes[node].y; i++) {
         int other = edges[i];
         if (!visited[other])
            next[other] = true;
      }
   }
}
