/* SPDX-License-Identifier: MIT */

/* Math built-ins against the C library's long double functions, within the specification's limits. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "numbers.h"

#define SAMPLES 4096

typedef long double real;

struct math_case {
   /* In the numbers x, y and z, the int n, and the variables other and count. */
   const char *expression;
   double ulps, half_ulps;
   real (*unary)(real x);
   real (*binary)(real x, real y);
   real (*with_int)(real x, int n);
};

static real
sinpi_reference(real x)
{
   real rest = remainderl(x, 1);
   return rest == 0 ? copysignl(0, x) : sinl(rest * M_PIl) * (fmodl(x - rest, 2) != 0 ? -1 : 1);
}

static real
cospi_reference(real x)
{
   return sinl((0.5 - fabsl(remainderl(x, 2))) * M_PIl);
}

static real
tanpi_reference(real x)
{
   return sinpi_reference(x) / cospi_reference(x);
}

static real
acospi_reference(real x)
{
   return acosl(x) / M_PIl;
}

static real
atan2pi_reference(real y, real x)
{
   return atan2l(y, x) / M_PIl;
}

static real
powr_reference(real x, real y)
{
   return isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

static real
pown_reference(real x, int n)
{
   return powl(x, n);
}

static real
rootn_reference(real x, int n)
{
   real root = powl(fabsl(x), 1.0L / n);
   return n % 2 ? copysignl(root, x) : n == 0 || x < 0 ? NAN : root;
}

static real
frexp_reference(real x)
{
   return frexpl(x, &(int){0});
}

static real
modf_reference(real x)
{
   return modfl(x, &(real){0});
}

static real
length_reference(real x, real y)
{
   return sqrtl(x * x + y * y);
}

static real
normalize_reference(real x, real y)
{
   if (isnan(x) || isnan(y))
      return NAN;
   if (isinf(x) || isinf(y))
      return copysignl(!!isinf(x) / sqrtl(!!isinf(x) + !!isinf(y)), x);
   return x == 0 ? x : x / length_reference(x, y);
}

static real
quotient_reference(real x, real y)
{
   return x / y;
}

static real
same_reference(real x)
{
   return x;
}

static const struct math_case cases[] = {
   {"acos(x)", 4, 2, acosl},
   {"acosh(x)", 4, 2, acoshl},
   {"acospi(x)", 5, 2, acospi_reference},
   {"asin(x)", 4, 2, asinl},
   {"asinh(x)", 4, 2, asinhl},
   {"atan(x)", 5, 2, atanl},
   {"atan2(x, y)", 6, 2, .binary = atan2l},
   {"atan2pi(x, y)", 6, 2, .binary = atan2pi_reference},
   {"atanh(x)", 5, 2, atanhl},
   {"cbrt(x)", 2, 2, cbrtl},
   {"cos(x)", 4, 2, cosl},
   {"cosh(x)", 4, 2, coshl},
   {"cospi(x)", 4, 2, cospi_reference},
   {"erf(x)", 16, 4, erfl},
   {"erfc(x)", 16, 4, erfcl},
   {"exp(x)", 3, 2, expl},
   {"exp10(x)", 3, 2, exp10l},
   {"exp2(x)", 3, 2, exp2l},
   {"expm1(x)", 3, 2, expm1l},
   {"fmod(x, y)", 0, 0, .binary = fmodl},
   {"(fract(x, &other), other)", 0, 0, floorl},
   {"frexp(x, &count)", 0, 0, frexp_reference},
   {"hypot(x, y)", 4, 2, .binary = hypotl},
   {"isnormal(x) == (isfinite(x) && ilogb(x) >= 1 - MAX_EXPONENT) ? x : y", 0, 0, same_reference},
   {"ldexp(x, n)", 0.5, 0.5, .with_int = ldexpl},
   {"length((VECTOR)(x, 0, y))", 3, 2, .binary = length_reference},
   {"log(x)", 3, 2, logl},
   {"log10(x)", 3, 2, log10l},
   {"log1p(x)", 2, 2, log1pl},
   {"log2(x)", 3, 2, log2l},
   {"logb(x)", 0, 0, logbl},
   {"modf(x, &other)", 0, 0, modf_reference},
   {"normalize((VECTOR)(x, 0, y)).x", 5, 4, .binary = normalize_reference},
   {"pow(x, y)", 16, 4, .binary = powl},
   {"pow((VECTOR)(y, x, y), (VECTOR)y).s1", 16, 4, .binary = powl},
   {"pown(x, n)", 16, 4, .with_int = pown_reference},
   {"powr(x, y)", 16, 4, .binary = powr_reference},
   {"remainder(x, y)", 0, 0, .binary = remainderl},
   {"rootn(x, n)", 16, 4, .with_int = rootn_reference},
   {"round(x)", 0, 0, roundl},
   {"sin(x)", 4, 2, sinl},
   {"(sincos(x, &other), other)", 4, 2, cosl},
   {"x / y", 2.5, 1, .binary = quotient_reference},
   {"sinh(x)", 4, 2, sinhl},
   {"sinpi(x)", 4, 2, sinpi_reference},
   {"tan(x)", 5, 2, tanl},
   {"tanh(x)", 5, 2, tanhl},
   {"tanpi(x)", 6, 2, tanpi_reference},
   {"tgamma(x)", 16, 4, tgammal},
};

struct samples {
   const struct number_type *type;
   real x[SAMPLES], y[SAMPLES], z[SAMPLES], results[SAMPLES];
   cl_int n[SAMPLES];
};

static struct samples *
random_samples(unsigned type_index)
{
   struct samples *s = test_alloc(sizeof(*s));
   s->type = &number_types[type_index];
   if (s->type->extension)
      fixture_require_extension(s->type->extension);

   for (unsigned i = 0; i < SAMPLES; i++) {
      s->x[i] = number_random(s->type);
      s->y[i] = number_random(s->type);
      s->z[i] = i % 2 ? number_random(s->type) : number_round(s->type, -s->x[i] * s->y[i], rintl);
      s->n[i] = (cl_int)test_random() >> (i % 2 ? 28 : test_random() % 32);
   }
   return s;
}

static void
evaluate(struct samples *s, const char *expression, const char *options)
{
   char source[1024];
   const char *name = s->type->name;
   snprintf(source, sizeof(source),
            "%s#define T %s\n#define VECTOR %s3\n#define MAX_EXPONENT %d\n"
            "kernel void k(global T *xs, global T *ys, global T *zs, global int *ns) {\n"
            "   int i = get_global_id(0), n = ns[i], count;\n"
            "   T x = xs[i], y = ys[i], z = zs[i], other;\n"
            "   xs[i] = %s;\n"
            "}\n",
            number_pragmas, name, name, s->type->max_exponent, expression);
   cl_kernel kernel = fixture_kernel(source, options);
   cl_mem buffers[] = {
      number_buffer(s->type, s->x, SAMPLES),
      number_buffer(s->type, s->y, SAMPLES),
      number_buffer(s->type, s->z, SAMPLES),
      fixture_buffer(sizeof(s->n), s->n),
   };
   for (unsigned i = 0; i < ARRAY_SIZE(buffers); i++)
      SET_ARG(kernel, i, buffers[i]);
   fixture_launch(kernel, SAMPLES, 0);
   number_read(s->type, buffers[0], s->results, SAMPLES);
}

static bool
is_close(const struct number_type *type, real got, real want, double ulps)
{
   if (number_same(got, number_round(type, want, rintl)) || number_may_be_flushed(type, want))
      return true;
   if (want == 0)
      return false;

   /* Infinity counts as the number after the largest. */
   got = isinf(got) ? copysignl(ldexpl(2, type->max_exponent), got) : got;
   return isfinite(want) && fabsl(got - want) <= ulps * number_ulp(type, want);
}

static void
check_sample(const struct samples *s, unsigned i, const char *expression, real want, double ulps)
{
   CHECK_MSG(is_close(s->type, s->results[i], want, ulps) ||
                number_may_be_flushed(s->type, s->x[i]) || number_may_be_flushed(s->type, s->y[i]),
             "%s with x = %a, y = %a, z = %a, n = %d is %a, not %a", expression, (double)s->x[i],
             (double)s->y[i], (double)s->z[i], s->n[i], (double)s->results[i], (double)want);
}

static void
check_cases(unsigned type_index)
{
   struct samples *s = random_samples(type_index);
   for (const struct math_case *c = cases; c < cases + ARRAY_SIZE(cases); c++) {
      evaluate(s, c->expression, NULL);
      for (unsigned i = 0; i < SAMPLES; i++) {
         real want = c->unary    ? c->unary(s->x[i])
                     : c->binary ? c->binary(s->x[i], s->y[i])
                                 : c->with_int(s->x[i], s->n[i]);
         check_sample(s, i, c->expression, want,
                      type_index == NUMBER_HALF ? c->half_ulps : c->ulps);
      }
   }

   evaluate(s, "fma(x, y, z)", NULL);
   for (unsigned i = 0; i < SAMPLES; i++) {
      double x = (double)s->x[i], y = (double)s->y[i], z = (double)s->z[i];
      real want = type_index == NUMBER_FLOAT ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
      if (!number_may_be_flushed(s->type, z))
         check_sample(s, i, "fma(x, y, z)", want, 0);
   }
   free(s);
}

TEST(half_is_within_limits)
{
   check_cases(NUMBER_HALF);
}

TEST(float_is_within_limits)
{
   check_cases(NUMBER_FLOAT);
}

TEST(double_is_within_limits)
{
   check_cases(NUMBER_DOUBLE);
}

TEST(a_sine_beside_its_cosine)
{
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(global float4 * p) {
                                        size_t i = get_global_id(0);
                                        float2 x = p[i].xy;
                                        p[i] = (float4)(cos(x), sin(x));
                                     }),
                                     NULL);

   enum {
      COUNT = 4 * 300
   };
   float in[COUNT], out[COUNT];
   for (unsigned i = 0; i < COUNT; i++)
      in[i] = ldexpf((float)(test_random() % 2001) - 1000, (int)(test_random() % 40) - 15);

   cl_mem buffer = fixture_buffer(sizeof(in), in);
   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, COUNT / 4, 0);
   fixture_read(buffer, out, sizeof(out));

   for (unsigned i = 0; i < COUNT; i++) {
      const double x = in[i & ~2u], want = i & 2 ? sin(x) : cos(x);
      CHECK_MSG(fabs(out[i] - want) <= 4 * 0x1p-23 * fabs(want), "%a gives %a", x, out[i]);
   }
}

