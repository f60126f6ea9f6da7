/* A group of an odd size finds the largest value of a row, and its place.
 *
 * @let ROWS = floor(1000 * S)
 * @global ROWS * 100
 * @group 100
 * @in float x[ROWS, 3001] = rand(-1, 1)
 * @out int places[ROWS]
 * @local float values[100]
 * @local int indices[100]
 * @scalar int length = 3001
 */
kernel void argmax_rows(global const float *x, global int *places, local float *values,
                        local int *indices, int length)
{
   const int lid = get_local_id(0);
   x += get_group_id(0) * length;

   values[lid] = -INFINITY;
   for (int i = lid; i < length; i += get_local_size(0)) {
      if (x[i] > values[lid]) {
         values[lid] = x[i];
         indices[lid] = i;
      }
   }
   for (int left = get_local_size(0); left > 1; left = (left + 1) / 2) {
      const int other = lid + (left + 1) / 2;
      barrier(CLK_LOCAL_MEM_FENCE);
      if (other < left && values[other] > values[lid]) {
         values[lid] = values[other];
         indices[lid] = indices[other];
      }
   }
   if (lid == 0)
      places[get_group_id(0)] = indices[0];
}
