/* One pass of a merge sort: each work-item merges two sorted runs.
 *
 * @let N = floor(4096 * S)
 * @global N
 * @in float source[N, 256] = i % 128 + rand(0, 1)
 * @out float target[N, 256]
 * @scalar uint length = 128
 */
kernel void merge_runs(global const float *source, global float *target, uint length)
{
   const uint start = get_global_id(0) * 2 * length, middle = start + length, end = middle + length;
   uint a = start, b = middle, out = start;

   while (a < middle && b < end)
      target[out++] = source[a] <= source[b] ? source[a++] : source[b++];
   while (a < middle)
      target[out++] = source[a++];
   while (b < end)
      target[out++] = source[b++];
}
