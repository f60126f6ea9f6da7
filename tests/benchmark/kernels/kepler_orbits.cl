/* Solves Kepler's equation by Newton's method until it converges, for records of doubles.
 *
 * @let N = floor(100000 * S)
 * @global N
 * @in double orbits[N, 3] = rand(0.01, 0.8)
 * @out double2 positions[N]
 * @tolerance 1e-9, 1e-9
 */
typedef struct {
   double axis, eccentricity, phase;
} orbit;

kernel void kepler_orbits(global const orbit *orbits, global double2 *positions)
{
   const orbit o = orbits[get_global_id(0)];
   double anomaly = 7 * o.phase, change;

   do {
      change = (anomaly - o.eccentricity * sin(anomaly) - 7 * o.phase) / (1 - o.eccentricity * cos(anomaly));
      anomaly -= change;
   } while (fabs(change) > 1e-12);
   positions[get_global_id(0)] = o.axis * (double2)(cos(anomaly) - o.eccentricity,
                                                    sqrt(1 - o.eccentricity * o.eccentricity) * sin(anomaly));
}
