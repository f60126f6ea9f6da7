/* Fermat tests, with 64-bit remainders.
 *
 * @let N = floor(20000 * S)
 * @global N
 * @in uint candidates[N] = rand(2^30, 2^32)
 * @out uint residues[N]
 */

__kernel void
modular_power(__global const uint *candidates, __global uint *residues)
{
   ulong modulus = candidates[get_global_id(0)], base = 3, result = 1;

   for (ulong exponent = modulus - 1; exponent; exponent >>= 1) {
      if (exponent & 1)
         result = result * base % modulus;
      base = base * base % modulus;
   }
   residues[get_global_id(0)] = result;
}
