/* Samples an image three times with linear filtering, once for each colour.
 *
 * @let W = 800
 * @let H = up(600 * S, 8)
 * @global W, H
 * @group 16, 8
 * @in image unorm8 source[W, H] = rand(0, 1)
 * @sampler linear clamp_to_edge normalized
 * @out image float4 target[W, H]
 * @tolerance 2e-2, 2e-2
 */
kernel void lens_distortion(read_only image2d_t source, sampler_t sampler, write_only image2d_t target)
{
   const int2 at = (int2)(get_global_id(0), get_global_id(1));
   const float2 p = (convert_float2(at) + 0.5f) / convert_float2(get_image_dim(target)) - 0.5f;
   const float bend = dot(p, p);

   write_imagef(target, at,
                (float4)(read_imagef(source, sampler, p * (1 + 0.10f * bend) + 0.5f).x,
                         read_imagef(source, sampler, p * (1 + 0.12f * bend) + 0.5f).y,
                         read_imagef(source, sampler, p * (1 + 0.14f * bend) + 0.5f).z, 1));
}
