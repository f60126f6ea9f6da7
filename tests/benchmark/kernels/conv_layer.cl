/* A 3x3 convolution layer with 16 input and 32 output channels, from a flat index.
 *
 * @let W = floor(56 * sqrt(S))
 * @global W * W * 32
 * @in float src[16, W, W] = rand(-1, 1)
 * @in float weights[32, 16, 9] = rand(-1, 1)
 * @out float dst[32, W, W]
 * @scalar int side = W
 * @scalar int channels = 16
 * @scalar int window = 3
 * @tolerance 1e-4, 1e-4
 */

__kernel void
conv_layer(__global const float *src, __global const float *weights, __global float *dst, int side,
           int channels, int window)
{
   const int index = get_global_id(0);
   const int x = index % side, y = index / side % side, filter = index / side / side;
   float sum = 0;

   for (int c = 0; c < channels; c++) {
      for (int i = 0; i < window; i++) {
         for (int j = 0; j < window; j++) {
            int sy = y + i - 1, sx = x + j - 1;
            if (sy >= 0 && sy < side && sx >= 0 && sx < side)
               sum += src[(c * side + sy) * side + sx] * weights[((filter * channels + c) * window + i) * window + j];
         }
      }
   }
   dst[index] = fmax(sum, 0.0f);
}
