/* Mirrors each tile through local memory, with smaller groups along two edges.
 *
 * @let W = 1501
 * @let H = floor(1003 * S)
 * @global W, H
 * @group 16, 16
 * @in float x[W, H] = rand(-1, 1)
 * @out float y[W, H]
 * @options -cl-std=CL3.0
 */
kernel void non_uniform_groups(global const float *x, global float *y)
{
   local float tile[16][16];
   const size_t i = get_global_linear_id();

   tile[get_local_id(1)][get_local_id(0)] = x[i];
   barrier(CLK_LOCAL_MEM_FENCE);
   y[i] = tile[get_local_size(1) - 1 - get_local_id(1)][get_local_size(0) - 1 - get_local_id(0)];
}
