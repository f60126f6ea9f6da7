/* SPDX-License-Identifier: MIT */

/* Sine, cosine and tangent. An angle is reduced to a whole number of steps and a remainder, with
 * one or two steps to a half turn.
 */

/* Below this, three parts of pi are enough. */
#define TRIG_LIMIT PICK(0x1p17f, 0x1p40)

static ureal
F(join_words)(ureal high, ureal low, int shift)
{
   return high << shift | low >> 1 >> (REAL_BITS - 1 - shift);
}

/* Payne and Hanek's reduction: of 1 / pi, only three words reach the fraction of x / pi. */
static real
F(trig_reduce_large)(real x, int steps_per_pi, bool half_step, ureal *steps)
{
   ureal mantissa = (as_ureal(x) & (as_ureal(REAL_MIN) - 1)) | as_ureal(REAL_MIN);
   int exponent = (int)(as_ureal(x) >> MANTISSA_BITS) - EXPONENT_BIAS - MANTISSA_BITS;
   uint first_bit = max(exponent + REAL_BITS - 1, 0);
   constant ureal *words = &F(inverse_pi)[first_bit / REAL_BITS];
   int shift = first_bit % REAL_BITS;
   ureal w0 = F(join_words)(words[0], words[1], shift);
   ureal w1 = F(join_words)(words[1], words[2], shift);
   ureal w2 = F(join_words)(words[2], words[3], shift);

   /* The angle in turns, as a fraction of two words. */
   ureal low = mantissa * w1 + mul_hi(mantissa, w2);
   ureal high = mantissa * w0 + mul_hi(mantissa, w1) + (low < mantissa * w1);
   ureal half_of_step = SIGN_BIT >> steps_per_pi;
   high += half_step ? half_of_step : 0;
   *steps = (high + half_of_step) >> (REAL_BITS - steps_per_pi);

   ireal fraction = F(join_words)(high, low, steps_per_pi);
   ireal fine = fraction & (((ireal)1 << REAL_BITS / 2) - 1);
   real word_unit = F(power_of_two)(-REAL_BITS);
   pair r = F(ordered_sum)(fraction - fine, fine);
   real rest = mad(mad((real)(low << steps_per_pi), word_unit, r.y), F(PI_HI), r.x * F(PI_LO));
   return mad(x, R(0), F(exact_mad)(r.x, F(PI_HI), rest) * (word_unit / steps_per_pi));
}

/* x = (steps - half_step / 2) * pi / steps_per_pi + result. Only the low bits of steps count. */
static real
F(trig_reduce_small)(real x, int steps_per_pi, bool half_step, ureal *steps)
{
   real per_step = R(M_1_PI) * steps_per_pi;
   real sum = half_step ? mad(x, per_step, R(0.5)) + ROUNDER : mad(x, per_step, ROUNDER);
   real n = half_step ? sum - ROUNDER - R(0.5) : sum - ROUNDER;
   *steps = as_ureal(sum);

   real r = F(exact_mad)(n, -F(PI_HI) / steps_per_pi, x);
   r = F(exact_mad)(n, -F(PI_LO) / steps_per_pi, r);
   return mad(n, -F(PI_LOWEST) / steps_per_pi, r);
}

static real
F(trig_reduce)(real x, int steps_per_pi, bool half_step, ureal *steps)
{
   real r = F(trig_reduce_small)(fabs(x), steps_per_pi, half_step, steps);
   if (fabs(x) > TRIG_LIMIT) {
      keep_branch();
      r = F(trig_reduce_large)(fabs(x), steps_per_pi, half_step, steps);
   }
   return r;
}

/* sin(r + half_turns * pi), for an r within a quarter turn. It never exceeds 1. */
static real
F(sin_half_turns)(real r, ureal half_turns)
{
   real z = r * r;
   real magnitude = F(at_most)(mad(F(sin_wide_polynomial)(z), z * fabs(r), fabs(r)), 1);
   return F(flip_sign)(magnitude, as_ureal(r) ^ half_turns << (REAL_BITS - 1));
}

real
F(sin)(real x)
{
   ureal n;
   real r = F(trig_reduce)(x, 1, false, &n);
   return F(flip_sign)(F(sin_half_turns)(r, n), as_ureal(x));
}

real
F(cos)(real x)
{
   ureal n;
   real r = F(trig_reduce)(x, 1, true, &n);
   return F(sin_half_turns)(r, n);
}

/* The sine and cosine of r + quadrant * pi / 2, for an r within an eighth of a turn. */
static pair
F(sincos_quadrant)(real r, ureal quadrant)
{
   real z = r * r;
   real sin = mad(F(sin_polynomial)(z), z * r, r);
   real cos = mad(F(cos_polynomial)(z), z, R(1));
   return (pair)(F(flip_sign)(quadrant & 1 ? cos : sin, quadrant << (REAL_BITS - 2)),
                 F(flip_sign)(quadrant & 1 ? sin : cos, (quadrant + 1) << (REAL_BITS - 2)));
}

real
F(sincos)(real x, real *cos)
{
   ureal quadrant;
   real r = F(trig_reduce)(x, 2, false, &quadrant);
   pair both = F(sincos_quadrant)(r, quadrant);
   *cos = both.y;
   return F(flip_sign)(both.x, as_ureal(x));
}

real
F(tan)(real x)
{
   real cos, sin = F(sincos)(x, &cos);
   return sin / cos;
}

/* Zeros are positive, but for the sine's, which have the sign of x. */
static pair
F(sincospi)(real x)
{
   real a = fabs(x) - 2 * trunc(fabs(x) * R(0.5));
   real sum = mad(a, R(2), ROUNDER);
   real r = mad(sum - ROUNDER, R(-0.5), a);
   pair both = F(sincos_quadrant)(r * F(PI_HI), as_ureal(sum));
   return (pair)(F(flip_sign)(F(unsign_zero)(both.x), as_ureal(x)), F(unsign_zero)(both.y));
}

real
F(sinpi)(real x)
{
   return F(sincospi)(x).x;
}

real
F(cospi)(real x)
{
   return F(sincospi)(x).y;
}

real
F(tanpi)(real x)
{
   pair both = F(sincospi)(x);
   return both.x / both.y;
}
