/* The softmax of each row, one work-group for a row.
 *
 * @let ROWS = floor(2000 * S)
 * @global ROWS * 64
 * @group 64
 * @in float logits[ROWS, 1000] = rand(-8, 8)
 * @out float shares[ROWS, 1000]
 * @scalar int length = 1000
 * @tolerance 1e-4, 1e-9
 */

__kernel void
softmax_rows(__global const float *logits, __global float *shares, int length)
{
   __local float scratch[64];
   const int lid = get_local_id(0), size = get_local_size(0);
   logits += get_group_id(0) * length;
   shares += get_group_id(0) * length;

   float top = -INFINITY;
   for (int i = lid; i < length; i += size)
      top = fmax(top, logits[i]);
   scratch[lid] = top;
   barrier(CLK_LOCAL_MEM_FENCE);
   for (int s = size / 2; s > 0; s >>= 1) {
      if (lid < s)
         scratch[lid] = fmax(scratch[lid], scratch[lid + s]);
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   top = scratch[0];
   barrier(CLK_LOCAL_MEM_FENCE);

   float sum = 0;
   for (int i = lid; i < length; i += size) {
      shares[i] = exp(logits[i] - top);
      sum += shares[i];
   }
   scratch[lid] = sum;
   barrier(CLK_LOCAL_MEM_FENCE);
   for (int s = size / 2; s > 0; s >>= 1) {
      if (lid < s)
         scratch[lid] += scratch[lid + s];
      barrier(CLK_LOCAL_MEM_FENCE);
   }

   for (int i = lid; i < length; i += size)
      shares[i] /= scratch[0];
}
