/* Option prices from a binomial tree, four at a time, in groups of 255.
 *
 * @let OPTIONS = floor(64 * S)
 * @global OPTIONS * 255
 * @group 255
 * @in float4 spots[OPTIONS] = rand(5, 30)
 * @out float4 prices[OPTIONS]
 * @local float4 even[256]
 * @local float4 odd[256]
 * @scalar int steps = 254
 * @tolerance 1e-3, 1e-4
 */

__kernel void
binomial_option(__global const float4 *spots, __global float4 *prices, __local float4 *even,
                __local float4 *odd, int steps)
{
   unsigned lid = get_local_id(0);
   float4 profit = spots[get_group_id(0)] * exp(0.02f * (2.0f * lid - steps)) - 15.0f;

   even[lid] = max(profit, 0.0f);
   barrier(CLK_LOCAL_MEM_FENCE);

   for (int j = steps; j > 0; j -= 2) {
      if (lid < j)
         odd[lid] = 0.499f * even[lid] + 0.5f * even[lid + 1];
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < j - 1)
         even[lid] = 0.499f * odd[lid] + 0.5f * odd[lid + 1];
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   if (lid == 0)
      prices[get_group_id(0)] = even[0];
}
