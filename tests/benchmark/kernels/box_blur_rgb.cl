/* Blurs packed 24-bit pixels, with the radius as an argument.
 *
 * @let W = 1001
 * @let H = floor(600 * S)
 * @global W, H
 * @in uchar source[W * 3, H] = rand(0, 256)
 * @out uchar target[W * 3, H]
 * @scalar int radius = 2
 */
kernel void box_blur_rgb(global const uchar *source, global uchar *target, int radius)
{
   const int x = get_global_id(0), y = get_global_id(1);
   const int w = get_global_size(0), h = get_global_size(1);

   uint3 sum = 0;
   int count = 0;
   for (int j = max(y - radius, 0); j <= min(y + radius, h - 1); j++) {
      for (int i = max(x - radius, 0); i <= min(x + radius, w - 1); i++, count++)
         sum += convert_uint3(vload3(j * w + i, source));
   }
   vstore3(convert_uchar3(sum / count), y * w + x, target);
}
