/* The median of each neighbourhood, by insertion sort in a private array.
 *
 * @let W = up(500 * sqrt(S), 10)
 * @global W, W
 * @group 10, 10
 * @in float src[W + 2, W + 2] = rand(0, 1)
 * @out float dst[W, W]
 */

__kernel void
median3x3(__global const float *src, __global float *dst)
{
   int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
   float window[9];

   for (int i = 0; i < 9; i++) {
      float value = src[(y + i / 3) * (width + 2) + x + i % 3];
      int j = i;
      for (; j > 0 && window[j - 1] > value; j--)
         window[j] = window[j - 1];
      window[j] = value;
   }
   dst[y * width + x] = window[4];
}
