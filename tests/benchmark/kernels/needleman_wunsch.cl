/* Aligns 16x16 blocks of two sequences along their anti-diagonals.
 *
 * @let BLOCKS = floor(2000 * S)
 * @global BLOCKS * 16
 * @group 16
 * @in int scores[BLOCKS * 256] = rand(-4, 6)
 * @out int best[BLOCKS * 256]
 * @scalar int penalty = 2
 */

#define SIDE 16

__kernel void
needleman_wunsch(__global const int *scores, __global int *best, int penalty)
{
   __local int table[SIDE + 1][SIDE + 1], match[SIDE][SIDE];
   int tx = get_local_id(0), first = get_group_id(0) * SIDE * SIDE;

   for (int ty = 0; ty < SIDE; ty++)
      match[ty][tx] = scores[first + ty * SIDE + tx];
   table[0][tx + 1] = table[tx + 1][0] = -penalty * (tx + 1);
   if (tx == 0)
      table[0][0] = 0;

   for (int m = 0; m < 2 * SIDE - 1; m++) {
      barrier(CLK_LOCAL_MEM_FENCE);
      int x = tx + 1, y = m - tx + 1;
      if (y >= 1 && y <= SIDE) {
         table[y][x] = max(table[y - 1][x - 1] + match[y - 1][x - 1],
                           max(table[y][x - 1], table[y - 1][x]) - penalty);
      }
   }
   barrier(CLK_LOCAL_MEM_FENCE);

   for (int ty = 0; ty < SIDE; ty++)
      best[first + ty * SIDE + tx] = table[ty + 1][tx + 1];
}
