/* Table-driven checksums of 256-byte blocks.
 *
 * @let N = up(16384 * S, 64)
 * @global N
 * @group 64
 * @in uchar data[N * 256] = rand(0, 256)
 * @in uint table[256] = rand(1, 2^32)
 * @out uint sums[N]
 * @scalar uint length = 256
 */

__kernel void
crc_blocks(__global const uchar *data, __constant uint *table, __global uint *sums, uint length)
{
   __global const uchar *p = data + get_global_id(0) * length, *end = p + length;
   uint crc = ~0u;

   while (p != end)
      crc = table[(crc ^ *p++) & 0xff] ^ (crc >> 8);
   sums[get_global_id(0)] = ~crc;
}
