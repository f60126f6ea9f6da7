/* Lengths of 64-bit Collatz sequences.
 *
 * @let N = floor(50000 * S)
 * @global N
 * @out uint lengths[N]
 * @scalar ulong first = 1000000007
 */

__kernel void
collatz(__global uint *lengths, ulong first)
{
   uint steps = 0;
   for (ulong n = first + get_global_id(0); n != 1; steps++) {
      if (n % 2 == 0)
         n /= 2;
      else
         n = 3 * n + 1;
   }
   lengths[get_global_id(0)] = steps;
}
