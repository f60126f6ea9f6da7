/* A horizontal blur from one image to another.
 *
 * @let W = up(1000 * sqrt(S), 8)
 * @global W, W
 * @in image float4 src[W, W] = rand(0, 1)
 * @out image float4 dst[W, W]
 * @scalar int radius = 3
 * @tolerance 1e-5, 1e-6
 */

const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void
image_blur(read_only image2d_t src, write_only image2d_t dst, int radius)
{
   const int x = get_global_id(0), y = get_global_id(1);
   float4 sum = 0.0f;

   for (int i = -radius; i <= radius; i++)
      sum += read_imagef(src, nearest, (int2)(x + i, y)) * (float)(radius + 1 - abs(i));
   write_imagef(dst, (int2)(x, y), sum / (float)((radius + 1) * (radius + 1)));
}
