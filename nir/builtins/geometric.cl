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

/* Small components of a large vector must not be scaled down before they are divided. */
static VECTOR(4)
F(normalize_extreme)(VECTOR(4) p, int size, real factor)
{
   real sum = F(sum_of_squares)(p * factor, size);
   VECTOR(4) result = factor > 1 ? p * factor * rsqrt(sum) : p * rsqrt(sum) * factor;

   VECTOR(4) axes = copysign(fabs(p) == REAL_INFINITY ? (VECTOR(4))1 : (VECTOR(4))0, p);
   result = sum == REAL_INFINITY ? axes * rsqrt(F(sum_of_squares)(axes, size)) : result;
   return sum == 0 ? p : result;
}

VECTOR(4)
F(normalize)(VECTOR(4) p, int size)
{
   real sum = F(sum_of_squares)(p, size);
   VECTOR(4) result = p * rsqrt(sum);
   if (F(needs_rescaling)(sum)) {
      keep_branch();
      result = F(normalize_extreme)(p, size, F(rescaling)(sum));
   }
   return result;
}

real
F(hypot)(real x, real y)
{
   bool infinite = (fabs(x) == REAL_INFINITY) | (fabs(y) == REAL_INFINITY);
   real length = F(length)((VECTOR(4))(x, y, 0, 0), 2);
   return infinite ? REAL_INFINITY : length;
}
