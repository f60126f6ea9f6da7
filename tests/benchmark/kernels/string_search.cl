/* Counts the places where a pattern occurs.
 *
 * @let N = floor(4000000 * S)
 * @global up(N - 8, 128)
 * @group 128
 * @in uchar text[N] = rand(97, 101)
 * @in uchar pattern[6] = rand(97, 101)
 * @inout uint count[1] = 0
 * @scalar uint n = N
 * @scalar uint length = 6
 */

__kernel void
string_search(__global const uchar *text, __constant uchar *pattern, __global uint *count, uint n,
              uint length)
{
   uint at = get_global_id(0);
   if (at + length > n)
      return;

   for (uint i = 0; i < length; i++) {
      if (text[at + i] != pattern[i])
         return;
   }
   atomic_inc(count);
}
