/* Resamples float4 pixels in a buffer along a field of displacements.
 *
 * @let W = 1000
 * @let H = floor(700 * S)
 * @global W, H
 * @in float4 source[W, H] = rand(0, 1)
 * @in float2 flow[W, H] = rand(-3, 3)
 * @out float4 target[W, H]
 * @tolerance 1e-4, 1e-4
 */
kernel void warp_bilinear(global const float4 *source, global const float2 *flow,
                          global float4 *target)
{
   const int w = get_global_size(0), h = get_global_size(1);
   const int i = get_global_id(1) * w + get_global_id(0);
   float2 p = (float2)(get_global_id(0), get_global_id(1)) + flow[i];
   p = clamp(p, (float2)0, (float2)(w - 2, h - 2));

   const int2 c = convert_int2(p);
   const float2 f = p - convert_float2(c);
   global const float4 *s = source + c.y * w + c.x;
   target[i] = mix(mix(s[0], s[1], f.x), mix(s[w], s[w + 1], f.x), f.y);
}
