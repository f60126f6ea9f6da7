/* A recursive filter down each column of float4 pixels, and up again.
 *
 * @let W = 1200
 * @let H = floor(800 * S)
 * @global W
 * @in float4 picture[W, H] = rand(0, 1)
 * @out float4 blurred[W, H]
 * @scalar int width = W
 * @scalar int height = H
 * @scalar float a = 0.3
 * @tolerance 1e-5, 1e-5
 */
kernel void recursive_blur(global const float4 *picture, global float4 *blurred, int width,
                           int height, float a)
{
   const int x = get_global_id(0);

   float4 state = picture[x];
   for (int y = 0; y < height; y++) {
      state += a * (picture[y * width + x] - state);
      blurred[y * width + x] = state;
   }
   for (int y = height - 1; y >= 0; y--) {
      state += a * (blurred[y * width + x] - state);
      blurred[y * width + x] = state;
   }
}
