/* A level 1 routine as BLAS declares it, with increments that turn out to be 1.
 *
 * @let N = floor(2000000 * S)
 * @global 16384
 * @group 64
 * @in float x[N] = rand(-1, 1)
 * @inout float y[N] = rand(-1, 1)
 * @scalar int n = N
 * @scalar int x_step = 1
 * @scalar int y_step = 1
 * @tolerance 1e-6, 1e-6
 */
kernel void strided_axpy(global const float *x, global float *y, int n, int x_step, int y_step)
{
   for (int i = get_global_id(0); i < n; i += get_global_size(0))
      y[i * y_step] += 0.5f * x[i * x_step];
}
