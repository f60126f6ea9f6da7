/* SPDX-License-Identifier: MIT */

/* Result lines, clocks and other helpers shared by all the programs. */

#ifndef UTIL_H
#define UTIL_H

#include <stdbool.h>
#include <stddef.h>

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define PRINTFLIKE    __attribute__((format(printf, 1, 2)))

/* Each case prints one line: name, status and value, separated by tabs. */
void report_begin(const char *name);
void report_time(double seconds);
void report_done(void);

/* These two end the process. */
_Noreturn void fail(const char *format, ...) PRINTFLIKE;
_Noreturn void skip(const char *format, ...) PRINTFLIKE;

/* Runs one case in a child process; false if it failed or crashed. */
bool run_isolated(const char *name, void (*run)(const void *), const void *data);

double now(void);
double median(double *values, unsigned count);
void *xalloc(size_t size);

#endif
