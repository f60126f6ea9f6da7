/* SPDX-License-Identifier: MIT */

/* Fused multiply-add, and arithmetic on unevaluated sums (x + y, with y much the smaller). */

#define wide JOIN(ureal, 2)

/* a * b + c with the product unrounded. Where the sum does not cancel, it may be rounded twice. */
real F(exact_mad)(real a, real b, real c);

real
WITH(fma, exact_mad)(real a, real b, real c)
{
   return mad(a, b, c);
}

static real
F(upper_half)(real x)
{
   return as_real(as_ureal(x) & (~(ureal)0 << (MANTISSA_BITS / 2 + 1)));
}

real
WITHOUT(fma, exact_mad)(real a, real b, real c)
{
   real a1 = F(upper_half)(a), a2 = a - a1;
   real b1 = F(upper_half)(b), b2 = b - b1;
   real product = a * b;
   return (product + c) + (a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2);
}

static pair
F(ordered_sum)(real larger, real smaller)
{
   real sum = larger + smaller;
   return (pair)(sum, larger - sum + smaller);
}

static pair
F(exact_product)(real a, real b)
{
   real product = a * b;
   return (pair)(product, F(exact_mad)(a, b, -product));
}

static pair
F(pair_times)(pair a, real b)
{
   pair product = F(exact_product)(a.x, b);
   return (pair)(product.x, mad(a.y, b, product.y));
}

/* A wide integer has its high word in x. Bits that are shifted out set the lowest one. */
static wide
F(wide_shift_right)(wide v, int count)
{
   count = min(count, 2 * REAL_BITS - 1);
   v = count >= REAL_BITS ? (wide)(0, v.x | (v.y != 0)) : v;
   count &= REAL_BITS - 1;
   int rest = REAL_BITS - 1 - count;
   return (wide)(v.x >> count, v.x << 1 << rest | v.y >> count | (v.y << 1 << rest != 0));
}

static wide
F(wide_negate_if)(wide v, bool condition)
{
   return condition ? (wide)(~v.x + (v.y == 0), -v.y) : v;
}

/* The magnitude's mantissa as a fraction of 2^(REAL_BITS - 1). */
static ureal
F(unpack)(real x, int *exponent)
{
   return (as_ureal(F(frexp)(x, exponent)) << (REAL_BITS - 1 - MANTISSA_BITS) | SIGN_BIT) >> 1;
}

/* Rounds v * 2^(exponent - 2 * REAL_BITS), for a v that is not zero. */
static real
F(pack)(wide v, int exponent)
{
   exponent -= v.x == 0 ? REAL_BITS : 0;
   v = v.x == 0 ? (wide)(v.y, 0) : v;
   int zeros = clz(v.x);
   ureal mantissa = v.x << zeros | v.y >> 1 >> (REAL_BITS - 1 - zeros) | (v.y << zeros != 0);

   int field = exponent - zeros + EXPONENT_BIAS - 2;
   mantissa = F(wide_shift_right)((wide)(0, mantissa), max(-field, 0)).y;
   ureal bits = mantissa >> (REAL_BITS - 1 - MANTISSA_BITS);
   bits += (mantissa << (MANTISSA_BITS + 1) | (bits & 1)) > SIGN_BIT;
   bits += (ureal)max(field, 0) << MANTISSA_BITS;
   return field >= 2 * EXPONENT_BIAS ? REAL_INFINITY : as_real(bits);
}

real F(fma)(real a, real b, real c);

real
WITH(fma, fma)(real a, real b, real c)
{
   return mad(a, b, c);
}

real
WITHOUT(fma, fma)(real a, real b, real c)
{
   int ea, eb, ec;
   ureal ma = F(unpack)(a, &ea), mb = F(unpack)(b, &eb), mc = F(unpack)(c, &ec);
   int exponent = max(ea + eb, ec);
   wide product = F(wide_shift_right)((wide)(mul_hi(ma, mb), ma * mb), exponent - ea - eb);
   wide addend = F(wide_shift_right)((wide)(mc >> 1, 0), exponent - ec);

   ureal sign = as_ureal(a) ^ as_ureal(b);
   addend = F(wide_negate_if)(addend, (sign ^ as_ureal(c)) >= SIGN_BIT);
   wide sum = product + addend;
   sum.x += sum.y < product.y;
   sign ^= sum.x;
   sum = F(wide_negate_if)(sum, sum.x >= SIGN_BIT);
   real result = (sum.x | sum.y) == 0 ? 0 : F(flip_sign)(F(pack)(sum, exponent + 2), sign);

   result = F(is_finite_nonzero)(c) ? result : c == 0 ? a * b : c;
   return F(is_finite_nonzero)(a) & F(is_finite_nonzero)(b) ? result : a * b + c;
}
