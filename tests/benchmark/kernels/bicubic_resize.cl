/* Enlarges an image, with 16 reads for each pixel.
 *
 * @let W = 1000
 * @let H = floor(600 * S)
 * @global W, H
 * @in image unorm8 source[640, 384] = rand(0, 1)
 * @out image float4 target[W, H]
 * @tolerance 1e-3, 1e-3
 */
float weight(float t)
{
   t = fabs(t);
   return t < 1 ? (1.5f * t - 2.5f) * t * t + 1 : ((-0.5f * t + 2.5f) * t - 4) * t + 2;
}

kernel void bicubic_resize(read_only image2d_t source, write_only image2d_t target)
{
   const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
   const int2 at = (int2)(get_global_id(0), get_global_id(1));
   const float2 scale = convert_float2(get_image_dim(source)) / convert_float2(get_image_dim(target));
   const float2 p = (convert_float2(at) + 0.5f) * scale - 0.5f, corner = floor(p);

   float4 sum = 0;
   for (int j = -1; j <= 2; j++) {
      for (int i = -1; i <= 2; i++) {
         sum += weight(corner.x + i - p.x) * weight(corner.y + j - p.y) *
                read_imagef(source, nearest, convert_int2(corner) + (int2)(i, j));
      }
   }
   write_imagef(target, at, sum);
}
