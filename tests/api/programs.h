/* SPDX-License-Identifier: MIT */

/* What the tests of programs share. */

#ifndef TREFOIL_TESTS_PROGRAMS_H
#define TREFOIL_TESTS_PROGRAMS_H

#include "tests/harness/fixture.h"

/* A program that is not built yet. */
cl_program program_from(const char *source);

/* Runs kernel `k`, whose only argument is a pointer to an int, once, and returns that int. */
int program_answer(cl_program program);

/* The same for a source, which is built and released. */
int source_answer(const char *source, const char *options);

/* The build must give this error, with this in its log. */
void expect_build_error(const char *source, const char *options, cl_int error, const char *message);

/* Writes a file below the test's folder, which becomes the working directory. */
void write_test_file(const char *path, const char *text);

/* Gives the process an empty cache. Call it before the first build. */
void use_empty_cache(void);

#endif
