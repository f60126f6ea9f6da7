/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_TESTS_FUZZ_PARSERS_H
#define TREFOIL_TESTS_FUZZ_PARSERS_H

#include <stddef.h>
#include <stdint.h>

enum fuzz_parser {
   FUZZ_OPTIONS,
   FUZZ_BINARY,
   FUZZ_CACHE_ENTRY,
   FUZZ_MESSAGE,
   FUZZ_MODULE_INFO,
   FUZZ_KERNEL_BINARY,
   FUZZ_PRINTF,
   FUZZ_SPIRV,
   FUZZ_PARSER_COUNT,
};

/* Gives all but the first byte to the parser that the first picks, and aborts if a result breaks
 * that parser's promise. TREFOIL_CACHE_DIR must name a folder to write in.
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
