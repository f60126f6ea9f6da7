/* Multiplies pairs of 4 by 4 matrices that are held as float16.
 *
 * @let N = floor(100000 * S)
 * @global N
 * @in float16 parents[1000] = rand(-1, 1)
 * @in int parent_of[N] = rand(0, 1000)
 * @in float16 own[N] = rand(-1, 1)
 * @out float16 world[N]
 * @tolerance 1e-5, 1e-5
 */
float4 row_times(float4 r, float16 m)
{
   return r.x * m.s0123 + r.y * m.s4567 + r.z * m.s89ab + r.w * m.scdef;
}

kernel void matrix_chain(global const float16 *parents, global const int *parent_of,
                         global const float16 *own, global float16 *world)
{
   const size_t i = get_global_id(0);
   const float16 a = own[i], b = parents[parent_of[i]];
   world[i] = (float16)(row_times(a.s0123, b), row_times(a.s4567, b), row_times(a.s89ab, b),
                        row_times(a.scdef, b));
}
