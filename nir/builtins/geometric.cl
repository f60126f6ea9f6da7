/* SPDX-License-Identifier: MIT */

/* Lengths that neither overflow nor underflow on the way. A shorter vector is padded with zeros,
 * and size, a constant, keeps them out of the sums.
 */

static real
F(sum_of_squares)(VECTOR(4) p, int size)
{
   real sum = mad(p.y, p.y, p.x * p.x);
   sum = size > 2 ? mad(p.z, p.z, sum) : sum;
   return size > 3 ? mad(p.w, p.w, sum) : sum;
}

static bool
F(needs_rescaling)(real sum)
{
   return !((sum >= REAL_MIN / REAL_EPSILON) & (sum < REAL_INFINITY));
}

static real
F(rescaling)(real sum)
{
   return sum < 1 ? PICK(0x1p100f, 0x1p600) : PICK(0x1p-100f, 0x1p-600);
}

real
F(length)(VECTOR(4) p, int size)
{
   real sum = F(sum_of_squares)(p, size), factor = 1;
   if (F(needs_rescaling)(sum)) {
      keep_branch();
      factor = F(rescaling)(sum < 1 ? 1 : 0);
      sum = F(sum_of_squares)(p * F(rescaling)(sum), size);
   }
   return sqrt(sum) * factor;
}

VECTOR(4)
F(normalize)(VECTOR(4) p, int size)
{
   real sum = F(sum_of_squares)(p, size);
   if (F(needs_rescaling)(sum)) {
      keep_branch();
      p *= F(rescaling)(sum);
      if (F(sum_of_squares)(p, size) == REAL_INFINITY)
         p = copysign(fabs(p) == REAL_INFINITY ? (VECTOR(4))1 : (VECTOR(4))0, p);
      sum = F(sum_of_squares)(p, size);
      sum = sum == 0 ? 1 : sum;
   }
   return p * rsqrt(sum);
}

real
F(hypot)(real x, real y)
{
   bool infinite = (fabs(x) == REAL_INFINITY) | (fabs(y) == REAL_INFINITY);
   return infinite ? REAL_INFINITY : F(length)((VECTOR(4))(x, y, 0, 0), 2);
}
