/* Tomography: each pixel sums an interpolated sample from every projection.
 *
 * @let N = 256
 * @let ANGLES = floor(180 * S)
 * @global N, N
 * @group 8, 8
 * @in float sinogram[384, ANGLES] = rand(0, 1)
 * @in float2 directions[ANGLES] = rand(-0.9, 0.9)
 * @out float slice[N, N]
 * @scalar int angles = ANGLES
 * @scalar int bins = 384
 * @tolerance 1e-2, 1e-2
 */
kernel void backprojection(global const float *sinogram, constant float2 *directions,
                           global float *slice, int angles, int bins)
{
   const int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
   const float2 position = (float2)(x, y) - 0.5f * n;

   float sum = 0;
   for (int a = 0; a < angles; a++) {
      const float t = dot(position, directions[a]) + 0.5f * bins;
      const int bin = (int)floor(t);
      if (bin >= 0 && bin < bins - 1)
         sum += mix(sinogram[a * bins + bin], sinogram[a * bins + bin + 1], t - bin);
   }
   slice[y * n + x] = sum;
}
