/* SPDX-License-Identifier: MIT */

/* Logarithms: x = 2^n * (1 + f), with 1 + f between sqrt(1/2) and sqrt(2). */

static ireal
F(nearest_exponent)(real x)
{
   return (ireal)(as_ureal(x) - as_ureal(R(M_SQRT1_2))) >> MANTISSA_BITS;
}

static real
F(lower_exponent)(real x, ireal n)
{
   return as_real(as_ureal(x) - ((ureal)n << MANTISSA_BITS));
}

/* Returns f. Where the logarithm is infinite or NaN, so is n. */
static real
F(log_reduce)(real x, real *n)
{
   real offset = 0;
   if (!F(is_positive_normal)(x)) {
      keep_branch();
      offset = x > 1 ? x : x > 0 ? -MANTISSA_BITS : x == 0 ? -REAL_INFINITY : REAL_NAN;
      x *= 1 / REAL_EPSILON;
   }
   ireal exponent = F(nearest_exponent)(x);
   *n = (real)(int)exponent + offset;
   return F(lower_exponent)(x, exponent) - 1;
}

/* log(1 + f) - f */
static real
F(log_tail)(real f)
{
#if REAL_BITS == 32
   return F(log1p_polynomial)(f) * (f * f);
#else
   /* log(1 + f) = 2 * atanh(s), and 2 * s = f - s * f. */
   real s = f / (2 + f);
   return s * mad(F(atanh_polynomial)(s * s), 2 * (s * s), -f);
#endif
}

real
F(log)(real x)
{
   real n, f = F(log_reduce)(x, &n);
   return mad(n, R(M_LN2), f + F(log_tail)(f));
}

real
F(log2)(real x)
{
   real n, f = F(log_reduce)(x, &n);
   return mad(f, R(M_LOG2E), F(log_tail)(f) * R(M_LOG2E)) + n;
}

real
F(log10)(real x)
{
   real n, f = F(log_reduce)(x, &n);
   return mad(n, R(M_LN2 * M_LOG10E), mad(f, R(M_LOG10E), F(log_tail)(f) * R(M_LOG10E)));
}

real
F(log1p)(real x)
{
   /* f is taken from x itself, since 1 + x is rounded. */
   ireal exponent = F(nearest_exponent)(1 + x);
   real f = F(lower_exponent)(x, exponent) + mad(F(lower_exponent)(4, exponent), R(0.25), R(-1));
   real n = (int)exponent;
   real result = mad(n, F(LN2_HI), f) + mad(n, F(LN2_LO), F(log_tail)(f));

   real special = x == -1 ? -REAL_INFINITY : x < -1 ? REAL_NAN : x;
   return (x > -1) & F(is_finite_nonzero)(x) ? result : special;
}

/* The logarithm of a finite, positive x, with as many more bits as the exponent has. */
static pair
F(log_pair)(real x)
{
   real n, f = F(log_reduce)(x, &n);
   real inverse = 1 / (2 + f);
   real s = f * inverse;
   real s_error = F(exact_mad)(-s, f, mad(s, R(-2), f)) * inverse;
   real z = s * s;

   /* atanh(s + s_error) = s + s^3 / 3 + ... + s_error * (1 + z + ...) */
   real small = mad(s_error, z, s_error);
#if REAL_BITS == 32
   pair atanh = (pair)(s, mad(F(atanh_tail_polynomial)(z), s * z, small));
#else
   pair cube = F(pair_times)(F(exact_product)(s, s), s);
   pair third = F(pair_times)(cube, R(1) / 3);
   small += mad(cube.x, mad(F(atanh_tail_polynomial)(z), z, REAL_EPSILON / 12), third.y);
   pair atanh = F(ordered_sum)(s, third.x);
   atanh.y += small;
#endif

   pair sum = F(ordered_sum)(n * F(LN2_HI), 2 * atanh.x);
   return F(ordered_sum)(sum.x, mad(atanh.y, R(2), mad(n, F(LN2_LO), sum.y)));
}
