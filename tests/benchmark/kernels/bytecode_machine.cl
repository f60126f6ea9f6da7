/* Each work-item interprets a short program of its own.
 *
 * @let N = up(20000 * S, 32)
 * @global N
 * @group 32
 * @in uchar code[N * 64] = rand(0, 256)
 * @out uint results[N]
 */

__kernel void
bytecode_machine(__global const uchar *code, __global uint *results)
{
   uint r[4] = {1, 2, 3, get_global_id(0)};
   code += get_global_id(0) * 64;

   for (int pc = 0; pc < 64; pc++) {
      uchar op = code[pc];
      uint *a = &r[op & 3], b = r[op >> 2 & 3];
      switch (op >> 5) {
      case 0: *a += b; break;
      case 1: *a ^= b; break;
      case 2: *a *= b | 1; break;
      case 3: *a = rotate(*a, b); break;
      case 4: *a -= popcount(b); break;
      case 5: pc += b & 1; break;
      default: *a = max(*a, b) + op;
      }
   }
   results[get_global_id(0)] = r[0] ^ r[1] ^ r[2] ^ r[3];
}
