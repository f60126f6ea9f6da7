/* Sums the phases of all samples in k-space for each voxel.
 *
 * @let N = up(16384 * S, 256)
 * @global N
 * @group 256
 * @in float x[N] = rand(-1, 1)
 * @in float y[N] = rand(-1, 1)
 * @in float z[N] = rand(-1, 1)
 * @in float samples[512, 4] = rand(-2, 2)
 * @out float2 q[N]
 * @scalar int count = 512
 * @tolerance 1e-3, 2e-3
 */
struct sample {
   float kx, ky, kz, magnitude;
};

kernel void mri_phases(global const float *x, global const float *y, global const float *z,
                       global const struct sample *samples, global float2 *q, int count)
{
   const int i = get_global_id(0);
   float2 sum = 0;

   for (int k = 0; k < count; k++) {
      const float phase = 2 * M_PI_F * (samples[k].kx * x[i] + samples[k].ky * y[i] + samples[k].kz * z[i]);
      sum.x += samples[k].magnitude * cos(phase);
      sum.y += samples[k].magnitude * sin(phase);
   }
   q[i] = sum;
}
