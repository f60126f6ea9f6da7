/* SPDX-License-Identifier: MIT */

/* What exists in single precision alone: the native and relaxed forms, and those functions on half
 * for which rounding the float result would be wrong.
 */

float
F(native_sin)(float x)
{
   uint n;
   float r = F(trig_reduce_small)(x, 1, false, &n);
   return F(sin_half_turns)(r, n);
}

float
F(native_cos)(float x)
{
   uint n;
   float r = F(trig_reduce_small)(x, 1, true, &n);
   return F(sin_half_turns)(r, n);
}

float
F(native_tan)(float x)
{
   uint quadrant;
   float r = F(trig_reduce_small)(x, 2, false, &quadrant);
   float2 both = F(sincos_quadrant)(r, quadrant);
   return both.x / both.y;
}

float
F(native_powr)(float x, float y)
{
   return F(exp2)(y * F(log2)(x));
}

float
F(relaxed_pow)(float x, float y)
{
   if (y == 2) {
      keep_branch();
      return x * x;
   }

   float result = F(native_powr)(fabs(x), y);
   if (!F(is_positive_normal)(x)) {
      keep_branch();
      result = F(pow_fix_up)(result, x, y);
   }
   return result;
}

float
F(fract_of_half)(float x, float *whole)
{
   return F(at_most)(F(fract)(x, whole), 0x1.ffcp-1f);
}

/* The product is exact. An inexact sum is made odd, so that a second rounding does no harm. */
float
F(fma_of_half)(float a, float b, float c)
{
   float product = a * b;
   float2 sum = fabs(product) > fabs(c) ? F(ordered_sum)(product, c) : F(ordered_sum)(c, product);
   uint truncated = as_uint(sum.x) - ((as_int(sum.x) ^ as_int(sum.y)) < 0);
   return F(is_finite_nonzero)(sum.y) ? as_float(truncated | 1) : sum.x;
}
