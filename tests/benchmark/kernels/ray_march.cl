/* Marches rays through a distance field, and shades where they hit.
 *
 * @let W = 400
 * @let H = up(240 * S, 8)
 * @global W, H
 * @group 8, 8
 * @out float4 picture[W, H]
 * @tolerance 1e-2, 1e-2
 * @outliers 0.02
 */
float scene(float3 p)
{
   const float3 q = p - 4 * floor(p / 4) - 2, box = fabs(q) - 0.6f;
   const float cube = length(fmax(box, 0)) - 0.1f;
   return fmin(fmax(cube, 0.8f - length(q)), p.y + 3);
}

kernel void ray_march(global float4 *picture)
{
   const int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
   const float3 ray = normalize((float3)(2.0f * x / width - 1, 2.0f * y / width - 0.6f, 1.2f));
   float4 colour = (float4)(0.3f, 0.5f, 0.9f, 1);

   float t = 0;
   for (int step = 0; step < 80 && t < 30; step++) {
      const float3 p = t * ray;
      const float d = scene(p);
      if (d < 0.002f) {
         const float2 e = (float2)(0.02f, 0);
         const float3 normal = normalize((float3)(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - d);
         colour.xyz = exp(-0.05f * t) * fmax(dot(normal, (float3)(0.5f, 0.7f, -0.5f)), 0.1f);
         break;
      }
      t += d;
   }
   picture[y * width + x] = colour;
}
