/* The nearest of 24 centres for points that are stored one after another.
 *
 * @let N = floor(60000 * S)
 * @global up(N, 64)
 * @in float points[N * 20] = floor(rand(0, 64))
 * @in float centres[24 * 20] = floor(rand(0, 64))
 * @out int nearest[N]
 * @scalar int n = N
 * @scalar int clusters = 24
 * @scalar int features = 20
 */

__kernel void
kmeans_assign(__global const float *points, __global const float *centres, __global int *nearest,
              int n, int clusters, int features)
{
   unsigned id = get_global_id(0);
   if (id >= n)
      return;

   float best = FLT_MAX;
   int index = 0;
   for (int c = 0; c < clusters; c++) {
      float distance = 0.0f;
      for (int f = 0; f < features; f++) {
         float d = points[id * features + f] - centres[c * features + f];
         distance += d * d;
      }
      if (distance < best) {
         best = distance;
         index = c;
      }
   }
   nearest[id] = index;
}
