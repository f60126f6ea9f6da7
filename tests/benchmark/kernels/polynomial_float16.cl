/* A short polynomial on float16, over data that stay in the cache.
 *
 * @let N = floor(30000 * S)
 * @global N
 * @in float16 x[N] = rand(-1, 1)
 * @out float16 y[N]
 * @tolerance 1e-5, 1e-6
 */

__kernel void
polynomial_float16(__global const float16 *x, __global float16 *y)
{
   float16 v = x[get_global_id(0)];
   y[get_global_id(0)] = ((0.25f * v + 0.5f) * v - 1.0f) * v + 2.0f;
}
