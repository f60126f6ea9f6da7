/* Shrinks the rows of a picture with a table of weights for each output pixel.
 *
 * @let W = 1280
 * @let H = floor(540 * S)
 * @global W, H
 * @in uchar4 source[1926, H] = rand(0, 256)
 * @in int starts[W] = floor(i * 1.5)
 * @in short weights[W, 6] = rand(0, 80)
 * @out uchar4 target[W, H]
 * @scalar int pitch = 1926
 * @scalar int taps = 6
 */
kernel void lanczos_rows(global const uchar4 *source, global const int *starts,
                         global const short *weights, global uchar4 *target, int pitch, int taps)
{
   const int x = get_global_id(0), y = get_global_id(1);

   int4 sum = 128;
   for (int t = 0; t < taps; t++)
      sum += convert_int4(source[y * pitch + starts[x] + t]) * (int)weights[x * taps + t];
   target[y * get_global_size(0) + x] = convert_uchar4_sat(sum >> 8);
}
