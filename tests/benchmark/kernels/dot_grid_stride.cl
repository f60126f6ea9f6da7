/* A dot product with a grid-stride loop and a tree in local memory.
 *
 * @let N = floor(4000000 * S)
 * @global 64 * 128
 * @group 128
 * @in float a[N] = rand(0, 1)
 * @in float b[N] = rand(0, 1)
 * @out float sums[64]
 * @local float partial[128]
 * @scalar int n = N
 * @tolerance 1e-4, 0
 */

__kernel void
dot_grid_stride(__global const float *restrict a, __global const float *restrict b,
                __global float *restrict sums, __local float *restrict partial, int n)
{
   size_t i = get_global_id(0);
   const size_t lid = get_local_id(0);

   partial[lid] = 0.0f;
   for (; i < n; i += get_global_size(0))
      partial[lid] += a[i] * b[i];

   for (int offset = get_local_size(0) / 2; offset > 0; offset /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < offset)
         partial[lid] += partial[lid + offset];
   }
   if (lid == 0)
      sums[get_group_id(0)] = partial[0];
}
