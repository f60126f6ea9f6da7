/* Adds whole numbers to 1024 floats, so that the order does not matter.
 *
 * @let N = up(500000 * S, 256)
 * @global N
 * @in uint bins[N] = rand(0, 1024)
 * @inout float sums[1024] = 0
 * @options -cl-std=CL3.0
 */
kernel void float_atomics(global const uint *bins, global atomic_float *sums)
{
   const size_t i = get_global_id(0);
   atomic_fetch_add_explicit(&sums[bins[i]], (float)(i % 4), memory_order_relaxed);
}
