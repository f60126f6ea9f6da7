/* SPDX-License-Identifier: MIT */

#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/parsers.h"
#include "tests/harness/test.h"

/* A taste of tests/fuzz/run.py, from an alphabet that the parsers care about. */
TEST(random_input_keeps_every_parsers_promise)
{
   static const char alphabet[] = "\0\0\0\0\0\0\1\1\2\4\10\40\377-DI \"'\\%%v4.*hldsfx";
   uint8_t input[256];

   setenv("TREFOIL_CACHE_DIR", test_temp_dir(), true);
   for (uint64_t run = 0; run < test_scaled(4000); run++) {
      const size_t size = 2 + test_random() % (sizeof(input) - 2);
      for (size_t i = 1; i < size; i++)
         input[i] = alphabet[test_random() % (sizeof(alphabet) - 1)];
      input[0] = run % FUZZ_PARSER_COUNT;
      CHECK_EQ(LLVMFuzzerTestOneInput(input, size), 0);
   }
}
