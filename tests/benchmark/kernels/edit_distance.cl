/* Edit distances between pairs of 32-letter words, with a row in private memory.
 *
 * @let N = floor(4000 * S)
 * @global N
 * @in char words[N * 64] = rand(97, 101)
 * @out int distances[N]
 * @scalar int length = 32
 */

__kernel void
edit_distance(__global const char *words, __global int *distances, int length)
{
   __global const char *a = words + get_global_id(0) * 2 * length, *b = a + length;
   short row[129];

   for (int j = 0; j <= length; j++)
      row[j] = j;
   for (int i = 1; i <= length; i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= length; j++) {
         int above = row[j];
         row[j] = min(min(above, (int)row[j - 1]) + 1, diagonal + (a[i - 1] != b[j - 1]));
         diagonal = above;
      }
   }
   distances[get_global_id(0)] = row[length];
}
