/* Tests 64-bit numbers for small factors.
 *
 * @let N = floor(40000 * S)
 * @global N
 * @in ulong numbers[N] = 2 * floor(rand(1e11, 1e15)) + 1
 * @out uint factor[N]
 */
kernel void trial_division(global const ulong *numbers, global uint *factor)
{
   const ulong n = numbers[get_global_id(0)];

   uint found = 0;
   for (uint d = 3; d < 1000; d += 2) {
      if (n % d == 0) {
         found = d;
         break;
      }
   }
   factor[get_global_id(0)] = found;
}
