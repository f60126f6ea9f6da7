/* SPDX-License-Identifier: MIT */

/* What a test calls: checks, and small helpers. */

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/macros.h"

#include "test.h"

static _Noreturn void
end_test(int status, const char *format, va_list args)
{
   fflush(stdout);
   vfprintf(stderr, format, args);
   fputc('\n', stderr);
   _exit(status);
}

void
test_skip(const char *reason, ...)
{
   va_list args;
   va_start(args, reason);
   end_test(TEST_SKIPPED, reason, args);
}

void
test_fail(struct test_place place, const char *format, ...)
{
   const char *in_tests = strstr(place.file, "tests/");
   fprintf(stderr, "%s:%d: %s: ", in_tests ? in_tests : place.file, place.line, place.text);

   va_list args;
   va_start(args, format);
   end_test(EXIT_FAILURE, format, args);
}

void
test_check_eq(struct test_place place, int64_t got, int64_t want)
{
   if (got != want)
      test_fail(place, "got %" PRId64 ", want %" PRId64, got, want);
}

void
test_check_near(struct test_place place, double got, double want, double tolerance)
{
   if (got != want && !(fabs(got - want) <= tolerance))
      test_fail(place, "got %.17g, want %.17g +- %g", got, want, tolerance);
}

void
test_check_str(struct test_place place, const char *got, const char *want)
{
   if (!got || strcmp(got, want) != 0)
      test_fail(place, "got \"%s\", want \"%s\"", got ? got : "(null)", want);
}

void
test_check_contains(struct test_place place, const char *text, const char *part)
{
   if (!text || !strstr(text, part))
      test_fail(place, "no \"%s\" in \"%s\"", part, text ? text : "(null)");
}

void
test_check_mem(struct test_place place, const void *got, const void *want, size_t size)
{
   const uint8_t *a = got, *b = want;
   for (size_t i = 0; i < size; i++) {
      if (a[i] != b[i])
         test_fail(place, "byte %zu is 0x%02x, want 0x%02x", i, a[i], b[i]);
   }
}

static uint64_t random_state = 1;

void
test_random_seed(uint64_t seed)
{
   random_state = seed;
}

uint32_t
test_random(void)
{
   /* SplitMix64 */
   uint64_t z = random_state += 0x9e3779b97f4a7c15;
   z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
   z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
   return z >> 32;
}

void
test_random_fill(void *data, size_t size)
{
   for (size_t i = 0; i < size; i++)
      ((uint8_t *)data)[i] = test_random();
}

void *
test_alloc(size_t size)
{
   void *data = calloc(1, size ? size : 1);
   CHECK(data);
   return data;
}

int
test_in_child(void (*run)(void *data), void *data)
{
   fflush(NULL);
   pid_t child = fork();
   CHECK(child >= 0);
   if (child == 0) {
      run(data);
      exit(EXIT_SUCCESS);
   }

   int status;
   CHECK_EQ(waitpid(child, &status, 0), child);
   return status;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the sanitizers' interface. */
__attribute__((weak)) int __lsan_do_recoverable_leak_check(void);
PUBLIC const char *__asan_default_options(void);
PUBLIC const char *__tsan_default_options(void);
PUBLIC const char *__tsan_default_suppressions(void);

const char *
__asan_default_options(void)
{
   return "leak_check_at_exit=0:allocator_may_return_null=1";
}

const char *
__tsan_default_options(void)
{
   return "halt_on_error=1:die_after_fork=0:allocator_may_return_null=1:atexit_sleep_ms=0";
}

/* Zink and lavapipe are built without the sanitizer, which so misses the futexes between them. */
const char *
__tsan_default_suppressions(void)
{
   return "race:libvulkan_lvp.so\n";
}
/* NOLINTEND(bugprone-reserved-identifier) */

void
test_check_no_leaks(void)
{
   CHECK(!__lsan_do_recoverable_leak_check || !__lsan_do_recoverable_leak_check());
}

long
test_process_status(const char *field)
{
   FILE *file = fopen("/proc/self/status", "r");
   CHECK(file);

   char line[256];
   size_t length = strlen(field);
   long value = -1;
   while (fgets(line, sizeof(line), file)) {
      if (strncmp(line, field, length) == 0 && line[length] == ':')
         value = strtol(line + length + 1, NULL, 10);
   }
   fclose(file);

   CHECK_MSG(value >= 0, "no field %s", field);
   return value;
}

uint64_t
test_scaled(uint64_t count)
{
   const char *scale = getenv("TREFOIL_TEST_SCALE");
   return scale ? count * strtoull(scale, NULL, 10) : count;
}
