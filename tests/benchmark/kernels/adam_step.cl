/* An optimiser's update of four arrays in place.
 *
 * @let N = floor(1000003 * S)
 * @global up(N, 256)
 * @group 256
 * @inout float weights[N] = rand(-1, 1)
 * @in float gradients[N] = rand(-1, 1)
 * @inout float means[N] = rand(-1, 1)
 * @inout float variances[N] = rand(0.1, 1)
 * @scalar ulong n = N
 * @scalar float t = 12
 * @tolerance 1e-4, 1e-5
 */
kernel void adam_step(global float *weights, global const float *gradients, global float *means,
                      global float *variances, ulong n, float t)
{
   const size_t i = get_global_id(0);
   if (i >= n)
      return;

   means[i] = 0.9f * means[i] + 0.1f * gradients[i];
   variances[i] = 0.99f * variances[i] + 0.01f * gradients[i] * gradients[i];
   weights[i] -= 0.01f * means[i] / (1 - pow(0.9f, t)) / (sqrt(variances[i] / (1 - pow(0.99f, t))) + 1e-8f);
}
