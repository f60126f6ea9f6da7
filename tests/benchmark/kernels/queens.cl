/* Counts placements of queens by backtracking, from a start that differs for each work-item.
 *
 * @let N = floor(1000 * S)
 * @global N
 * @out uint solutions[N]
 * @scalar int n = 11
 */
kernel void queens(global uint *solutions, int n)
{
   const uint all = (1u << n) - 1;
   uint columns[16], left[16], right[16], open[16], count = 0, id = get_global_id(0);

   columns[0] = left[0] = right[0] = 0;
   open[0] = 1u << id % n;
   for (int row = 0; row >= 0;) {
      if (!open[row]) {
         row--;
         continue;
      }
      const uint bit = open[row] & -open[row];
      open[row] ^= bit;
      if (row == n - 1) {
         count++;
         continue;
      }
      columns[row + 1] = columns[row] | bit;
      left[row + 1] = (left[row] | bit) << 1;
      right[row + 1] = (right[row] | bit) >> 1;
      row++;
      open[row] = all & ~(columns[row] | left[row] | right[row]);
      if (row < 3)
         open[row] &= 1u << (row == 1 ? id / n : id / n / n) % n;
   }
   solutions[get_global_id(0)] = count;
}
