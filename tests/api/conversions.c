/* SPDX-License-Identifier: MIT */

/* Conversions between all scalar types, with each rounding mode. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "numbers.h"

#define SAMPLES 1024

static const struct rounding {
   const char *suffix;
   long double (*to_integer)(long double);
} roundings[] = {{"_rte", rintl}, {"_rtz", truncl}, {"_rtp", ceill}, {"_rtn", floorl}};

#define NUM_RESULTS (NUM_NUMBER_TYPES * ARRAY_SIZE(roundings))

/* Each result has 64 bits to itself. Halves go through vstore_half, which every device has. */
static cl_kernel
conversion_kernel(const struct number_type *from)
{
   char *source;
   size_t size;
   FILE *out = open_memstream(&source, &size);
   fprintf(out, "%skernel void k(global %s *in, global ulong *out) {\nint i = get_global_id(0);\n",
           number_pragmas, from->name);

   for (size_t i = 0; i < NUM_RESULTS; i++) {
      const struct number_type *to = &number_types[i / ARRAY_SIZE(roundings)];
      const char *suffix = roundings[i % ARRAY_SIZE(roundings)].suffix;
      if (to == &number_types[NUMBER_HALF] && from > to) {
         fprintf(out, "vstore_half%s(in[i], 0, (global half *)&out[%zu + i]);\n", suffix,
                 i * SAMPLES);
      } else if (number_is_supported(to)) {
         fprintf(out, "*(global %s *)&out[%zu + i] = convert_%s%s%s(in[i]);\n", to->name,
                 i * SAMPLES, to->name, to->precision ? "" : "_sat", suffix);
      }
   }
   fputs("}\n", out);
   fclose(out);

   cl_kernel kernel = fixture_kernel(source, NULL);
   free(source);
   return kernel;
}

static void
check_conversions(const struct number_type *from)
{
   static long double values[SAMPLES];
   static cl_ulong results[NUM_RESULTS][SAMPLES];
   for (unsigned i = 0; i < SAMPLES; i++)
      values[i] = number_random(from);

   cl_kernel kernel = conversion_kernel(from);
   cl_mem in = number_buffer(from, values, SAMPLES), out = fixture_buffer(sizeof(results), NULL);
   SET_ARG(kernel, 0, in);
   SET_ARG(kernel, 1, out);
   fixture_launch(kernel, SAMPLES, 0);
   fixture_read(out, results, sizeof(results));

   for (size_t r = 0; r < NUM_RESULTS; r++) {
      const struct number_type *to = &number_types[r / ARRAY_SIZE(roundings)];
      const struct rounding *rounding = &roundings[r % ARRAY_SIZE(roundings)];
      bool stored = (to == &number_types[NUMBER_HALF] && from > to) || number_is_supported(to);
      for (unsigned i = 0; stored && i < SAMPLES; i++) {
         long double got = number_decode(to, &results[r][i]);
         long double want = number_round(to, values[i], rounding->to_integer);
         CHECK_MSG(number_same(got, want) || number_may_be_flushed(from, values[i]) ||
                      (to->bits > 16 && number_may_be_flushed(to, values[i])),
                   "%s %.21Lg to %s%s is %.21Lg, not %.21Lg", from->name, values[i], to->name,
                   rounding->suffix, got, want);
      }
   }
}

TEST(round_and_saturate)
{
   for (unsigned i = 0; i < NUM_NUMBER_TYPES; i++) {
      if (number_is_supported(&number_types[i]))
         check_conversions(&number_types[i]);
   }
}
