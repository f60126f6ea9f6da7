/* Each work-item attends from one query to all keys, with a running softmax and private sums.
 *
 * @let N = up(1024 * S, 32)
 * @global N
 * @group 32
 * @in float q[N, 32] = rand(-1, 1)
 * @in float k[512, 32] = rand(-1, 1)
 * @in float v[512, 32] = rand(-1, 1)
 * @out float o[N, 32]
 * @scalar int keys = 512
 * @tolerance 1e-3, 1e-4
 */
#define D 32

kernel void attention_rows(global const float *q, global const float *k, global const float *v,
                           global float *o, int keys)
{
   const int row = get_global_id(0);
   float query[D], sum[D], highest = -INFINITY, total = 0;
   for (int d = 0; d < D; d++) {
      query[d] = q[row * D + d];
      sum[d] = 0;
   }

   for (int j = 0; j < keys; j++) {
      float score = 0;
      for (int d = 0; d < D; d++)
         score += query[d] * k[j * D + d];
      const float next = fmax(highest, score), old = exp(highest - next), weight = exp(score - next);
      total = total * old + weight;
      for (int d = 0; d < D; d++)
         sum[d] = sum[d] * old + weight * v[j * D + d];
      highest = next;
   }
   for (int d = 0; d < D; d++)
      o[row * D + d] = sum[d] / total;
}
