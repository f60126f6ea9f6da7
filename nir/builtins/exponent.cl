/* SPDX-License-Identifier: MIT */

/* Taking numbers apart and putting them together. */

/* Unlike fmin and fmax, these keep a NaN in x, and are one instruction on x86. */
static real
F(at_most)(real x, real limit)
{
   return limit < x ? limit : x;
}

static real
F(at_least)(real x, real limit)
{
   return limit > x ? limit : x;
}

static real
F(flip_sign)(real x, ureal bits)
{
   return as_real(as_ureal(x) ^ (bits & SIGN_BIT));
}

/* By its bits, since some drivers take one zero for the other. */
static real
F(unsign_zero)(real x)
{
   return as_ureal(x) == SIGN_BIT ? 0 : x;
}

static bool
F(is_finite_nonzero)(real x)
{
   return (fabs(x) > 0) & (fabs(x) < REAL_INFINITY);
}

static bool
F(is_positive_normal)(real x)
{
   return as_ureal(x) - as_ureal(REAL_MIN) < as_ureal(REAL_INFINITY) - as_ureal(REAL_MIN);
}

/* For a result that is a normal number. */
static real
F(power_of_two)(ireal exponent)
{
   return as_real((ureal)(exponent + EXPONENT_BIAS) << MANTISSA_BITS);
}

/* x * 2^exponent, for an x near 1 and an exponent of less than twice the usual range. */
real F(scale)(real x, ireal exponent);

real
WITH(ldexp, scale)(real x, ireal exponent)
{
   return ldexp(x, (int)exponent);
}

real
WITHOUT(ldexp, scale)(real x, ireal exponent)
{
   ireal first = exponent >> 1;
   return x * F(power_of_two)(first) * F(power_of_two)(exponent - first);
}

real
F(frexp)(real x, int *exponent)
{
   bool tiny = fabs(x) < REAL_MIN;
   ureal bits = as_ureal(tiny ? x * (1 / REAL_EPSILON) : x);
   ureal field = bits & as_ureal(REAL_INFINITY);
   int value = (int)(field >> MANTISSA_BITS) - (EXPONENT_BIAS - 1) - (tiny ? MANTISSA_BITS : 0);

   bool ordinary = F(is_finite_nonzero)(x);
   *exponent = ordinary ? value : 0;

   /* The sum flushes a subnormal on a device that took it for zero. */
   return ordinary ? as_real((bits ^ field) | as_ureal(R(0.5))) : x + x;
}

static int
F(exponent_of)(real x)
{
   int exponent;
   F(frexp)(x, &exponent);
   return exponent - 1;
}

real F(ldexp)(real x, int n);

real
WITH(ldexp, ldexp)(real x, int n)
{
   return ldexp(x, n);
}

real
WITHOUT(ldexp, ldexp)(real x, int n)
{
   int exponent;
   real fraction = F(frexp)(x, &exponent);
   exponent += clamp(n, -4 * EXPONENT_BIAS, 4 * EXPONENT_BIAS);
   exponent = clamp(exponent, -EXPONENT_BIAS - MANTISSA_BITS - 2, EXPONENT_BIAS + 2);
   return WITHOUT(ldexp, scale)(fraction, exponent);
}

/* Numbers the values in their order, with one number for both zeros. */
static ireal
F(rank)(real x)
{
   ireal size = as_ureal(x) & ~SIGN_BIT;
   return as_ireal(x) < 0 ? -size : size;
}

/* In integers, since a device may take subnormals for zero when it compares them. */
real
F(nextafter)(real x, real y)
{
   ireal from = F(rank)(x), to = F(rank)(y), next = from + (to > from ? 1 : -1);
   real stepped = as_real((next < 0) | (from < 0) ? SIGN_BIT | -next : next);
   return (x != x) | (y != y) ? x + y : from == to ? y : stepped;
}

int
F(ilogb)(real x)
{
   int special = x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : INT_MAX;
   return F(is_finite_nonzero)(x) ? F(exponent_of)(x) : special;
}

real
F(logb)(real x)
{
   real special = x == 0 ? -REAL_INFINITY : fabs(x);
   return F(is_finite_nonzero)(x) ? (real)F(exponent_of)(x) : special;
}

real
F(modf)(real x, real *whole)
{
   *whole = trunc(x);
   return copysign(x == *whole ? 0 : x - *whole, x);
}

real
F(fract)(real x, real *whole)
{
   *whole = floor(x);
   real fraction = F(at_most)(x - *whole, 1 - REAL_EPSILON / 2);
   return F(is_finite_nonzero)(x) | (x != x) ? fraction : copysign(R(0), x);
}
