/* Moves particles that are structures, and bounces them off walls.
 *
 * @let N = floor(700000 * S)
 * @global N
 * @inout float particles[N * 7] = rand(-1, 1)
 * @scalar float dt = 0.125
 * @tolerance 1e-6, 1e-6
 */

typedef struct {
   float position[3];
   float velocity[3];
   float age;
} particle;

__kernel void
particles_step(__global particle *particles, float dt)
{
   particle p = particles[get_global_id(0)];

   p.velocity[1] -= 2.0f * dt;
   for (int axis = 0; axis < 3; axis++) {
      p.position[axis] += p.velocity[axis] * dt;
      if (fabs(p.position[axis]) > 1.0f) {
         p.position[axis] = copysign(1.0f, p.position[axis]);
         p.velocity[axis] *= -0.9f;
      }
   }
   p.age += dt;
   particles[get_global_id(0)] = p;
}
