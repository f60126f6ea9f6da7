/* Updates some fields of records that are 44 bytes long.
 *
 * @let N = floor(400000 * S)
 * @global N
 * @inout float bodies[N, 11] = rand(-1, 1)
 * @scalar float dt = 0.1
 * @tolerance 1e-5, 1e-6
 */
typedef struct {
   float x, y, z, mass, vx, vy, vz, radius, age, charge, spin;
} body;

kernel void bouncing_bodies(global body *bodies, float dt)
{
   global body *b = &bodies[get_global_id(0)];

   b->vy -= 9.81f * dt;
   if (b->y < -0.9f)
      b->vy = fabs(b->vy) * 0.8f;
   b->x += b->vx * dt;
   b->y += b->vy * dt;
   b->z += b->vz * dt;
   b->age += dt;
}
