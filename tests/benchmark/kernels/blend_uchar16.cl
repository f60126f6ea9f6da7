/* Blends two pictures, sixteen bytes at a time.
 *
 * @let N = floor(250000 * S)
 * @global N
 * @in uchar16 a[N] = rand(0, 256)
 * @in uchar16 b[N] = rand(0, 256)
 * @out uchar16 blended[N]
 * @scalar ushort weight = 90
 */

__kernel void
blend_uchar16(__global const uchar16 *a, __global const uchar16 *b, __global uchar16 *blended, ushort weight)
{
   size_t i = get_global_id(0);
   ushort16 sum = convert_ushort16(a[i]) * weight + convert_ushort16(b[i]) * (ushort)(256 - weight);
   blended[i] = add_sat(convert_uchar16(sum >> (ushort)8), (uchar16)10);
}
