/* Matrix transposition with no tile, at a size that is a power of two.
 *
 * @let N = up(1024 * sqrt(S), 1024)
 * @global N, N
 * @in float src[N, N] = rand(0, 1)
 * @out float dst[N, N]
 */

__kernel void
transpose_naive(__global const float *src, __global float *dst)
{
   size_t x = get_global_id(0), y = get_global_id(1);
   dst[x * get_global_size(1) + y] = src[y * get_global_size(0) + x];
}
