/* A launch that is over in a few microseconds.
 *
 * @let N = floor(20000 * S)
 * @global N
 * @in float x[N] = rand(-1, 1)
 * @inout float y[N] = rand(-1, 1)
 * @tolerance 1e-6, 1e-6
 */

__kernel void
small_axpy(__global const float *x, __global float *y)
{
   y[get_global_id(0)] += 3 * x[get_global_id(0)];
}
