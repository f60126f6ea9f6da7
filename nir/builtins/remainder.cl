/* SPDX-License-Identifier: MIT */

/* Exact remainders. */

/* A quotient of this many bits is less than 1 off, even where division is not exact. */
#define QUOTIENT_BITS (MANTISSA_BITS - 4)

/* fmod(|x|, |y|), and the low bits of the quotient. One round does for ordinary operands. */
static real
F(divide_magnitudes)(real x, real y, uint *quotient)
{
   real divisor = fabs(y);
   real rest = (fabs(x) < REAL_INFINITY) & (divisor > 0) ? fabs(x) : REAL_NAN;
   *quotient = 0;
   while (rest >= divisor) {
      real step = divisor;
      int shift = 0;
      if (rest > divisor * F(power_of_two)(QUOTIENT_BITS)) {
         keep_branch();
         shift = F(exponent_of)(rest) - F(exponent_of)(divisor) - QUOTIENT_BITS;
         step = F(ldexp)(divisor, shift);
      }
      real sum = rest / step + ROUNDER;
      rest = F(fma)(ROUNDER - sum, step, rest);
      *quotient += ((uint)as_ureal(sum) - (rest < 0)) << min(shift, 31);
      rest += rest < 0 ? step : 0;
   }
   return rest;
}

real
F(fmod)(real x, real y)
{
   uint quotient;
   return copysign(F(divide_magnitudes)(x, y, &quotient), x);
}

real
F(remquo)(real x, real y, int *quo)
{
   uint quotient;
   real rest = F(divide_magnitudes)(x, y, &quotient);
   real missing = fabs(y) - rest;
   bool round_up = (rest > missing) | ((rest == missing) & quotient);
   int low_bits = (quotient + round_up) & 0x7f;
   *quo = (as_ireal(x) ^ as_ireal(y)) < 0 ? -low_bits : low_bits;
   return F(flip_sign)(round_up ? -missing : rest, as_ureal(x));
}

real
F(remainder)(real x, real y)
{
   int quo;
   return F(remquo)(x, y, &quo);
}
