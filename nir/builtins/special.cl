/* SPDX-License-Identifier: MIT */

/* The error and gamma functions. */

real
F(erf)(real x)
{
   real t = F(at_most)(fabs(x) - 1, PICK(3, 5));
   real large = 1 - F(exp2)(F(erf_tail_polynomial)(t));
   return t < 0 ? x * F(erf_polynomial)(x * x) : copysign(large, x);
}

real
F(erfc)(real x)
{
   real a = F(at_most)(fabs(x), PICK(10.1f, 27.3));
   real inverse = 1 / (a + 3);
   real factor = F(erfc_polynomial)(mad(2 * a, inverse, R(-1))) * inverse;
   pair exponent = F(exact_product)(-a, a);
   real result = F(exp_times)(exponent.x, exponent.y, factor);
   return x == 0 ? 1 : x < 0 ? 2 - result : result;
}

/* From gamma(1 + f) by the recurrence, which makes small factorials exact. */
real
F(tgamma)(real x)
{
   real whole = rint(x), f = x - whole;
   int n = (int)fmax(fmin(whole, PICK(45.0f, 190.0)), PICK(-45.0f, -190.0));

   /* The product can overflow where its reciprocal does not vanish. */
   real shrink = abs(n) > 20 ? PICK(0x1p-80f, 0x1p-200) : 1;
   pair product = (pair)(shrink, 0);
   for (int i = min(n, 1); i < max(n, 1); i++)
      product = F(pair_times)(product, fabs(f + i));

   real reciprocal = mad(F(rgamma_polynomial)(f), f, R(1));
   real total = product.x + product.y;
   real result = n > 0 ? total / reciprocal / shrink : 1 / (total * reciprocal) * shrink;
   result = (x < 0) & F(is_odd)(floor(x)) ? -result : result;
   result = (x < 0) & (x == whole) ? REAL_NAN : result;
   return x == 0 ? 1 / x : x == REAL_INFINITY ? x : result;
}

real
F(lgamma_r)(real x, int *sign)
{
   /* libclc takes a denormal for zero. */
   real result = fabs(x) < REAL_MIN ? -F(log)(fabs(x)) : lgamma(x);
   bool pole = (x <= 0) & (x == floor(x));
   *sign = pole | (x != x) ? 0 : (x < 0) & F(is_odd)(floor(x)) ? -1 : 1;
   return result;
}

real
F(lgamma)(real x)
{
   int sign;
   return F(lgamma_r)(x, &sign);
}
