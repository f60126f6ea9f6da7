/* Normal deviates in double precision, from a 64-bit generator.
 *
 * @let N = floor(20000 * S)
 * @global N
 * @out double2 deviates[N, 16]
 * @tolerance 1e-11, 1e-11
 */
double uniform(ulong *state)
{
   ulong z = *state += 0x9e3779b97f4a7c15UL;
   z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
   z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
   return (((z ^ z >> 31) >> 11) + 1) * 0x1p-53;
}

kernel void gaussian_pairs(global double2 *deviates)
{
   ulong state = get_global_id(0) << 20;

   for (int i = 0; i < 16; i++) {
      const double radius = sqrt(-2 * log(uniform(&state))), angle = 2 * M_PI * uniform(&state);
      deviates[get_global_id(0) * 16 + i] = radius * (double2)(cos(angle), sin(angle));
   }
}
