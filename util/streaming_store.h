/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_UTIL_STREAMING_STORE_H
#define TREFOIL_UTIL_STREAMING_STORE_H

#include <stdint.h>
#include <string.h>

#include "util/detect_arch.h"
#include "util/macros.h"

#if DETECT_ARCH_X86_64
#include <emmintrin.h>
#endif

#define STREAMING_LINE_SIZE 64

/* From here on the data would not stay in the cache, so stores go round it. That saves reading
 * each line of the destination first.
 */
#define STREAMING_SIZE (24 << 20)

static inline void
streaming_store_line(uint8_t *destination, const uint8_t *source)
{
#if DETECT_ARCH_X86_64
   __m128i line[STREAMING_LINE_SIZE / sizeof(__m128i)];
   memcpy(line, source, STREAMING_LINE_SIZE);
   _mm_stream_si128((__m128i *)destination + 0, line[0]);
   _mm_stream_si128((__m128i *)destination + 1, line[1]);
   _mm_stream_si128((__m128i *)destination + 2, line[2]);
   _mm_stream_si128((__m128i *)destination + 3, line[3]);
#else
   memcpy(destination, source, STREAMING_LINE_SIZE);
#endif
}

/* Byte i comes from source[i & mask], which lets a pattern repeat. */
static inline void
streaming_store(uint8_t *destination, const uint8_t *source, size_t mask, size_t size)
{
   size_t done = MIN2(size, -(uintptr_t)destination % STREAMING_LINE_SIZE);
   memcpy(destination, source, done);
   for (; done + STREAMING_LINE_SIZE <= size; done += STREAMING_LINE_SIZE)
      streaming_store_line(destination + done, source + (done & mask));
   memcpy(destination + done, source + (done & mask), size - done);
}

/* Orders the thread's streaming stores before its later ones. */
static inline void
streaming_finish(void)
{
#if DETECT_ARCH_X86_64
   _mm_sfence();
#endif
}

#endif
