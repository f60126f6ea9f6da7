/* SPDX-License-Identifier: MIT */

/* Work-items that a device runs side by side must act as if each ran alone.
 * Each body is compiled twice: as a kernel, and as the C that checks it.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/harness/fixture.h"

typedef uint32_t uint;
typedef uint16_t ushort;
typedef uint8_t uchar;
typedef void (*item_function)(const uint *in, uint *out, uint id, uint n);

#define global

/* Touching the word after it is a crash, on a device that uses host memory in place. */
static uint *
words_before_guard_page(size_t count)
{
   size_t page = sysconf(_SC_PAGESIZE), size = (count * sizeof(uint) + page - 1) / page * page;
   char *pages =
      mmap(NULL, size + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

   CHECK(pages != MAP_FAILED);
   CHECK_EQ(mprotect(pages + size, page, PROT_NONE), 0);
   return (uint *)(pages + size) - count;
}

static cl_mem
wrap_words(uint *words, size_t count)
{
   cl_int error;
   cl_mem buffer = clCreateBuffer(fixture_get()->context, CL_MEM_USE_HOST_PTR, count * sizeof(uint),
                                  words, &error);
   CHECK_CL(error);
   return buffer;
}

static void
check_launch(cl_kernel kernel, item_function item, uint words_per_item, uint n, uint local_size)
{
   size_t count = (size_t)n * words_per_item, size = count * sizeof(uint);
   uint *in = words_before_guard_page(count), *out = words_before_guard_page(count);
   uint *want = test_alloc(size), *got = test_alloc(size);

   test_random_fill(in, size);
   test_random_fill(out, size);
   memcpy(want, out, size);
   for (uint id = 0; id < n; id++)
      item(in, want, id, n);

   cl_mem in_buffer = wrap_words(in, count), out_buffer = wrap_words(out, count);
   SET_ARG(kernel, 0, in_buffer);
   SET_ARG(kernel, 1, out_buffer);
   SET_ARG(kernel, 2, n);
   fixture_launch(kernel, n, local_size);
   fixture_read(out_buffer, got, size);

   for (size_t i = 0; i < count; i++)
      CHECK_MSG(got[i] == want[i], "word %zu of %u items is %#x, not %#x", i, n, got[i], want[i]);
   free(want);
   free(got);
}

static void
check_items(const char *body, item_function item, uint words_per_item)
{
   char source[4096];
   snprintf(source, sizeof(source),
            "kernel void k(global const uint *in, global uint *out, uint n)"
            "{ uint id = get_global_id(0); %s }",
            body);
   cl_kernel kernel = fixture_kernel(source, NULL);

   check_launch(kernel, item, words_per_item, 256, 64);
   check_launch(kernel, item, words_per_item, 301, 7);
   check_launch(kernel, item, words_per_item, 1, 1);
}

#define ITEM_TEST(name, words_per_item, ...)                                               \
   static void item_##name(const uint *in, uint *out, uint id, UNUSED uint n){__VA_ARGS__} \
                                                                                           \
   TEST(name)                                                                              \
   {                                                                                       \
      check_items(#__VA_ARGS__, item_##name, words_per_item);                              \
   }

ITEM_TEST(index_wraps_in_an_idle_lane, 1, {
   if (id > 0)
      out[id] = in[id - 1];
})

ITEM_TEST(index_is_biased_past_32_bits, 1, {
   uint biased = id + 0xfffffe00u;
   out[id] = in[(size_t)biased - 0xfffffe00u];
})

ITEM_TEST(index_wraps_in_a_byte, 1, {
   uchar at = id + 250;
   out[id] = in[at % n];
})

ITEM_TEST(pixels_of_three_bytes_from_anywhere, 3, {
   global const uchar *from = (global const uchar *)in + (id ? in[id] % (12 * n - 2) : 12 * n - 3);
   global uchar *to = (global uchar *)out + id * 11 % n * 12 + id % 9;
   uchar r = from[0], g = from[1], b = from[2];
   to[0] = b;
   to[1] = g;
   to[2] = r;
})

ITEM_TEST(records_in_reverse, 3, {
   uint at = 3 * (n - 1 - id), a = in[at], b = in[at + 1];
   if (a & 4) {
      out[at + 1] = a + in[at + 2];
      out[at + 2] = b;
   }
})

ITEM_TEST(mirrored_at_the_borders, 1, {
   int at = (int)id - 5, last = (int)n - 1;
   while (last && (at < 0 || at > last))
      at = at < 0 ? -at : 2 * last - at;
   out[id] = in[last ? at : 0];
})

ITEM_TEST(fields_of_an_index_change_places, 2, {
   uint mixed = (id >> 4) + ((id & 15) << 3), spread = id * 24 - 40;
   out[2 * id] = in[((mixed & ~7u) + (id & ~15u)) % n] + mixed / 8 + (mixed & 7);
   out[2 * id + 1] = spread / 8 + (spread % 12 << 8) + (spread & ~7u) * (id * 4 & ~127u);
})

ITEM_TEST(reversed_and_clamped, 1, {
   uint next = id + 3 < n ? id + 3 : n - 1;
   out[n - 1 - id] = in[next] - in[n - 1 - id];
})

ITEM_TEST(last_field_of_each_record, 4, { out[id * 4 + 3] = in[id * 4 + 3] + in[id * 2 + 1]; })

ITEM_TEST(records_under_a_mask, 3, {
   if (in[id] & 1) {
      out[id * 3] = in[id * 3 + 2];
      out[id * 3 + 1] = in[id * 3];
      out[id * 3 + 2] = in[id * 3 + 1];
   }
})

ITEM_TEST(long_records, 7, {
   for (uint i = 0; i < 7; i++)
      out[id * 7 + i] = in[id * 7 + 6 - i] * i;
})

ITEM_TEST(sums_kept_in_memory, 3, {
   for (uint i = 0; i < in[id] % 5; i++) {
      out[id * 3] += in[(id + i) % n];
      for (uint j = 0; j < in[(id + i) % n] % 3; j++)
         out[id * 3] ^= j + out[id * 3] / 2;
   }
   for (uint i = 0; i < n % 7; i++) {
      out[id * 3 + 1] += i;
      out[id * 3 + 1 + in[i] % 2] *= 3;
   }
})

ITEM_TEST(a_loop_that_is_not_entered_touches_nothing, 1, {
   uint last = id + 1 < n ? in[id] % 4 : 0;
   uint sum = 0;
   for (uint i = 0; i < last; i++) {
      out[id + (last ? 0 : n - id)] += i;
      sum += in[(id + 1) * (last ? 1 : n)];
   }
   out[id] += sum;
})

ITEM_TEST(pixels_with_gaps, 2, {
   global const uchar *from = (global const uchar *)in;
   global uchar *to = (global uchar *)out + 2 * n;
   for (uint c = 0; c < 3; c++)
      to[id * 6 + c + 3] = from[id * 8 + 7 - c] + from[id * 7 + n];
})

ITEM_TEST(bytes_and_shorts, 1, {
   global const uchar *bytes = (global const uchar *)in;
   global uchar *own = (global uchar *)(out + id);
   if (bytes[id] > 100)
      own[1] = bytes[id * 3 + 2] + bytes[in[id] % (4 * n)];
   own[2] = (ushort)(bytes[id * 2] << 7) / (ushort)(bytes[id] | 1);
})

ITEM_TEST(idle_lanes_hold_wild_addresses, 1, {
   uint at = in[id];
   if (at < 0x20000000)
      out[id] = in[at % n];
   if (at < n)
      out[id] += in[at] + in[n * 1000];
})

ITEM_TEST(breaks_and_continues, 1, {
   uint sum = 0, i;
   for (i = 0; i < 20; i++) {
      uint bits = in[(id + i) % n];
      if (bits % 3 == 0)
         continue;
      for (uint j = 0; j < (bits & 7); j++) {
         if (j * id % 11 == 5)
            break;
         sum += in[j % n] >> j;
      }
      if (sum % 13 == 0)
         break;
      if (i == n % 5)
         continue;
      sum ^= bits;
   }
   out[id] = sum + i;
})

ITEM_TEST(returns_from_a_loop, 1, {
   for (uint i = id; i < n; i += 5) {
      if (in[i] % 7 == 0) {
         out[id] = i;
         return;
      }
   }
   out[id] += 1;
})

ITEM_TEST(pointers_swap_in_a_loop, 1, {
   global const uint *a = in + id, *b = in + n - 1 - id;
   uint sum = 0;
   for (uint i = in[id] % 5; i > 0; i--) {
      global const uint *other = a;
      sum = sum * 3 + *a;
      a = b;
      b = other;
   }
   out[id] = sum;
})

ITEM_TEST(walks_its_own_row, 37, {
   uint length = n % 2 ? 37 : 19, sum = 0;
   for (uint i = 0; i < length; i++)
      sum = sum * 31 + in[id * length + i];
   out[id] = sum;
})

ITEM_TEST(private_arrays, 1, {
   uint words[40];
   uchar bytes[50];
   for (uint i = 0; i < 50; i++) {
      words[i % 40] = in[(id + i) % n];
      bytes[i] = i ^ id;
   }
   for (uint i = 0; i < in[id] % 9; i++) {
      words[bytes[i] % 40] += words[(n + i) % 40];
      bytes[words[i] % 50] ^= i;
   }
   out[id] = words[id % 40] + bytes[id % 50] + words[n % 40];
})

ITEM_TEST(divisions, 4, {
   uint a = in[id * 4], b = in[id * 4 + 1] >> in[id * 4 + 2] % 32 | 2;
   size_t wide = (size_t)a << in[id * 4 + 3] % 2 * (id / 128) * 9;
   out[id * 4] = a / b + a % n;
   out[id * 4 + 1] = (int)a / (int)b;
   out[id * 4 + 2] = (int)a % (int)b;
   out[id * 4 + 3] = wide / b + id / 32 + id % 48;
})

ITEM_TEST(same_work_on_each_byte, 2, {
   global const uchar *from = (global const uchar *)in + id * 8;
   global uchar *to = (global uchar *)out + id * 8;
   uchar bytes[8];
   if (id % 97 == 96)
      return;
   for (uint i = 0; i < 8; i++)
      bytes[i] = from[i];
   for (uint i = 0; i < 8; i++)
      to[i] = (bytes[i] * (id | 1) >> 3) + (i + 11) * n;
})

ITEM_TEST(private_shorts, 1, {
   ushort small[4] = {1, 2, 3, 4};
   for (uint i = 0; i < 9; i++)
      small[in[id] >> i & 3] += small[(id + i) % 4] * 77;
   out[id] = small[0] + (uint)small[1] * small[2] - small[3];
})

ITEM_TEST(gather_in_a_loop_that_may_not_run, 1, {
   uint at = in[id], sum = 0;
   for (uint i = at < 0x40000000 ? 0 : 99; i < n % 7 + 1; i++)
      sum = sum * 5 + in[at < 0x40000000 ? at % n : at];
   for (uint i = 0; i < n / 1000; i++)
      sum += in[at];
   out[id] = sum;
})

TEST(guarded_index_into_an_argument)
{
   cl_kernel kernel = fixture_kernel(
      CL_SOURCE(
         typedef struct { uint words[8]; } table; kernel void k(global uint * data, table t) {
            uint at = data[get_global_id(0)];
            data[get_global_id(0)] = at < 8 ? t.words[at] : 1;
         }),
      NULL);
   uint table[8] = {10, 11, 12, 13, 14, 15, 16, 17}, data[64];
   for (uint i = 0; i < ARRAY_SIZE(data); i++)
      data[i] = i % 2 ? i % 8 : i << 22 | 8;

   cl_mem buffer = fixture_buffer(sizeof(data), data);
   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, table);
   fixture_launch(kernel, ARRAY_SIZE(data), 0);
   fixture_read(buffer, data, sizeof(data));

   for (uint i = 0; i < ARRAY_SIZE(data); i++)
      CHECK_EQ(data[i], i % 2 ? table[i % 8] : 1);
}

ITEM_TEST(pointer_set_in_an_unrolled_loop, 1, {
   global const uint *cursor = in + id;
   for (uint i = 0; i < 5; i++)
      cursor = in + n - 1;
   out[id] = *cursor;
})

TEST(shorts_taken_as_a_long)
{
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void k(global short4 * data) {
                                        long whole = as_long(data[get_global_id(0)]);
                                        ((global long *)data)[get_global_id(0)] = whole + 1;
                                     }),
                                     NULL);
   uint64_t data[32];
   for (uint i = 0; i < ARRAY_SIZE(data); i++)
      data[i] = (uint64_t)i << 48 | UINT32_MAX;

   cl_mem buffer = fixture_buffer(sizeof(data), data);
   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, ARRAY_SIZE(data), 0);
   fixture_read(buffer, data, sizeof(data));

   for (uint i = 0; i < ARRAY_SIZE(data); i++)
      CHECK_EQ(data[i], (uint64_t)i << 48 | (uint64_t)1 << 32);
}

ITEM_TEST(bits_merged_in_some_lanes, 2, {
   uint x = in[id], y = in[n + id];
   out[id] = x < y ? (x & 0x80000000u) | (y & 0x7fffffffu) : x;
   out[n + id] = y & 1 ? (x & 0xff00u) | (y & ~0xff00u) : y;
})
