/* Each work-item counts the bytes of its own chunk, and finds their entropy.
 *
 * @let N = floor(4096 * S)
 * @global N
 * @in uchar bytes[N, 1024] = rand(0, 16) * rand(0, 16)
 * @out float entropy[N]
 * @scalar int length = 1024
 * @tolerance 1e-4, 1e-4
 */
kernel void private_histogram(global const uchar *bytes, global float *entropy, int length)
{
   uint counts[256] = {0};
   for (int i = 0; i < length; i++)
      counts[bytes[get_global_id(0) * length + i]]++;

   float sum = 0;
   for (int i = 0; i < 256; i++) {
      if (counts[i])
         sum -= counts[i] * log2((float)counts[i] / length);
   }
   entropy[get_global_id(0)] = sum / length;
}
