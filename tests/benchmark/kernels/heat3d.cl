/* A seven-point stencil in double precision, from a flat index.
 *
 * @let D = floor(130 * S^(1 / 3))
 * @global D * D * D
 * @in double src[D, D, D] = rand(0, 1)
 * @out double dst[D, D, D]
 * @scalar int d = D
 * @tolerance 1e-12, 0
 */

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define AT(x, y, z) src[((z) * d + (y)) * d + (x)]

__kernel void
heat3d(__global const double *src, __global double *dst, int d)
{
   int id = get_global_id(0);
   int x = id % d, y = id / d % d, z = id / (d * d);

   if (x == 0 || y == 0 || z == 0 || x == d - 1 || y == d - 1 || z == d - 1) {
      dst[id] = src[id];
      return;
   }
   dst[id] = 0.4 * AT(x, y, z) + 0.1 * (AT(x - 1, y, z) + AT(x + 1, y, z) + AT(x, y - 1, z) +
                                        AT(x, y + 1, z) + AT(x, y, z - 1) + AT(x, y, z + 1));
}
