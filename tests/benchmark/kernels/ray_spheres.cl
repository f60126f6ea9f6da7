/* Traces rays through 32 spheres, with up to three bounces.
 *
 * @let W = up(400 * sqrt(S), 8)
 * @global W, W
 * @group 8, 8
 * @in float4 spheres[32] = if(i % 4 == 3, rand(0.3, 0.9), if(i % 4 == 2, rand(4, 9), rand(-4, 4)))
 * @out float4 colours[W, W]
 * @scalar int count = 32
 * @tolerance 1e-2, 1e-2
 * @outliers 0.01
 */

typedef struct {
   float3 origin, direction;
} ray;

static bool
hit_sphere(const ray *r, float4 sphere, float *distance)
{
   float3 offset = r->origin - sphere.xyz;
   float b = dot(offset, r->direction);
   float discriminant = b * b - dot(offset, offset) + sphere.w * sphere.w;
   if (discriminant < 0.0f)
      return false;

   float t = -b - sqrt(discriminant);
   if (t < 0.01f || t > *distance)
      return false;
   *distance = t;
   return true;
}

__kernel void
ray_spheres(__global const float4 *spheres, __global float4 *colours, int count)
{
   int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
   ray r = {(float3)(0), normalize((float3)(2.0f * x / width - 1, 2.0f * y / width - 1, 1.5f))};
   float3 colour = 0;
   float weight = 1;

   for (int bounce = 0; bounce < 3; bounce++) {
      float distance = 1e9f;
      int nearest = -1;
      for (int i = 0; i < count; i++) {
         if (hit_sphere(&r, spheres[i], &distance))
            nearest = i;
      }
      if (nearest < 0) {
         colour += weight * mix((float3)(1), (float3)(0.4f, 0.6f, 1), 0.5f + 0.5f * r.direction.y);
         break;
      }

      r.origin += distance * r.direction;
      float3 normal = normalize(r.origin - spheres[nearest].xyz);
      colour += weight * 0.4f * max(0.0f, dot(normal, (float3)(0.6f, 0.8f, 0)));
      r.direction -= 2 * dot(r.direction, normal) * normal;
      weight *= 0.5f;
   }
   colours[y * width + x] = (float4)(colour, 1);
}
