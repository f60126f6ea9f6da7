/* Forces between atoms and the neighbours on their lists.
 *
 * @let N = up(16384 * S, 128)
 * @global N
 * @group 128
 * @in float4 positions[N] = rand(0, 6)
 * @in int neighbours[N * 64] = floor(i % N + rand(1, 500)) % N
 * @out float4 forces[N]
 * @scalar int count = 64
 * @scalar int n = N
 * @tolerance 1e-3, 1e-3
 * @outliers 0.001
 */

__kernel void
lennard_jones(__global const float4 *positions, __global const int *neighbours,
              __global float4 *forces, int count, int n)
{
   uint id = get_global_id(0);
   float4 own = positions[id], force = 0;

   for (int j = 0; j < count; j++) {
      float4 d = own - positions[neighbours[j * n + id]];
      float r2 = d.x * d.x + d.y * d.y + d.z * d.z + 0.5f;
      if (r2 < 16.0f) {
         float inverse = 1.0f / r2, sixth = inverse * inverse * inverse;
         force.xyz += d.xyz * (inverse * sixth * (1.5f * sixth - 2.0f));
      }
   }
   forces[id] = force;
}
