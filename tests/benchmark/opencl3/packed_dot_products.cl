/* A layer with 8-bit weights, and bit fields of its results.
 *
 * @let N = up(65536 * S, 64)
 * @global N
 * @in uint weights[64, N] = rand(0, 4294967296)
 * @in uint x[64] = rand(0, 4294967296)
 * @out uint y[N]
 * @options -cl-std=CL3.0
 */
kernel void packed_dot_products(global const uint *weights, global const uint *x, global uint *y)
{
   int sum = 0;
   for (int i = 0; i < 64; i++)
      sum += dot_4x8packed_ss_int(weights[i * get_global_size(0) + get_global_id(0)], x[i]);
   y[get_global_id(0)] = bitfield_insert(bit_reverse(sum), sum, 3, 9);
}
