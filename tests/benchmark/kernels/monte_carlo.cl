/* Random walks from a 64-bit generator and the Box-Muller transform.
 *
 * @let N = up(16384 * S, 64)
 * @global N
 * @out float ends[N]
 * @scalar int steps = 50
 * @tolerance 1e-3, 1e-3
 */

float
next_uniform(ulong *state)
{
   *state = *state * 6364136223846793005UL + 1442695040888963407UL;
   uint folded = ((*state >> 18) ^ *state) >> 27;
   return ((rotate(folded, (uint)(*state >> 59)) >> 8) + 0.5f) / 16777216.0f;
}

__kernel void
monte_carlo(__global float *ends, int steps)
{
   ulong state = get_global_id(0) * 0x9e3779b97f4a7c15UL;
   float x = 0;

   for (int i = 0; i < steps; i++) {
      float radius = sqrt(-2.0f * log(next_uniform(&state)));
      x += radius * cos(2.0f * M_PI_F * next_uniform(&state));
   }
   ends[get_global_id(0)] = x;
}
