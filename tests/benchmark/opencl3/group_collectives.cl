/* A scan, a reduction and a broadcast over each work-group.
 *
 * @let N = up(2000000 * S, 256)
 * @global N
 * @group 256
 * @in int x[N] = rand(-100, 100)
 * @out int y[N]
 * @options -cl-std=CL3.0
 */
kernel void group_collectives(global const int *x, global int *y)
{
   const int value = x[get_global_id(0)];
   y[get_global_id(0)] = work_group_scan_inclusive_add(value) * work_group_reduce_max(value) +
                         work_group_broadcast(value, 7);
}
