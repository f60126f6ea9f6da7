/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/api/programs.h"

/* What has reached stdout when clFinish returns. Kernels may set *result. */
static char *
output_of(const char *body, size_t items, int *result)
{
   char *source;
   CHECK(asprintf(&source, "kernel void k(global int *result) { %s }", body) > 0);

   cl_kernel kernel = fixture_kernel(source, "-w");
   cl_mem buffer = fixture_buffer(sizeof(int), NULL);
   FILE *capture = tmpfile();
   const int saved = dup(STDOUT_FILENO);
   CHECK(capture && saved >= 0);

   SET_ARG(kernel, 0, buffer);
   fflush(stdout);
   dup2(fileno(capture), STDOUT_FILENO);
   fixture_launch(kernel, items, 0);
   CHECK_CL(clFinish(fixture_get()->queue));
   dup2(saved, STDOUT_FILENO);
   close(saved);

   const off_t size = lseek(fileno(capture), 0, SEEK_END);
   char *text = test_alloc(size + 1);
   CHECK_EQ(pread(fileno(capture), text, size, 0), size);
   if (result)
      fixture_read(buffer, result, sizeof(*result));
   fclose(capture);
   free(source);
   return text;
}

TEST(scalars_and_strings)
{
   CHECK_STR(output_of("printf(\"%d|%5u|%-4x|%#o|%+.2f|%e|%c|%%|%hhd|%ld|%.2s|%4s\\n\","
                       "       -1, 2, 255, 8, 1.5f, 2.0f, 'z', 255, -(1L << 40), \"abc\", \"\");",
                       1, NULL),
             "-1|    2|ff  |010|+1.50|2.000000e+00|z|%|-1|-1099511627776|ab|    \n");
}

TEST(strings_chosen_at_run_time)
{
   CHECK_STR(
      output_of("printf(*result ? \"no\" : \"%s\", *result ? \"odd\" : \"even\" + 1);", 1, NULL),
      "ven");
}

TEST(integer_vectors_of_every_width)
{
   const char *const types[] = {"uchar", "ushort", "uint", "ulong"};
   const char *const lengths[] = {"hh", "h", "hl", "l"};
   const unsigned widths[] = {2, 3, 4, 8, 16};
   char body[8192], expected[8192], *b = body, *e = expected;

   for (unsigned t = 0; t < ARRAY_SIZE(types); t++) {
      for (unsigned w = 0; w < ARRAY_SIZE(widths); w++) {
         b += sprintf(b, "printf(\"%%v%u%su %%d\\n\", (%s%u)(", widths[w], lengths[t], types[t],
                      widths[w]);
         for (unsigned i = 0; i < widths[w]; i++) {
            const unsigned long lane = (~0ul >> (64 - (8 << t))) - i;
            b += sprintf(b, "%s%luul", i ? "," : "", lane);
            e += sprintf(e, "%s%lu", i ? "," : "", lane);
         }
         b += sprintf(b, "), %u);", w);
         e += sprintf(e, " %u\n", w);
      }
   }
   CHECK_STR(output_of(body, 1, NULL), expected);
}

TEST(bad_formats_stay_text)
{
   CHECK_STR(output_of("printf(\"%n %q %v7 %d %s %d %\", 1, 2);", 1, NULL),
             "%n %q %v7 1 (null) %d %");
}

TEST(overflow_drops_whole_calls_and_says_so)
{
   enum {
      ITEMS = 1 << 19
   };
   int dropped;
   const char *text =
      output_of("if (printf(\"%d%d\\n\", 1, 2)) atomic_inc(result);", ITEMS, &dropped);

   CHECK(dropped > 0);
   CHECK_EQ(strlen(text), 3 * (ITEMS - dropped));
   CHECK_EQ(strspn(text, "12\n"), strlen(text));
   CHECK_STR(output_of("printf(\"again\");", 1, NULL), "again");
}
