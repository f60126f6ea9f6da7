/* A language model's matrix of 4-bit weights in blocks, times a vector. A group takes a row.
 *
 * @let ROWS = floor(2048 * S)
 * @global ROWS * 32
 * @group 32
 * @in ushort weights[ROWS, 128 * 9] = if(i % 9 == 0, rand(8192, 12288), rand(0, 65536))
 * @in float x[4096] = rand(-1, 1)
 * @out float y[ROWS]
 * @scalar int columns = 4096
 * @tolerance 1e-3, 1e-3
 */
struct block {
   ushort scale;
   uchar nibbles[16];
};

kernel void quantized_matvec(global const struct block *weights, global const float *x,
                             global float *y, int columns)
{
   local float partial[32];
   const int row = get_group_id(0), lid = get_local_id(0);

   float sum = 0;
   for (int column = 2 * lid; column < columns; column += 64) {
      global const struct block *block = &weights[(row * columns + column) / 32];
      const int within = column % 32 / 2, start = column - column % 32;
      const float scale = vload_half(0, (global const half *)&block->scale);
      const uchar pair = block->nibbles[within];
      sum += ((pair & 15) - 8) * scale * x[start + within];
      sum += ((pair >> 4) - 8) * scale * x[start + within + 16];
   }

   partial[lid] = sum;
   barrier(CLK_LOCAL_MEM_FENCE);
   for (int step = 16; step > 0; step >>= 1) {
      if (lid < step)
         partial[lid] += partial[lid + step];
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   if (lid == 0)
      y[row] = partial[0];
}
