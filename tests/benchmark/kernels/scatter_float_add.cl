/* Deposits charges on a grid with a compare-and-swap loop.
 *
 * @let N = floor(100000 * S)
 * @global N
 * @in int cells[N] = floor(i / 4 + rand(0, 64))
 * @in float charges[N] = floor(rand(0, 16))
 * @inout float grid[N / 4 + 65] = 0
 */

__kernel void
scatter_float_add(__global const int *cells, __global const float *charges, volatile __global float *grid)
{
   volatile __global float *cell = grid + cells[get_global_id(0)];
   union { uint bits; float value; } seen, next;

   do {
      seen.value = *cell;
      next.value = seen.value + charges[get_global_id(0)];
   } while (atomic_cmpxchg((volatile __global uint *)cell, seen.bits, next.bits) != seen.bits);
}
