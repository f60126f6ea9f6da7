/* One D2Q9 step on a periodic grid whose cells are structures.
 *
 * @let W = up(500 * sqrt(S), 4)
 * @global W, W
 * @in float src[W, W, 9] = rand(0.05, 0.15)
 * @out float dst[W, W, 9]
 * @scalar int side = W
 * @scalar float omega = 1.7
 * @tolerance 1e-4, 1e-6
 */

typedef struct {
   float speeds[9];
} cell;

__constant int step_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int step_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};

__kernel void
lattice_boltzmann(__global const cell *src, __global cell *dst, int side, float omega)
{
   int x = get_global_id(0), y = get_global_id(1);
   float f[9], density = 0, ux = 0, uy = 0;

   for (int k = 0; k < 9; k++) {
      f[k] = src[(y - step_y[k] + side) % side * side + (x - step_x[k] + side) % side].speeds[k];
      density += f[k];
      ux += step_x[k] * f[k];
      uy += step_y[k] * f[k];
   }
   ux /= density;
   uy /= density;

   for (int k = 0; k < 9; k++) {
      float weight = k == 0 ? 4.0f / 9 : k < 5 ? 1.0f / 9 : 1.0f / 36;
      float u = step_x[k] * ux + step_y[k] * uy;
      float balance = weight * density * (1 + 3 * u + 4.5f * u * u - 1.5f * (ux * ux + uy * uy));
      dst[y * side + x].speeds[k] = f[k] + omega * (balance - f[k]);
   }
}
