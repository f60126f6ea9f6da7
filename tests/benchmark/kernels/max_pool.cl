/* 2x2 maxima of small feature maps, in three dimensions.
 *
 * @let C = floor(4096 * S)
 * @global 7, 7, C
 * @in float src[14, 14, C] = rand(-1, 1)
 * @out float dst[7, 7, C]
 */

__kernel void
max_pool(__global const float *src, __global float *dst)
{
   int x = get_global_id(0), y = get_global_id(1), c = get_global_id(2);
   __global const float *p = src + (c * 14 + 2 * y) * 14 + 2 * x;
   dst[(c * 7 + y) * 7 + x] = fmax(fmax(p[0], p[1]), fmax(p[14], p[15]));
}
