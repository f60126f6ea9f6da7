/* Solves one system of 64 equations in each work-item, forwards and then backwards.
 *
 * @let N = floor(8000 * S)
 * @global N
 * @in float diagonal[N, 64] = rand(3, 4)
 * @inout float rhs[N, 64] = rand(-1, 1)
 * @scalar int n = 64
 * @tolerance 1e-4, 1e-5
 */

__kernel void
tridiagonal(__global const float *diagonal, __global float *rhs, int n)
{
   float scaled[64];
   diagonal += get_global_id(0) * n;
   rhs += get_global_id(0) * n;

   scaled[0] = -1 / diagonal[0];
   rhs[0] /= diagonal[0];
   for (int i = 1; i < n; i++) {
      float pivot = 1 / (diagonal[i] + scaled[i - 1]);
      scaled[i] = -pivot;
      rhs[i] = (rhs[i] + rhs[i - 1]) * pivot;
   }
   for (int i = n - 2; i >= 0; i--)
      rhs[i] -= scaled[i] * rhs[i + 1];
}
