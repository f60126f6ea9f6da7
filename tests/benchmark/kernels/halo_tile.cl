/* A 7 by 7 filter whose group, of an odd shape, first loads its tile and border in a loop.
 *
 * @let W = 1200
 * @let H = up(600 * S, 10)
 * @global W, H
 * @group 12, 10
 * @in uchar4 source[W, H] = rand(0, 256)
 * @in float weights[49] = rand(0, 0.04)
 * @out float4 target[W, H]
 * @local float4 tile[18 * 16]
 * @scalar int r = 3
 * @tolerance 1e-4, 1e-3
 */
kernel void halo_tile(global const uchar4 *source, constant float *weights, global float4 *target,
                      local float4 *tile, int r)
{
   const int lx = get_local_id(0), ly = get_local_id(1), sx = get_local_size(0), sy = get_local_size(1);
   const int w = get_global_size(0), h = get_global_size(1), pitch = sx + 2 * r;

   for (int i = ly * sx + lx; i < pitch * (sy + 2 * r); i += sx * sy) {
      const int x = clamp((int)get_group_id(0) * sx + i % pitch - r, 0, w - 1);
      const int y = clamp((int)get_group_id(1) * sy + i / pitch - r, 0, h - 1);
      tile[i] = convert_float4(source[y * w + x]);
   }
   barrier(CLK_LOCAL_MEM_FENCE);

   float4 sum = 0;
   for (int j = 0; j <= 2 * r; j++) {
      for (int i = 0; i <= 2 * r; i++)
         sum += *weights++ * tile[(ly + j) * pitch + lx + i];
   }
   target[get_global_id(1) * w + get_global_id(0)] = sum;
}
