/* One generation on a torus of bytes, with a flat index.
 *
 * @let W = 2000
 * @let H = floor(1000 * S)
 * @global W * H
 * @in uchar cells[W, H] = rand(0, 2)
 * @out uchar next[W, H]
 * @scalar uint width = W
 * @scalar uint height = H
 */
kernel void game_of_life(global const uchar *cells, global uchar *next, uint width, uint height)
{
   const uint i = get_global_id(0), x = i % width, y = i / width;

   int alive = -cells[i];
   for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++)
         alive += cells[(y + height + dy) % height * width + (x + width + dx) % width];
   }
   next[i] = alive == 3 || (alive == 2 && cells[i]);
}
