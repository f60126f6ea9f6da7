/* Great-circle distances in double precision.
 *
 * @let N = floor(300000 * S)
 * @global N
 * @in double2 places[N] = rand(-1.5, 1.5)
 * @out double distances[N]
 * @scalar double latitude = 0.9
 * @scalar double longitude = 0.2
 * @tolerance 1e-9, 1e-9
 */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void
haversine(__global const double2 *places, __global double *distances, double latitude, double longitude)
{
   double2 p = places[get_global_id(0)];
   double a = pow(sin((p.x - latitude) / 2), 2) + cos(p.x) * cos(latitude) * pown(sin((p.y - longitude) / 2), 2);
   distances[get_global_id(0)] = 12742 * atan2(sqrt(a), sqrt(1 - a));
}
