/* Adds a broadcast row to a tensor whose strides and offsets come as 64-bit byte counts.
 *
 * @let ROWS = floor(1024 * S)
 * @global ROWS * 64
 * @group 64
 * @in float a[ROWS, 2000] = rand(-1, 1)
 * @in float b[512] = rand(-1, 1)
 * @out float c[ROWS, 2000]
 * @scalar ulong offset = 0
 * @scalar ulong step = 4
 * @scalar ulong pitch = 8000
 * @scalar int length = 2000
 * @scalar int period = 500
 */
kernel void offset_rows(global char *a, global char *b, global char *c, ulong offset, ulong step,
                        ulong pitch, int length, int period)
{
   a += offset + get_group_id(0) * pitch;
   b += offset;
   c += offset + get_group_id(0) * pitch;

   for (int i = get_local_id(0); i < length; i += get_local_size(0)) {
      *(global float *)(c + i * step) =
         *(global float *)(a + i * step) + *(global float *)(b + i % period * step);
   }
}
