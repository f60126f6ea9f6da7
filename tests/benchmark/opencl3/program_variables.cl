/* Reads a table and a pointer that are program-scope variables.
 *
 * @let N = up(2000000 * S, 128)
 * @global N
 * @in float x[N] = rand(-1, 1)
 * @out float y[N]
 * @options -cl-std=CL3.0
 * @tolerance 1e-5, 1e-5
 */
global float coefficients[8] = {1, 2, 3, 4, 5, 6, 7, 8};
global float *global first = &coefficients[2];

kernel void program_variables(global const float *x, global float *y)
{
   float sum = 0;
   for (int i = 0; i < 6; i++)
      sum = sum * x[get_global_id(0)] + first[i];
   y[get_global_id(0)] = sum;
}
