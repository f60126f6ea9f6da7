/* A transform of 512 points in local memory, one butterfly for each work-item and stage.
 *
 * @let N = floor(1024 * S)
 * @global N * 256
 * @group 256
 * @inout float2 data[N, 512] = rand(-1, 1)
 * @tolerance 1e-3, 1e-3
 */
kernel void fft_in_local(global float2 *data)
{
   local float2 line[512];
   const uint t = get_local_id(0);
   data += get_group_id(0) * 512;

   for (uint i = t; i < 512; i += 256) {
      uint reversed = 0;
      for (uint bit = 0; bit < 9; bit++)
         reversed |= (i >> bit & 1) << (8 - bit);
      line[reversed] = data[i];
   }
   for (uint span = 1; span < 512; span <<= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      const uint k = t & (span - 1), i = 2 * (t - k) + k;
      const float angle = -M_PI_F * k / span, c = cos(angle), s = sin(angle);
      const float2 u = line[i], v = line[i + span], w = (float2)(c * v.x - s * v.y, s * v.x + c * v.y);
      line[i] = u + w;
      line[i + span] = u - w;
   }
   barrier(CLK_LOCAL_MEM_FENCE);
   data[t] = line[t];
   data[t + 256] = line[t + 256];
}
