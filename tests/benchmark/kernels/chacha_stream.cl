/* Encrypts a block of 64 bytes in each work-item, with the state in uint4 rows.
 *
 * @let N = up(200000 * S, 64)
 * @global N
 * @group 64
 * @in uint16 plain[N] = rand(0, 4294967296)
 * @in uint4 key[3] = rand(0, 4294967296)
 * @out uint16 cipher[N]
 */
#define QUARTER(a, b, c, d)                        \
   a += b, d = rotate(d ^ a, (uint4)16), c += d,   \
   b = rotate(b ^ c, (uint4)12), a += b,           \
   d = rotate(d ^ a, (uint4)8), c += d, b = rotate(b ^ c, (uint4)7)

kernel void chacha_stream(global const uint16 *plain, constant uint4 *key, global uint16 *cipher)
{
   const size_t id = get_global_id(0);
   const uint16 start = (uint16)(key[0], key[1], key[2], id, 0, 7, 9);
   uint4 a = start.s0123, b = start.s4567, c = start.s89ab, d = start.scdef;

   for (int round = 0; round < 10; round++) {
      QUARTER(a, b, c, d);
      b = b.yzwx, c = c.zwxy, d = d.wxyz;
      QUARTER(a, b, c, d);
      b = b.wxyz, c = c.zwxy, d = d.yzwx;
   }
   cipher[id] = plain[id] ^ ((uint16)(a, b, c, d) + start);
}
