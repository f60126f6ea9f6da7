/* The trailing update of a blocked LU decomposition, in double precision.
 *
 * @let N = up(1024 * sqrt(S), 16)
 * @global N - 16, N - 16
 * @group 16, 16
 * @inout double m[N, N] = rand(-1, 1)
 * @local double top[256]
 * @local double left[256]
 * @scalar int n = N
 * @tolerance 1e-12, 1e-12
 */
kernel void lu_update(global double *m, local double *top, local double *left, int n)
{
   const int tx = get_local_id(0), ty = get_local_id(1);
   const int row = (get_group_id(1) + 1) * 16 + ty, column = (get_group_id(0) + 1) * 16 + tx;

   top[ty * 16 + tx] = m[ty * n + column];
   left[ty * 16 + tx] = m[row * n + tx];
   barrier(CLK_LOCAL_MEM_FENCE);

   double sum = 0;
   for (int i = 0; i < 16; i++)
      sum += left[ty * 16 + i] * top[i * 16 + tx];
   m[row * n + column] -= sum;
}
