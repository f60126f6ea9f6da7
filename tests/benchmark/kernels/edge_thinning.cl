/* Keeps the gradients that are largest along their own direction.
 *
 * @let W = 1500
 * @let H = floor(1000 * S)
 * @global W - 2, H - 2
 * @in short2 gradient[W, H] = rand(-500, 500)
 * @in int magnitude[W, H] = rand(0, 1000)
 * @inout uchar edges[W, H] = 0
 * @scalar int w = W
 */
kernel void edge_thinning(global const short2 *gradient, global const int *magnitude,
                          global uchar *edges, int w)
{
   const int i = (get_global_id(1) + 1) * w + get_global_id(0) + 1, m = magnitude[i];
   if (m < 300)
      return;

   const int2 g = convert_int2(gradient[i]);
   const int across = abs(g.x) * 13573, up = abs(g.y) << 15;
   int step;
   if (up < across)
      step = 1;
   else if (up > across + (abs(g.x) << 16))
      step = w;
   else
      step = (g.x ^ g.y) < 0 ? w - 1 : w + 1;
   if (m > magnitude[i - step] && m >= magnitude[i + step])
      edges[i] = m > 700 ? 2 : 1;
}
