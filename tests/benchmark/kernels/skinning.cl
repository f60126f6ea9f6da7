/* Moves each vertex by a blend of four bones' matrices.
 *
 * @let N = floor(500001 * S)
 * @global up(N, 64)
 * @group 64
 * @in float positions[N, 3] = rand(-1, 1)
 * @in uchar4 bones[N] = rand(0, 60)
 * @in float4 weights[N] = rand(0, 0.5)
 * @in float4 matrices[60, 3] = rand(-1, 1)
 * @out float moved[N, 3]
 * @scalar int count = N
 * @tolerance 1e-5, 1e-5
 */
kernel void skinning(global const float *positions, global const uchar4 *bones,
                     global const float4 *weights, global const float4 *matrices,
                     global float *moved, int count)
{
   const int v = get_global_id(0);
   if (v >= count)
      return;

   const int4 b = convert_int4(bones[v]) * 3;
   const float4 w = weights[v], p = (float4)(vload3(v, positions), 1);
   float4 rows[3];
   for (int r = 0; r < 3; r++) {
      rows[r] = w.x * matrices[b.x + r] + w.y * matrices[b.y + r] + w.z * matrices[b.z + r] +
                w.w * matrices[b.w + r];
   }
   vstore3((float3)(dot(rows[0], p), dot(rows[1], p), dot(rows[2], p)), v, moved);
}
