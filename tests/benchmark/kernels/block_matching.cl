/* Motion search: sums of absolute differences between 16x16 blocks.
 *
 * @let W = up(640 * sqrt(S), 16)
 * @global W / 16, W / 16
 * @in uchar now[W, W] = rand(0, 256)
 * @in uchar before[W + 8, W + 8] = rand(0, 256)
 * @out int motion[W / 16, W / 16]
 * @scalar int width = W
 */

__kernel void
block_matching(__global const uchar *now, __global const uchar *before, __global int *motion, int width)
{
   int x = get_global_id(0) * 16, y = get_global_id(1) * 16, best = INT_MAX;

   for (int shift = 0; shift < 25; shift++) {
      int sum = 0;
      for (int j = 0; j < 16; j++) {
         for (int i = 0; i < 16; i++)
            sum += abs_diff(now[(y + j) * width + x + i], before[(y + j + shift / 5) * (width + 8) + x + i + shift % 5]);
      }
      best = min(best, sum * 32 + shift);
   }
   motion[get_global_id(1) * get_global_size(0) + get_global_id(0)] = best;
}
