/* One level of an integer wavelet along rows, through local memory.
 *
 * @let ROWS = floor(4000 * S)
 * @global 256, ROWS
 * @group 256, 1
 * @in short samples[512, ROWS] = rand(-2000, 2000)
 * @out short bands[512, ROWS]
 */
kernel void wavelet_lifting(global const short *samples, global short *bands)
{
   local int line[512];
   const int t = get_local_id(0), row = get_global_id(1) * 512;

   line[t] = samples[row + t];
   line[t + 256] = samples[row + t + 256];
   barrier(CLK_LOCAL_MEM_FENCE);
   line[2 * t + 1] -= (line[2 * t] + line[min(2 * t + 2, 510)]) >> 1;
   barrier(CLK_LOCAL_MEM_FENCE);
   bands[row + t] = line[2 * t] + ((line[max(2 * t - 1, 1)] + line[2 * t + 1] + 2) >> 2);
   bands[row + 256 + t] = line[2 * t + 1];
}
