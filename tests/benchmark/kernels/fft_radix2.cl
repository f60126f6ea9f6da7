/* 256-point transforms in local memory.
 *
 * @let N = up(500000 * S, 256)
 * @global N / 2
 * @group 128
 * @inout float2 data[N] = rand(-1, 1)
 * @tolerance 1e-4, 1e-3
 */

__kernel void
fft_radix2(__global float2 *data)
{
   __local float2 buffer[256];
   uint t = get_local_id(0);
   data += get_group_id(0) * 256;

   buffer[t] = data[t];
   buffer[t + 128] = data[t + 128];

   for (uint span = 1; span < 256; span <<= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint k = t & (span - 1);
      float2 a = buffer[t], b = buffer[t + 128];
      float c, s = sincos(-M_PI_F * k / span, &c);
      b = (float2)(b.x * c - b.y * s, b.x * s + b.y * c);

      barrier(CLK_LOCAL_MEM_FENCE);
      uint to = ((t - k) << 1) + k;
      buffer[to] = a + b;
      buffer[to + span] = a - b;
   }

   barrier(CLK_LOCAL_MEM_FENCE);
   data[t] = buffer[t];
   data[t + 128] = buffer[t + 128];
}
