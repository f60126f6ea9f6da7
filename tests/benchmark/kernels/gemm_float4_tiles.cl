/* Each work-item makes a 4 by 4 tile of a product from float4 rows.
 *
 * @let N = up(512 * S ^ (1 / 3), 32)
 * @global N / 4, N / 4
 * @group 8, 8
 * @in float4 a[N, N / 4] = rand(-1, 1)
 * @in float4 b[N, N / 4] = rand(-1, 1)
 * @out float4 c[N, N / 4]
 * @scalar uint pitch = N / 4
 * @tolerance 1e-4, 1e-4
 */
kernel void gemm_float4_tiles(global float4 *a, global float4 *b, global float4 *c, uint pitch)
{
   const int x = get_global_id(0), y = get_global_id(1) * 4;
   float4 sum[4] = {0};

   for (int k = 0; k < pitch; k++) {
      const float4 b0 = b[x + 4 * k * pitch], b1 = b[x + (4 * k + 1) * pitch];
      const float4 b2 = b[x + (4 * k + 2) * pitch], b3 = b[x + (4 * k + 3) * pitch];
      for (int r = 0; r < 4; r++) {
         const float4 row = a[k + (y + r) * pitch];
         sum[r] += row.x * b0 + row.y * b1 + row.z * b2 + row.w * b3;
      }
   }
   for (int r = 0; r < 4; r++)
      c[x + (y + r) * pitch] = sum[r];
}
