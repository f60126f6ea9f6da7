/* Grades colours through a 3D table, with trilinear interpolation.
 *
 * @let N = floor(500000 * S)
 * @global N
 * @in float4 pixels[N] = rand(0, 0.999)
 * @in float table[17 * 17 * 17, 3] = rand(0, 1)
 * @out float4 graded[N]
 * @scalar int size = 17
 * @tolerance 1e-4, 1e-4
 */
kernel void colour_cube(global const float4 *pixels, global const float *table, global float4 *graded,
                        int size)
{
   const float4 pixel = pixels[get_global_id(0)];
   const float3 at = pixel.xyz * (size - 1), f = at - floor(at);
   const int3 c = convert_int3(at);

   float3 planes[2];
   for (int z = 0; z < 2; z++) {
      const int i = ((c.z + z) * size + c.y) * size + c.x;
      planes[z] = mix(mix(vload3(i, table), vload3(i + 1, table), f.x),
                      mix(vload3(i + size, table), vload3(i + size + 1, table), f.x), f.y);
   }
   graded[get_global_id(0)] = (float4)(mix(planes[0], planes[1], f.z), pixel.w);
}
