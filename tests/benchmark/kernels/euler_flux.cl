/* Fluxes through the four faces of each cell of an unstructured mesh.
 *
 * @let N = up(200000 * S, 192)
 * @global N
 * @group 192
 * @in int neighbours[N, 4] = if(rand(0, 1) < 0.05, -1, (i + rand(1, 300)) % N)
 * @in float normals[N, 12] = rand(-1, 1)
 * @in float state[N, 5] = if(i < 4 * N, rand(1, 1.2), rand(4, 5))
 * @out float fluxes[N, 5]
 * @scalar int n = N
 * @tolerance 1e-4, 1e-4
 */
typedef struct {
   float density, energy, pressure, speed;
   float3 momentum, velocity;
} cell;

cell read_cell(global const float *state, int i, int n)
{
   cell c;
   c.density = state[i];
   c.momentum = (float3)(state[i + n], state[i + 2 * n], state[i + 3 * n]);
   c.energy = state[i + 4 * n];
   c.velocity = c.momentum / c.density;
   c.pressure = 0.4f * (c.energy - 0.5f * c.density * dot(c.velocity, c.velocity));
   c.speed = sqrt(dot(c.velocity, c.velocity)) + sqrt(1.4f * c.pressure / c.density);
   return c;
}

kernel void euler_flux(global const int *neighbours, global const float *normals,
                       global const float *state, global float *fluxes, int n)
{
   const int i = get_global_id(0);
   const cell a = read_cell(state, i, n);
   float density = 0, energy = 0;
   float3 momentum = 0;

   for (int face = 0; face < 4; face++) {
      const int j = neighbours[i + face * n];
      const float3 normal = (float3)(normals[i + face * n], normals[i + (face + 4) * n],
                                     normals[i + (face + 8) * n]);
      if (j < 0) {
         momentum += normal * a.pressure;
         continue;
      }
      const cell b = read_cell(state, j, n);
      const float viscosity = -0.1f * sqrt(dot(normal, normal)) * (a.speed + b.speed);
      const float ua = dot(normal, a.velocity), ub = dot(normal, b.velocity);
      density += viscosity * (a.density - b.density) + 0.5f * (ua * a.density + ub * b.density);
      energy += viscosity * (a.energy - b.energy) +
                0.5f * (ua * (a.energy + a.pressure) + ub * (b.energy + b.pressure));
      momentum += viscosity * (a.momentum - b.momentum) +
                  0.5f * (ua * a.momentum + ub * b.momentum + normal * (a.pressure + b.pressure));
   }
   fluxes[i] = density;
   fluxes[i + n] = momentum.x;
   fluxes[i + 2 * n] = momentum.y;
   fluxes[i + 3 * n] = momentum.z;
   fluxes[i + 4 * n] = energy;
}
