/* Each work-item expands the runs of one row of bytes.
 *
 * @let ROWS = floor(4096 * S)
 * @global ROWS
 * @group 32
 * @in uchar2 runs[ROWS, 1024] = rand(1, 24)
 * @out uchar picture[ROWS, 1024]
 * @scalar int width = 1024
 */
kernel void run_length_decode(global const uchar2 *runs, global uchar *picture, int width)
{
   global const uchar2 *run = runs + get_global_id(0) * width;
   global uchar *out = picture + get_global_id(0) * width;

   for (int x = 0; x < width; run++) {
      for (int i = 0; i < run->x && x < width; i++)
         out[x++] = run->y;
   }
}
