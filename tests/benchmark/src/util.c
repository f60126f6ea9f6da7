/* SPDX-License-Identifier: MIT */

#include "util.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const char *current = "-";

void
report_begin(const char *name)
{
   current = name;
}

void
report_time(double seconds)
{
   printf("%s\tok\t%.6e\n", current, seconds);
   fflush(stdout);
}

void
report_done(void)
{
   printf("%s\tok\t-\n", current);
   fflush(stdout);
}

/* Skips exit handlers: commands may still be in flight. */
static _Noreturn void
stop(const char *status, int code, const char *format, va_list args)
{
   printf("%s\t%s\t", current, status);
   vprintf(format, args);
   putchar('\n');
   fflush(stdout);
   _exit(code);
}

void
fail(const char *format, ...)
{
   va_list args;
   va_start(args, format);
   stop("FAIL", 1, format, args);
}

void
skip(const char *format, ...)
{
   va_list args;
   va_start(args, format);
   stop("skip", 0, format, args);
}

bool
run_isolated(const char *name, void (*run)(const void *), const void *data)
{
   fflush(stdout);
   pid_t child = fork();
   if (child == 0) {
      report_begin(name);
      run(data);
      exit(0);
   }

   int status;
   if (child < 0 || waitpid(child, &status, 0) != child)
      fail("cannot run a child process");
   if (WIFSIGNALED(status))
      printf("%s\tCRASH\tsignal %d\n", name, WTERMSIG(status));
   return status == 0;
}

double
now(void)
{
   struct timespec t;
   clock_gettime(CLOCK_MONOTONIC, &t);
   return t.tv_sec + t.tv_nsec * 1e-9;
}

static int
compare_doubles(const void *a, const void *b)
{
   double x = *(const double *)a, y = *(const double *)b;
   return (x > y) - (x < y);
}

double
median(double *values, unsigned count)
{
   qsort(values, count, sizeof(*values), compare_doubles);
   return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void *
xalloc(size_t size)
{
   void *memory = calloc(1, size);
   if (!memory)
      fail("cannot allocate %zu bytes", size);
   return memory;
}
