/* A strided 3 by 3 filter for each channel, with the channels innermost.
 *
 * @let H = floor(56 * S)
 * @global 96, 56, H
 * @in float x[96, 112, 2 * H] = rand(-1, 1)
 * @in float w[96, 9] = rand(-1, 1)
 * @out float y[96, 56, H]
 * @scalar int stride = 2
 * @scalar int size = 3
 * @tolerance 1e-5, 1e-5
 */
kernel void depthwise_conv(global const float *x, global const float *w, global float *y, int stride,
                           int size)
{
   const int c = get_global_id(0), ox = get_global_id(1), oy = get_global_id(2);
   const int channels = get_global_size(0), width = get_global_size(1), height = get_global_size(2);

   float sum = 0;
   for (int j = 0; j < size; j++) {
      for (int i = 0; i < size; i++) {
         const int ix = ox * stride + i - 1, iy = oy * stride + j - 1;
         if (ix >= 0 && iy >= 0 && ix < width * stride && iy < height * stride)
            sum += x[(iy * width * stride + ix) * channels + c] * w[(j * size + i) * channels + c];
      }
   }
   y[(oy * width + ox) * channels + c] = clamp(sum, 0.0f, 6.0f);
}
