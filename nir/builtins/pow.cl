/* SPDX-License-Identifier: MIT */

/* Powers and roots. */

/* |x|^y, for an x that is finite and not zero. */
static real
F(power)(real x, real y, real y_error)
{
   pair log = F(log_pair)(fabs(x));
   pair product = F(pair_times)(log, y);
   product.y += y_error == 0 ? R(-0.0) : log.x * y_error;
   return F(exp_pair)(product, 1);
}

/* |x|^y, for an x that is zero, infinite or NaN, and a y that is not zero. */
static real
F(extreme_power)(real x, real y)
{
   return (x != x) | (y != y) ? REAL_NAN : (x == 0) == (y < 0) ? REAL_INFINITY : 0;
}

static bool
F(is_odd)(real y)
{
   return fabs(y - 2 * rint(y * R(0.5))) == 1;
}

/* Turns |x|^y into pow(x, y). */
static real
F(pow_fix_up)(real magnitude, real x, real y)
{
   real result = F(is_finite_nonzero)(x) ? magnitude : F(extreme_power)(x, y);
   result = (fabs(x) == 1) & (y == y) ? 1 : result;
   result = F(is_odd)(y) ? F(flip_sign)(result, as_ureal(x)) : result;
   result = (x < 0) & (x > -REAL_INFINITY) & (y != rint(y)) ? REAL_NAN : result;
   return (y == 0) | (x == 1) ? 1 : result;
}

real
F(pow)(real x, real y)
{
   /* The exponent is mostly a constant, or the same for all work-items. */
   if (y == 2) {
      keep_branch();
      return x * x;
   }

   real result = F(power)(x, y, 0);
   if (!F(is_positive_normal)(x) | !(fabs(y) < REAL_INFINITY)) {
      keep_branch();
      result = F(pow_fix_up)(result, x, y);
   }
   return result;
}

real
F(powr)(real x, real y)
{
   real result = F(power)(x, y, 0);
   if (!F(is_finite_nonzero)(x))
      result = y == 0 ? REAL_NAN : F(extreme_power)(x, y);
   return x < 0 ? REAL_NAN : result;
}

static real
F(integer_power)(real x, int n, real y, real y_error)
{
   real result = F(is_finite_nonzero)(x) ? F(power)(x, y, y_error) : F(extreme_power)(x, y);
   return n & 1 ? F(flip_sign)(result, as_ureal(x)) : result;
}

real
F(pown)(real x, int n)
{
   if (n == 2) {
      keep_branch();
      return x * x;
   }

   /* A float cannot hold every int. */
   pair y = PICK(F(ordered_sum)(n & ~0xff, n & 0xff), (pair)(n, 0));
   return n == 0 ? 1 : F(integer_power)(x, n, y.x, y.y);
}

real
F(rootn)(real x, int n)
{
   real y = 1 / (real)n;
   real result = F(integer_power)(x, n, y, F(exact_mad)(-y, n, 1) * y);
   return (n == 0) | ((x < 0) & !(n & 1)) ? REAL_NAN : result;
}

/* Takes r, which is near x^(-1/3), to four times as many right bits. */
static real
F(refine_inverse_cbrt)(real x, real r)
{
   real h = mad(-x * r, r * r, R(1));
   return mad(mad(mad(h, R(14.0 / 81), R(2.0 / 9)), h, R(1.0 / 3)), h * r, r);
}

real
F(cbrt)(real x)
{
   bool tiny = fabs(x) < REAL_MIN;
   real a = fabs(x) * (tiny ? R(0x1p54) : 1);

   /* A number's bits are nearly its logarithm. This guess is within 4%. */
   int third = (int)((float)(int)(as_ureal(a) >> (REAL_BITS - 32)) * (1.0f / 3));
   real r = as_real((ureal)(PICK(0x54a23000, 0x553ef000) - third) << (REAL_BITS - 32));
   r = F(refine_inverse_cbrt)(a, r);
#if REAL_BITS == 64
   r = F(refine_inverse_cbrt)(a, r);
#endif

   real root = a * r * r;
   root = mad(F(exact_mad)(-root, r, 1) * R(2.0 / 3), root, root);
   return copysign(F(is_finite_nonzero)(x) ? root * (tiny ? R(0x1p-18) : 1) : a, x);
}
