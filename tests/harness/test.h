/* SPDX-License-Identifier: MIT */

/* A test is a function that registers itself as FILE.NAME:
 *
 *    TEST(adds) { CHECK_EQ(1 + 1, 2); }
 *
 * Each runs in a process of its own, under a time-out, so it may change the
 * environment and need not clean up after a failure. A failed check ends that
 * process, from any thread. What a test prints is shown only if it fails.
 */

#ifndef TREFOIL_TEST_H
#define TREFOIL_TEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct test {
   const char *file;
   const char *name;
   void (*run)(void);
   unsigned timeout_s;
   struct test *next;
};

void test_register(struct test *test);

#define TEST_WITH_TIMEOUT(name, seconds)                                      \
   static void test_body_##name(void);                                        \
   __attribute__((constructor)) static void test_register_##name(void)        \
   {                                                                          \
      static struct test test = {__FILE__, #name, test_body_##name, seconds}; \
      test_register(&test);                                                   \
   }                                                                          \
   static void test_body_##name(void)

#define TEST(name) TEST_WITH_TIMEOUT(name, 120)

/* The exit status of a test that skipped. */
#define TEST_SKIPPED 77

__attribute__((format(printf, 1, 2))) _Noreturn void test_skip(const char *reason, ...);

struct test_place {
   const char *file;
   int line;
   const char *text;
};

#define TEST_PLACE(text) ((struct test_place){__FILE__, __LINE__, text})

__attribute__((format(printf, 2, 3))) _Noreturn void test_fail(struct test_place place,
                                                               const char *format, ...);

void test_check_eq(struct test_place place, int64_t got, int64_t want);
void test_check_near(struct test_place place, double got, double want, double tolerance);
void test_check_str(struct test_place place, const char *got, const char *want);
void test_check_contains(struct test_place place, const char *text, const char *part);
void test_check_mem(struct test_place place, const void *got, const void *want, size_t size);

/* CHECK_MSG takes a printf format and its arguments after the condition. */
#define CHECK_MSG(cond, ...)             ((cond) ? (void)0 : test_fail(TEST_PLACE(#cond), __VA_ARGS__))
#define CHECK(cond)                      ((cond) ? (void)0 : test_fail(TEST_PLACE(#cond), "false"))
#define CHECK_EQ(got, want)              test_check_eq(TEST_PLACE(#got), (int64_t)(got), (int64_t)(want))
#define CHECK_NEAR(got, want, tolerance) test_check_near(TEST_PLACE(#got), got, want, tolerance)
#define CHECK_STR(got, want)             test_check_str(TEST_PLACE(#got), got, want)
#define CHECK_CONTAINS(text, part)       test_check_contains(TEST_PLACE(#text), text, part)
#define CHECK_MEM(got, want, size)       test_check_mem(TEST_PLACE(#got), got, want, size)

/* A sequence that is the same in every run. Not for several threads. */
uint32_t test_random(void);
void test_random_seed(uint64_t seed);
void test_random_fill(void *data, size_t size);

/* The count times TREFOIL_TEST_SCALE, for a long run of a randomised test. */
uint64_t test_scaled(uint64_t count);

/* Zeroed memory; fails the test if there is none. */
void *test_alloc(size_t size);

/* An empty folder, removed when the test ends. */
const char *test_temp_dir(void);

/* Runs a function in a child that then calls exit(0). Returns its wait status,
 * which is 0 if all went well.
 */
int test_in_child(void (*run)(void *data), void *data);

/* Under AddressSanitizer, fails the test if any memory has leaked. Only tests that ask are checked,
 * since most do not clean up.
 */
void test_check_no_leaks(void);

/* A number from /proc/self/status, such as "Threads" or "VmRSS" (in KiB). */
long test_process_status(const char *field);

#endif