TEST(fast_forms_are_close)
{
   static const struct math_case fast[] = {
      {"native_sin(x)", .unary = sinl},   {"native_cos(x)", .unary = cosl},
      {"native_tan(x)", .unary = tanl},   {"native_exp(x)", .unary = expl},
      {"native_log2(x)", .unary = log2l}, {"native_powr(x, y)", .binary = powl},
      {"half_exp10(x)", .unary = exp10l}, {"half_sqrt(x)", .unary = sqrtl},
      {"sin(x)", .unary = sinl},          {"pow(x, y)", .binary = powl},
      {"lgamma(x)", .unary = lgammal},
   };
   struct samples *s = random_samples(NUMBER_FLOAT);
   for (unsigned i = 0; i < SAMPLES; i++) {
      s->x[i] = (i + 1) / (real)SAMPLES;
      s->y[i] = (i % 64) / 8.0L;
   }

   for (const struct math_case *c = fast; c < fast + ARRAY_SIZE(fast); c++) {
      evaluate(s, c->expression, "-cl-fast-relaxed-math");
      for (unsigned i = 0; i < SAMPLES; i++) {
         double want = (double)(c->unary ? c->unary(s->x[i]) : c->binary(s->x[i], s->y[i]));
         test_check_near(TEST_PLACE(c->expression), (double)s->results[i], want,
                         0x1p-11 * fmax(1, fabs(want)));
      }
   }
   free(s);
}
