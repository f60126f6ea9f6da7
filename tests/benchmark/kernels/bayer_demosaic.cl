/* Bilinear demosaicing of a raw photograph: the colour under a pixel depends on its parity.
 *
 * @let W = 1502
 * @let H = floor(1000 * S)
 * @global up(W, 16), up(H, 16)
 * @group 16, 16
 * @in ushort raw[W, H] = rand(0, 16384)
 * @out float4 rgb[W, H]
 * @scalar int width = W
 * @scalar int height = H
 * @scalar uint filters = 2492765332
 * @tolerance 1e-5, 1e-6
 */
int colour_at(int row, int column, uint filters)
{
   return filters >> ((((row << 1) & 14) + (column & 1)) << 1) & 3;
}

kernel void bayer_demosaic(global const ushort *raw, global float4 *rgb, int width, int height,
                           uint filters)
{
   const int x = get_global_id(0), y = get_global_id(1);
   if (x >= width || y >= height)
      return;

   float sum[4] = {0}, count[4] = {0};
   for (int j = y - 1; j <= y + 1; j++) {
      for (int i = x - 1; i <= x + 1; i++) {
         if (j < 0 || i < 0 || j >= height || i >= width)
            continue;
         const int c = colour_at(j, i, filters);
         sum[c] += raw[j * width + i];
         count[c] += 1;
      }
   }
   rgb[y * width + x] = (float4)(sum[0] / count[0], sum[1] / count[1], sum[2] / count[2], 0) / 16384;
}
