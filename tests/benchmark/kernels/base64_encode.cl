/* Three bytes in and four letters out for each work-item.
 *
 * @let N = floor(2000000 * S)
 * @global N
 * @in uchar bytes[N, 3] = rand(0, 256)
 * @out char text[N, 4]
 */
constant char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

kernel void base64_encode(global const uchar *bytes, global char *text)
{
   const size_t i = get_global_id(0);
   const uint bits = bytes[3 * i] << 16 | bytes[3 * i + 1] << 8 | bytes[3 * i + 2];

   for (int j = 0; j < 4; j++)
      text[4 * i + j] = letters[bits >> (18 - 6 * j) & 63];
}
