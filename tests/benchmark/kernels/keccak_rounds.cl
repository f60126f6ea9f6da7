/* The permutation of SHA-3 on a private array, written with loops and tables.
 *
 * @let N = up(30000 * S, 64)
 * @global N
 * @in ulong seed[N] = rand(0, 1e15)
 * @in ulong constants[24] = rand(0, 1e15)
 * @out ulong4 digest[N]
 */
constant int turns[24] = {1,  3,  6,  10, 15, 21, 28, 36, 45, 55, 2,  14,
                          27, 41, 56, 8,  25, 43, 62, 18, 39, 61, 20, 44};
constant int places[24] = {10, 7,  11, 17, 18, 3, 5,  16, 8,  21, 24, 4,
                           15, 23, 19, 13, 12, 2, 20, 14, 22, 9,  6,  1};

kernel void keccak_rounds(global const ulong *seed, constant ulong *constants, global ulong4 *digest)
{
   ulong s[25] = {seed[get_global_id(0)], 6}, c[5];

   for (int round = 0; round < 24; round++) {
      for (int i = 0; i < 5; i++)
         c[i] = s[i] ^ s[i + 5] ^ s[i + 10] ^ s[i + 15] ^ s[i + 20];
      for (int i = 0; i < 5; i++) {
         const ulong t = c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1UL);
         for (int j = 0; j < 25; j += 5)
            s[j + i] ^= t;
      }
      ulong moved = s[1];
      for (int i = 0; i < 24; i++) {
         const ulong next = s[places[i]];
         s[places[i]] = rotate(moved, (ulong)turns[i]);
         moved = next;
      }
      for (int j = 0; j < 25; j += 5) {
         for (int i = 0; i < 5; i++)
            c[i] = s[j + i];
         for (int i = 0; i < 5; i++)
            s[j + i] ^= ~c[(i + 1) % 5] & c[(i + 2) % 5];
      }
      s[0] ^= constants[round];
   }
   digest[get_global_id(0)] = vload4(0, s);
}
