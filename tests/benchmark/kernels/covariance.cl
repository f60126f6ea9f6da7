/* Each work-item fills a row of a triangle and its mirror image.
 *
 * @let M = 300
 * @let N = floor(400 * S)
 * @global up(M, 32)
 * @group 32
 * @in float data[N, M] = rand(-1, 1)
 * @out float result[M, M]
 * @scalar int m = M
 * @scalar int n = N
 * @tolerance 1e-4, 1e-4
 */
kernel void covariance(global float *data, global float *result, int m, int n)
{
   int first = get_global_id(0);
   if (first >= m)
      return;

   for (int second = first; second < m; second++) {
      result[first * m + second] = 0;
      for (int i = 0; i < n; i++)
         result[first * m + second] += data[i * m + first] * data[i * m + second];
      result[second * m + first] = result[first * m + second];
   }
}
