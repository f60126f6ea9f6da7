/* Packed three-byte pixels to grey.
 *
 * @let N = floor(5000000 * S)
 * @global N
 * @in uchar rgb[N * 3] = rand(0, 256)
 * @out uchar grey[N]
 */

__kernel void
rgb_to_grey(__global const uchar *rgb, __global uchar *grey)
{
   size_t i = get_global_id(0);
   uchar3 p = vload3(i, rgb);
   grey[i] = (p.x * 4899 + p.y * 9617 + p.z * 1868 + 8192) >> 14;
}
