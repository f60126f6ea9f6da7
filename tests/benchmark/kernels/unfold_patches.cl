/* Copies the patches of a picture into the columns of a matrix, from a flat index.
 *
 * @let N = floor(64 * S) * 56 * 56
 * @global up(N, 256)
 * @group 256
 * @in float picture[N] = rand(-1, 1)
 * @out float columns[N, 9]
 * @scalar int n = N
 * @scalar int side = 56
 * @scalar int size = 3
 */
kernel void unfold_patches(global const float *picture, global float *columns, int n, int side,
                           int size)
{
   for (int index = get_global_id(0); index < n; index += get_global_size(0)) {
      const int x = index % side, y = index / side % side, channel = index / side / side;
      global float *out = columns + (channel * size * size * side + y) * side + x;

      for (int j = y - 1; j < y - 1 + size; j++) {
         for (int i = x - 1; i < x - 1 + size; i++, out += side * side)
            *out = j >= 0 && i >= 0 && j < side && i < side ? picture[(channel * side + j) * side + i] : 0;
      }
   }
}
