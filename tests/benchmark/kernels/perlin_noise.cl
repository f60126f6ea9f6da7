/* Octaves of gradient noise, hashed through a table.
 *
 * @let W = 640
 * @let H = floor(480 * S)
 * @global W, H
 * @in int permutation[256] = rand(0, 256)
 * @in float2 gradients[16] = rand(-1, 1)
 * @out float height[W, H]
 * @scalar int octaves = 6
 * @tolerance 1e-3, 1e-3
 */
float corner(constant int *permutation, constant float2 *gradients, int2 cell, float2 offset)
{
   const int hash = permutation[(cell.x + permutation[cell.y & 255]) & 255];
   return dot(gradients[hash & 15], offset);
}

kernel void perlin_noise(constant int *permutation, constant float2 *gradients,
                         global float *height, int octaves)
{
   float2 p = (float2)(get_global_id(0), get_global_id(1)) / 64;
   float sum = 0, amplitude = 1;

   for (int octave = 0; octave < octaves; octave++, p *= 2, amplitude /= 2) {
      const int2 cell = convert_int2(floor(p));
      const float2 f = p - floor(p), w = f * f * f * (f * (f * 6 - 15) + 10);
      const float a = corner(permutation, gradients, cell, f);
      const float b = corner(permutation, gradients, cell + (int2)(1, 0), f - (float2)(1, 0));
      const float c = corner(permutation, gradients, cell + (int2)(0, 1), f - (float2)(0, 1));
      const float d = corner(permutation, gradients, cell + 1, f - 1);
      sum += amplitude * mix(mix(a, b, w.x), mix(c, d, w.x), w.y);
   }
   height[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
