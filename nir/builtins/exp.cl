/* SPDX-License-Identifier: MIT */

/* Exponentials: base^x = 2^n * base^r, with r = x - n * log(2) / log(base). */

/* Past this, e^x is zero or infinite, with a margin for a factor. */
#define EXP_LIMIT PICK(110.0f, 750.0)

static real
F(within)(real x, real limit)
{
   return F(at_least)(F(at_most)(x, limit), -limit);
}

static ireal
F(rounded_bits)(real sum)
{
   return as_ireal(sum) - as_ireal(ROUNDER);
}

static real
F(exp_reduce)(real x, real per_step, real step_hi, real step_lo, ireal *steps)
{
   real sum = mad(x, per_step, ROUNDER);
   real n = sum - ROUNDER;
   *steps = F(rounded_bits)(sum);
   return mad(n, -step_lo, mad(n, -step_hi, x));
}

static real
F(exp_reduce_natural)(real x, ireal *steps)
{
   return F(exp_reduce)(x, R(M_LOG2E), F(LN2_HI), F(LN2_LO), steps);
}

/* factor * e^(x + correction), which overflows only if the whole does. */
static real
F(exp_times)(real x, real correction, real factor)
{
   ireal n;
   real r = F(exp_reduce_natural)(F(within)(x, EXP_LIMIT), &n) + correction;
   return F(scale)(mad(F(exp_polynomial)(r), r, R(1)) * factor, n);
}

static real
F(exp_pair)(pair x, real factor)
{
   return F(exp_times)(x.x, fabs(x.x) < EXP_LIMIT ? x.y : 0, factor);
}

real
F(exp)(real x)
{
   /* Adding a negative zero changes nothing, so it costs nothing. */
   return F(exp_times)(x, R(-0.0), 1);
}

real
F(exp2)(real x)
{
   x = F(within)(x, EXP_LIMIT * R(1.5));
   real sum = x + ROUNDER;
   real r = x - (sum - ROUNDER);
   return F(scale)(mad(F(exp2_polynomial)(r), r, R(1)), F(rounded_bits)(sum));
}

real
F(exp10)(real x)
{
   ireal n;
   real r = F(exp_reduce)(F(within)(x, EXP_LIMIT / 2), R(M_LN10 * M_LOG2E), F(LOG10_2_HI),
                          F(LOG10_2_LO), &n);
   return F(scale)(mad(F(exp10_polynomial)(r), r, R(1)), n);
}

/* (e^x - 1) / 2, for an x that leaves 2^(n - 1) normal. */
static real
F(half_expm1)(real x)
{
   ireal n;
   real r = F(exp_reduce_natural)(x, &n);
   real power = F(power_of_two)(n - 1);
   return mad(mad(F(expm1_polynomial)(r), r * r, r), power, power - R(0.5));
}

real
F(expm1)(real x)
{
   real result = 2 * F(half_expm1)(F(at_least)(F(at_most)(x, PICK(89.0f, 710.0)), -40));
   return fabs(x) < REAL_EPSILON / 4 ? x : result;
}
