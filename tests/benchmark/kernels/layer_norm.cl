/* Normalises each row of activations, with one group for a row and float4 loads.
 *
 * @let ROWS = floor(2048 * S)
 * @global ROWS * 64
 * @group 64
 * @in float4 x[ROWS, 320] = rand(-1, 2)
 * @in float4 gain[320] = rand(0.5, 1.5)
 * @out float4 y[ROWS, 320]
 * @local float2 partial[64]
 * @scalar int length = 320
 * @tolerance 1e-4, 1e-4
 */
kernel void layer_norm(global const float4 *x, global const float4 *gain, global float4 *y,
                       local float2 *partial, int length)
{
   const int lid = get_local_id(0), size = get_local_size(0);
   x += get_group_id(0) * length;
   y += get_group_id(0) * length;

   float4 sum = 0, squares = 0;
   for (int i = lid; i < length; i += size) {
      sum += x[i];
      squares += x[i] * x[i];
   }
   partial[lid] = (float2)(sum.x + sum.y + sum.z + sum.w, dot(squares, (float4)1));
   for (int step = size / 2; step > 0; step /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < step)
         partial[lid] += partial[lid + step];
   }
   barrier(CLK_LOCAL_MEM_FENCE);

   const float2 mean = partial[0] / (4 * length);
   const float scale = rsqrt(mean.y - mean.x * mean.x + 1e-5f);
   for (int i = lid; i < length; i += size)
      y[i] = (x[i] - mean.x) * scale * gain[i];
}
