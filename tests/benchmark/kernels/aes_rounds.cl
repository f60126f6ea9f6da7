/* Ten rounds of substitution and mixing on 16-byte blocks, a byte at a time.
 *
 * @let N = up(40000 * S, 64)
 * @global N
 * @inout uchar16 blocks[N] = rand(0, 256)
 * @in uchar sbox[256] = rand(0, 256)
 * @in uchar keys[160] = rand(0, 256)
 */

uchar
twice(uchar x)
{
   return (x << 1) ^ (x & 0x80 ? 0x1b : 0);
}

__kernel void
aes_rounds(__global uchar *blocks, __constant uchar *sbox, __constant uchar *keys)
{
   uchar state[16], moved[16];
   for (int i = 0; i < 16; i++)
      state[i] = blocks[get_global_id(0) * 16 + i];

   for (int round = 0; round < 10; round++) {
      for (int i = 0; i < 16; i++)
         moved[i] = sbox[state[(i + 4 * (i % 4)) % 16]];
      for (int c = 0; c < 16; c += 4) {
         uchar all = moved[c] ^ moved[c + 1] ^ moved[c + 2] ^ moved[c + 3];
         for (int r = 0; r < 4; r++) {
            state[c + r] = moved[c + r] ^ all ^ twice(moved[c + r] ^ moved[c + (r + 1) % 4]) ^
                           keys[round * 16 + c + r];
         }
      }
   }

   for (int i = 0; i < 16; i++)
      blocks[get_global_id(0) * 16 + i] = state[i];
}
