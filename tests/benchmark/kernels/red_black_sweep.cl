/* Relaxes the cells of one colour in place, in double precision.
 *
 * @let N = 1402
 * @let H = floor(1000 * S)
 * @global (N - 2) / 2, H - 2
 * @inout double u[N, H] = rand(0, 1)
 * @in double f[N, H] = rand(0, 1)
 * @scalar int n = N
 * @scalar int colour = 1
 * @tolerance 1e-13, 1e-13
 */
kernel void red_black_sweep(global double *u, global const double *f, int n, int colour)
{
   const int y = get_global_id(1) + 1, i = y * n + 2 * get_global_id(0) + 1 + ((y + colour) & 1);
   u[i] += 1.7 * (0.25 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] - f[i]) - u[i]);
}
