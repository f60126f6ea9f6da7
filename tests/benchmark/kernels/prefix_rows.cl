/* The first pass of an integral image: a running sum along each row.
 *
 * @let W = 1920
 * @let H = floor(1080 * S)
 * @global H
 * @in uchar picture[W, H] = rand(0, 256)
 * @out uint sums[W, H]
 * @scalar int width = W
 */
kernel void prefix_rows(global const uchar *picture, global uint *sums, int width)
{
   const int y = get_global_id(0);

   uint sum = 0;
   for (int x = 0; x < width; x++)
      sums[y * width + x] = sum += picture[y * width + x];
}
