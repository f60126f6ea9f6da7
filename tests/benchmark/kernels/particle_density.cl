/* Sums a smoothing kernel over the particles in nine cells of a grid.
 *
 * @let N = floor(60000 * S)
 * @global N
 * @in float2 positions[N] = rand(0, 1)
 * @in int2 cells[10000] = floor(i / 2) * 5 + if(i % 2, rand(2, 9), 0)
 * @out float density[N]
 * @scalar int side = 100
 * @tolerance 1e-4, 1e-5
 */
kernel void particle_density(global const float2 *positions, global const int2 *cells,
                             global float *density, int side)
{
   const int i = get_global_id(0), home = i / 6 % (side * side);
   const float2 p = positions[i];

   float sum = 0;
   for (int y = max(home / side - 1, 0); y <= min(home / side + 1, side - 1); y++) {
      for (int x = max(home % side - 1, 0); x <= min(home % side + 1, side - 1); x++) {
         const int2 range = cells[y * side + x];
         for (int j = range.x; j < range.y; j++) {
            const float2 d = positions[j] - p;
            const float inside = 0.3f - dot(d, d);
            if (inside > 0)
               sum += inside * inside * inside;
         }
      }
   }
   density[i] = sum;
}
