/* Factorises a batch of small matrices in place, one for each work-item.
 *
 * @let N = floor(8000 * S)
 * @global N
 * @inout double matrices[N, 144] = if(i % 144 % 13 == 0, 20, rand(0, 1))
 * @scalar int n = 12
 * @tolerance 1e-10, 1e-10
 */
kernel void small_cholesky(global double *matrices, int n)
{
   global double *a = matrices + get_global_id(0) * n * n;

   for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
         double sum = a[i * n + j];
         for (int k = 0; k < j; k++)
            sum -= a[i * n + k] * a[j * n + k];
         a[i * n + j] = i == j ? sqrt(sum) : sum / a[j * n + j];
      }
   }
}
