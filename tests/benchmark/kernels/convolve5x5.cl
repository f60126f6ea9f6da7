/* A 5x5 filter with clamped borders and weights in constant memory.
 *
 * @let W = floor(1900 * sqrt(S))
 * @let H = floor(1070 * sqrt(S))
 * @global W, H
 * @in float src[W, H] = rand(0, 1)
 * @out float dst[W, H]
 * @in float weights[25] = rand(0, 0.08)
 * @scalar int width = W
 * @scalar int height = H
 * @scalar int radius = 2
 * @tolerance 1e-5, 1e-6
 */

__kernel void
convolve5x5(__global const float *src, __global float *dst, __constant float *weights, int width,
            int height, int radius)
{
   int x = get_global_id(0), y = get_global_id(1);
   float sum = 0.0f;
   int tap = 0;

   for (int dy = -radius; dy <= radius; dy++) {
      int row = clamp(y + dy, 0, height - 1);
      for (int dx = -radius; dx <= radius; dx++)
         sum += weights[tap++] * src[row * width + clamp(x + dx, 0, width - 1)];
   }
   dst[y * width + x] = sum;
}
