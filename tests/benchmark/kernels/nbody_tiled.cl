/* Gravity in double precision, through tiles that are copied asynchronously.
 *
 * @let N = up(1500 * sqrt(S), 96)
 * @global N
 * @group 96
 * @in double4 bodies[N] = rand(0.1, 1)
 * @out double4 pulls[N]
 * @local double4 tile[96]
 * @tolerance 1e-9, 1e-9
 */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void
nbody_tiled(__global const double4 *bodies, __global double4 *pulls, __local double4 *tile)
{
   double4 self = bodies[get_global_id(0)], sum = 0;

   for (size_t first = 0; first < get_global_size(0); first += get_local_size(0)) {
      event_t copied = async_work_group_copy(tile, bodies + first, get_local_size(0), 0);
      wait_group_events(1, &copied);

      for (size_t j = 0; j < get_local_size(0); j++) {
         double3 d = tile[j].xyz - self.xyz;
         double distance = length(d) + 0.01;
         sum.xyz += d * (tile[j].w / (distance * distance * distance));
      }
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   pulls[get_global_id(0)] = sum;
}
