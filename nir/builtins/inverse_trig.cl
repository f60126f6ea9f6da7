/* SPDX-License-Identifier: MIT */

/* Inverse trigonometric functions, in radians or in half turns. */

static real
F(angle)(real radians, bool in_half_turns)
{
   return in_half_turns ? radians * R(M_1_PI) : radians;
}

static real
F(right_angle)(bool in_half_turns)
{
   return in_half_turns ? R(0.5) : R(M_PI_2);
}

/* asin(|x|) up to 1/2, and acos(|x|) / 2 above. */
static real
F(asin_reduced)(real x)
{
   bool small = fabs(x) <= R(0.5);
   real z = small ? x * x : mad(fabs(x), R(-0.5), R(0.5));
   real s = small ? fabs(x) : sqrt(z);
   return mad(F(asin_polynomial)(z), z * s, s);
}

static real
F(arc_sine)(real x, bool in_half_turns)
{
   real a = F(angle)(F(asin_reduced)(x), in_half_turns);
   return copysign(fabs(x) <= R(0.5) ? a : mad(a, R(-2), F(right_angle)(in_half_turns)), x);
}

static real
F(arc_cosine)(real x, bool in_half_turns)
{
   real a = copysign(F(angle)(F(asin_reduced)(x), in_half_turns), x);
   real right = F(right_angle)(in_half_turns);
   return fabs(x) <= R(0.5) ? right - a : mad(a, R(2), x < 0 ? 2 * right : 0);
}

/* atan(ratio), or atan(1 / ratio) if steep, for a ratio from 0 to 1. */
static real
F(atan_octant)(real ratio, bool steep, bool in_half_turns)
{
   real z = ratio * ratio;
   real a = F(angle)(mad(F(atan_polynomial)(z), z * ratio, ratio), in_half_turns);
   a = in_half_turns & (ratio == 1) ? R(0.25) : a;

   /* What rounding took from the right angle is a third of an ulp of the result. */
   real rest = in_half_turns ? 0 : PICK(-4.371139e-8f, 6.123233995736766e-17);
   return steep ? F(right_angle)(in_half_turns) - (a - rest) : a;
}

static real
F(arc_tangent)(real x, bool in_half_turns)
{
   bool steep = fabs(x) > 1;
   return copysign(F(atan_octant)(steep ? 1 / fabs(x) : fabs(x), steep, in_half_turns), x);
}

static real
F(arc_tangent2)(real y, real x, bool in_half_turns)
{
   bool steep = fabs(y) > fabs(x);
   real ratio = fabs(steep ? x : y) / fabs(steep ? y : x);
   ratio = fabs(x) == fabs(y) ? (real)(y != 0) : ratio;
   real a = F(atan_octant)(ratio, steep, in_half_turns);
   return copysign(as_ireal(x) < 0 ? 2 * F(right_angle)(in_half_turns) - a : a, y);
}

real
F(asin)(real x)
{
   return F(arc_sine)(x, false);
}

real
F(asinpi)(real x)
{
   return F(arc_sine)(x, true);
}

real
F(acos)(real x)
{
   return F(arc_cosine)(x, false);
}

real
F(acospi)(real x)
{
   return F(arc_cosine)(x, true);
}

real
F(atan)(real x)
{
   return F(arc_tangent)(x, false);
}

real
F(atanpi)(real x)
{
   return F(arc_tangent)(x, true);
}

real
F(atan2)(real y, real x)
{
   return F(arc_tangent2)(y, x, false);
}

real
F(atan2pi)(real y, real x)
{
   return F(arc_tangent2)(y, x, true);
}
