/* SPDX-License-Identifier: MIT */

/* Hyperbolic functions and their inverses. */

/* Above this, x + sqrt(x^2 +- 1) is 2 * x, and 1 + x is x. */
#define HYPERBOLIC_LARGE (2 / REAL_EPSILON)

static real
F(half_exp_abs)(real x)
{
   return F(exp_times)(fabs(x), R(-0.0), R(0.5));
}

real
F(sinh)(real x)
{
   real h = F(half_exp_abs)(x);
   real small = mad(F(sinh_polynomial)(x * x), x * x * x, x);
   return copysign(fabs(x) < 2 ? small : h - R(0.25) / h, x);
}

real
F(cosh)(real x)
{
   real h = F(half_exp_abs)(x);
   return F(at_least)(h + R(0.25) / h, 1);
}

real
F(tanh)(real x)
{
   real h = F(half_expm1)(F(at_most)(2 * fabs(x), 40));
   return copysign(h / (h + 1), x);
}

real
F(asinh)(real x)
{
   real a = fabs(x);
   bool large = a > HYPERBOLIC_LARGE;
   real excess = a * a / (1 + sqrt(mad(a, a, R(1))));
   return copysign(F(log1p)(large ? a : a + excess) + (large ? R(M_LN2) : 0), x);
}

real
F(acosh)(real x)
{
   bool large = x > HYPERBOLIC_LARGE;
   real t = x - 1;
   real result = F(log1p)(large ? x : t + sqrt(mad(t, t, 2 * t))) + (large ? R(M_LN2) : 0);
   return x < 1 ? REAL_NAN : result;
}

real
F(atanh)(real x)
{
   real a = fabs(x);
   return copysign(R(0.5) * F(log1p)(2 * (a / (1 - a))), x);
}
