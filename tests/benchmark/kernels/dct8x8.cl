/* The cosine transform of 8x8 blocks, one work-group for each.
 *
 * @let W = up(1000 * sqrt(S), 8)
 * @global W, W
 * @group 8, 8
 * @in float src[W, W] = rand(0, 1)
 * @in float basis[64] = rand(-0.5, 0.5)
 * @out float dst[W, W]
 * @local float half_done[64]
 * @scalar uint width = W
 * @scalar uint side = 8
 * @tolerance 1e-4, 1e-5
 */

__kernel void
dct8x8(__global float *src, __global float *basis, __global float *dst, __local float *half_done,
       uint width, uint side)
{
   uint i = get_local_id(0), j = get_local_id(1);
   float sum = 0;

   for (uint k = 0; k < side; k++)
      sum += basis[i * side + k] * src[(get_group_id(1) * side + k) * width + get_group_id(0) * side + j];
   half_done[j * side + i] = sum;
   barrier(CLK_LOCAL_MEM_FENCE);

   sum = 0;
   for (uint k = 0; k < side; k++)
      sum += half_done[k * side + i] * basis[j * side + k];
   dst[get_global_id(1) * width + get_global_id(0)] = sum;
}
