/* Two heat steps on a tile with a halo, which is loaded by a flat loop.
 *
 * @let W = up(1000 * sqrt(S), 14)
 * @global W, W
 * @group 14, 14
 * @in float src[W, W] = rand(20, 90)
 * @out float dst[W, W]
 * @scalar int width = W
 * @tolerance 1e-5, 0
 */

#define SIDE 18

__kernel void
hotspot_tile(__global const float *src, __global float *dst, int width)
{
   __local float before[SIDE][SIDE], after[SIDE][SIDE];
   int lx = get_local_id(0), ly = get_local_id(1), lid = ly * 14 + lx;
   int x0 = get_group_id(0) * 14 - 2, y0 = get_group_id(1) * 14 - 2;

   for (int i = lid; i < SIDE * SIDE; i += 196)
      before[i / SIDE][i % SIDE] = src[clamp(y0 + i / SIDE, 0, width - 1) * width + clamp(x0 + i % SIDE, 0, width - 1)];
   barrier(CLK_LOCAL_MEM_FENCE);

   for (int y = ly + 1; y < SIDE - 1; y += 14) {
      for (int x = lx + 1; x < SIDE - 1; x += 14)
         after[y][x] = 0.2f * (before[y][x] + before[y - 1][x] + before[y + 1][x] + before[y][x - 1] + before[y][x + 1]);
   }
   barrier(CLK_LOCAL_MEM_FENCE);

   int x = lx + 2, y = ly + 2;
   dst[(y0 + y) * width + x0 + x] = 0.2f * (after[y][x] + after[y - 1][x] + after[y + 1][x] + after[y][x - 1] + after[y][x + 1]);
}
