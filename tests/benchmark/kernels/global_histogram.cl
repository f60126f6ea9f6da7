/* Counts values in 4096 bins with global atomics.
 *
 * @let N = floor(300000 * S)
 * @global N
 * @in float values[N] = rand(0, 1)
 * @inout int bins[4096] = 0
 */

__kernel void
global_histogram(__global const float *values, __global int *bins)
{
   atomic_add(&bins[min((int)(values[get_global_id(0)] * 4096), 4095)], 1);
}
