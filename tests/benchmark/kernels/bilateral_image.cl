/* An edge-preserving blur of an 8-bit image.
 *
 * @let W = up(400 * sqrt(S), 16)
 * @global W, W
 * @group 16, 4
 * @in image unorm8 src[W, W] = rand(0, 1)
 * @out image unorm8 dst[W, W]
 * @sampler nearest clamp
 * @tolerance 0, 0.005
 */

__kernel void
bilateral_image(read_only image2d_t src, write_only image2d_t dst, sampler_t sampler)
{
   int2 at = (int2)(get_global_id(0), get_global_id(1));
   float4 centre = read_imagef(src, sampler, at), sum = 0;
   float total = 0;

   for (int dy = -2; dy <= 2; dy++) {
      for (int dx = -2; dx <= 2; dx++) {
         float4 p = read_imagef(src, sampler, at + (int2)(dx, dy));
         float weight = native_exp(-0.2f * (dx * dx + dy * dy) - 4 * fast_distance(p.xyz, centre.xyz));
         sum += weight * p;
         total += weight;
      }
   }
   write_imagef(dst, at, sum / total);
}
