/* SPDX-License-Identifier: MIT */

/* Exact remainders. */

/* A quotient of this many bits is less than 1 off, even where division is not exact. */
#define QUOTIENT_BITS (MANTISSA_BITS - 4)

/* Takes whole steps off the rest, and adds their number, shifted, to the quotient. */
static real
F(take_steps)(real rest, real step, int shift, uint *quotient)
{
   real sum = rest / step + ROUNDER;
   real left = F(fma)(ROUNDER - sum, step, rest);

   /* If that was a step too many, a device that flushes subnormals may have kept just the sign. */
   bool too_many = (left <= 0) & (as_ireal(left) < 0);
   *quotient += ((uint)as_ureal(sum) - too_many) << min(shift, 31);
   return too_many ? F(fma)(ROUNDER - sum + 1, step, rest) : left;
}

/* fmod(|x|, |y|), and the low bits of the quotient. One round does for ordinary operands. */
static real
F(divide_magnitudes)(real x, real y, uint *quotient)
{
   real rest = fabs(x), divisor = fabs(y), reach = divisor * F(power_of_two)(QUOTIENT_BITS);
   *quotient = 0;
   if (rest > reach) {
      keep_branch();
      rest = (rest < REAL_INFINITY) & (divisor > 0) ? rest : REAL_NAN;
      while (rest > reach) {
         int shift = F(exponent_of)(rest) - F(exponent_of)(divisor) - QUOTIENT_BITS;
         rest = F(take_steps)(rest, F(ldexp)(divisor, shift), shift, quotient);
      }
   }
   real result = F(take_steps)(rest, divisor, 0, quotient);
   return rest < divisor ? rest : result;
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
   int low_bits = rest != rest ? 0 : (quotient + round_up) & 0x7f;
   *quo = (as_ireal(x) ^ as_ireal(y)) < 0 ? -low_bits : low_bits;
   return F(flip_sign)(round_up ? -missing : rest, as_ureal(x));
}

real
F(remainder)(real x, real y)
{
   int quo;
   return F(remquo)(x, y, &quo);
}
