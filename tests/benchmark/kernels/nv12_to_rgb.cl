/* Video colour conversion in fixed point, two by two pixels for each work-item.
 *
 * @let W = 3840
 * @let H = 2 * floor(540 * S)
 * @global W / 2, H / 2
 * @in uchar luma[W, H] = rand(0, 256)
 * @in uchar chroma[W, H / 2] = rand(0, 256)
 * @out uchar rgb[W * 3, H]
 * @scalar int pitch = W
 */
void put(global uchar *pixel, int y, int r, int g, int b)
{
   y = max(y - 16, 0) * 1220542;
   pixel[0] = convert_uchar_sat((y + r) >> 20);
   pixel[1] = convert_uchar_sat((y + g) >> 20);
   pixel[2] = convert_uchar_sat((y + b) >> 20);
}

kernel void nv12_to_rgb(global const uchar *luma, global const uchar *chroma, global uchar *rgb,
                        int pitch)
{
   const int x = get_global_id(0) * 2, y = get_global_id(1);
   global const uchar *in = luma + mad24(2 * y, pitch, x);
   global uchar *out = rgb + mad24(2 * y, pitch * 3, x * 3);
   const int u = chroma[mad24(y, pitch, x)] - 128, v = chroma[mad24(y, pitch, x + 1)] - 128;
   const int r = (1 << 19) + 1673527 * v;
   const int g = (1 << 19) - 852492 * v - 409993 * u;
   const int b = (1 << 19) + 2116026 * u;

   put(out, in[0], r, g, b);
   put(out + 3, in[1], r, g, b);
   put(out + pitch * 3, in[pitch], r, g, b);
   put(out + pitch * 3 + 3, in[pitch + 1], r, g, b);
}
