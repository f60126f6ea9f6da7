/* Edge strength of a grey image, addressed as image libraries do.
 *
 * @let W = floor(2500 * sqrt(S))
 * @let H = floor(1400 * sqrt(S))
 * @global up(W, 32), up(H, 4)
 * @group 32, 4
 * @in uchar src[W + 2, H + 2] = rand(0, 256)
 * @scalar int src_step = W + 2
 * @out uchar dst[W, H]
 * @scalar int dst_step = W
 * @scalar int rows = H
 * @scalar int cols = W
 */

__kernel void
sobel_bytes(__global const uchar *src, int src_step, __global uchar *dst, int dst_step, int rows,
            int cols)
{
   int x = get_global_id(0), y = get_global_id(1);

   if (x < cols && y < rows) {
      __global const uchar *top = src + mad24(y, src_step, x);
      __global const uchar *middle = top + src_step, *bottom = middle + src_step;

      int gx = top[2] - top[0] + 2 * (middle[2] - middle[0]) + bottom[2] - bottom[0];
      int gy = bottom[0] - top[0] + 2 * (bottom[1] - top[1]) + bottom[2] - top[2];
      dst[mad24(y, dst_step, x)] = convert_uchar_sat(abs(gx) + abs(gy));
   }
}
