/* A decimating filter for radio samples.
 *
 * @let N = floor(250000 * S)
 * @global N
 * @in float2 samples[4 * N + 64] = rand(-1, 1)
 * @in float2 taps[63] = rand(-0.1, 0.1)
 * @out float2 filtered[N]
 * @scalar int length = 63
 * @scalar int decimation = 4
 * @tolerance 1e-4, 1e-5
 */
kernel void complex_fir(global const float2 *samples, constant float2 *taps,
                        global float2 *filtered, int length, int decimation)
{
   const size_t i = get_global_id(0);

   float2 sum = 0;
   for (int t = 0; t < length; t++) {
      const float2 s = samples[i * decimation + t], c = taps[t];
      sum += (float2)(s.x * c.x - s.y * c.y, s.x * c.y + s.y * c.x);
   }
   filtered[i] = sum;
}
