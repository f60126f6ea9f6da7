/* One step of the electric field on a staggered grid, with a material for each cell.
 *
 * @let N = 101
 * @let D = floor(101 * S)
 * @global N, N, D
 * @inout float e[3 * N, N, D] = rand(-1, 1)
 * @in float h[3 * N, N, D] = rand(-1, 1)
 * @in uchar material[N, N, D] = rand(0, 4)
 * @in float2 coefficients[4] = rand(0.2, 1)
 * @tolerance 1e-5, 1e-5
 */
kernel void fdtd_update(global float *e, global const float *h, global const uchar *material,
                        constant float2 *coefficients)
{
   const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
   const int row = get_global_size(0), plane = row * get_global_size(1);
   const int cells = plane * get_global_size(2), i = z * plane + y * row + x;
   if (x == 0 || y == 0 || z == 0)
      return;

   global const float *hx = h, *hy = h + cells, *hz = h + 2 * cells;
   const float2 c = coefficients[material[i]];
   e[i] = c.x * e[i] + c.y * (hz[i] - hz[i - row] - hy[i] + hy[i - plane]);
   e[i + cells] = c.x * e[i + cells] + c.y * (hx[i] - hx[i - plane] - hz[i] + hz[i - 1]);
   e[i + 2 * cells] = c.x * e[i + 2 * cells] + c.y * (hy[i] - hy[i - 1] - hx[i] + hx[i - row]);
}
