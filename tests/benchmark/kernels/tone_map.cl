/* A colour matrix and a gamma curve on float4 pixels, with relaxed maths.
 *
 * @let W = floor(1000 * sqrt(S))
 * @global up(W, 16), up(W, 16)
 * @in float4 src[W, W] = rand(0.001, 4)
 * @out float4 dst[W, W]
 * @in float matrix[9] = rand(0.05, 0.6)
 * @scalar int width = W
 * @options -cl-fast-relaxed-math
 * @tolerance 2e-3, 1e-4
 */

__kernel void
tone_map(__global const float4 *src, __global float4 *dst, __constant float *matrix, int width)
{
   const int x = get_global_id(0), y = get_global_id(1);
   if (x >= width || y >= width)
      return;

   float4 p = src[mad24(y, width, x)];
   float3 rgb = (float3)(dot(vload3(0, matrix), p.xyz), dot(vload3(1, matrix), p.xyz),
                         dot(vload3(2, matrix), p.xyz));
   rgb = rgb / (1.0f + rgb);
   rgb = select(1.055f * pow(rgb, 1.0f / 2.4f) - 0.055f, 12.92f * rgb, rgb < 0.0031308f);
   dst[mad24(y, width, x)] = (float4)(clamp(rgb, 0.0f, 1.0f), p.w);
}
