/* Keeps the 20 nearest points in a sorted private array.
 *
 * @let N = floor(3000 * S)
 * @global N
 * @in float4 queries[N] = floor(rand(0, 200))
 * @in float4 points[1000] = floor(rand(0, 200))
 * @out int nearest[N, 20]
 * @scalar int count = 1000
 * @scalar int k = 20
 */
kernel void nearest_neighbours(global const float4 *queries, global const float4 *points,
                               global int *nearest, int count, int k)
{
   const int q = get_global_id(0);
   float best[32];
   int index[32];
   for (int i = 0; i < k; i++)
      best[i] = INFINITY;

   for (int p = 0; p < count; p++) {
      const float4 d = points[p] - queries[q];
      const float square = dot(d, d);
      if (square >= best[k - 1])
         continue;
      int at = k - 1;
      for (; at > 0 && best[at - 1] > square; at--) {
         best[at] = best[at - 1];
         index[at] = index[at - 1];
      }
      best[at] = square;
      index[at] = p;
   }
   for (int i = 0; i < k; i++)
      nearest[q * k + i] = index[i];
}
