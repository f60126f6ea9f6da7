/* Each vertex pulls rank from its neighbours, whose number varies widely.
 *
 * @let N = floor(150000 * S)
 * @global up(N, 128)
 * @group 128
 * @in uint degrees[N] = 1 + 60 * rand(0, 1) ^ 6
 * @in uint edges[N * 10 + 64] = rand(0, N)
 * @in float rank[N] = rand(0, 1)
 * @out float next[N]
 * @scalar uint n = N
 * @tolerance 1e-4, 1e-5
 */
kernel void page_rank(global const uint *degrees, global const uint *edges, global const float *rank,
                      global float *next, uint n)
{
   const uint v = get_global_id(0);
   if (v >= n)
      return;

   next[v] = 0.15f / n;
   for (uint e = 10 * v; e < 10 * v + degrees[v]; e++)
      next[v] += 0.85f * rank[edges[e]] / degrees[edges[e]];
}
