/* A dot product for each row, summed within sub-groups of any size and then across them.
 *
 * @let ROWS = floor(4096 * S)
 * @global ROWS * 64
 * @group 64
 * @in int a[ROWS, 512] = rand(-100, 100)
 * @in int x[512] = rand(-100, 100)
 * @inout int y[ROWS] = 0
 * @options -cl-std=CL3.0
 */
kernel void sub_group_sums(global const int *a, global const int *x, global int *y)
{
   int sum = 0;
   for (int i = get_local_id(0); i < 512; i += 64)
      sum += a[get_group_id(0) * 512 + i] * x[i];

   for (uint distance = get_sub_group_size() / 2; distance > 1; distance /= 2)
      sum += sub_group_shuffle_xor(sum, distance);
   sum = sub_group_reduce_add(get_sub_group_local_id() < 2 ? sum : 0);
   if (get_sub_group_local_id() == 0)
      atomic_add(&y[get_group_id(0)], sum);
}
