/* SPDX-License-Identifier: MIT */

#include "tests/api/programs.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

cl_program
program_from(const char *source)
{
   cl_int error;
   cl_program program = clCreateProgramWithSource(fixture_get()->context, 1, &source, NULL, &error);

   CHECK_CL(error);
   return program;
}

int
program_answer(cl_program program)
{
   cl_int error;
   cl_kernel kernel = clCreateKernel(program, "k", &error);
   CHECK_CL(error);

   int answer;
   cl_mem buffer = fixture_buffer(sizeof(answer), NULL);
   SET_ARG(kernel, 0, buffer);
   fixture_launch(kernel, 1, 0);
   fixture_read(buffer, &answer, sizeof(answer));

   CHECK_CL(clReleaseMemObject(buffer));
   CHECK_CL(clReleaseKernel(kernel));
   return answer;
}

int
source_answer(const char *source, const char *options)
{
   cl_program program = fixture_program(source, options);
   const int answer = program_answer(program);

   CHECK_CL(clReleaseProgram(program));
   return answer;
}

void
expect_build_error(const char *source, const char *options, cl_int error, const char *message)
{
   cl_program program = program_from(source);
   CHECK_EQ(clBuildProgram(program, 0, NULL, options, NULL, NULL), error);

   char *log = fixture_build_log(program);
   CHECK_CONTAINS(log, message);
   free(log);
   CHECK_CL(clReleaseProgram(program));
}

void
write_test_file(const char *path, const char *text)
{
   CHECK_EQ(chdir(test_temp_dir()), 0);

   for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
      char folder[PATH_MAX];
      snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
      mkdir(folder, S_IRWXU);
   }

   FILE *file = fopen(path, "w");
   CHECK(file);
   fputs(text, file);
   CHECK_EQ(fclose(file), 0);
}

void
use_empty_cache(void)
{
   char folder[PATH_MAX];

   snprintf(folder, sizeof(folder), "%s/cache", test_temp_dir());
   setenv("TREFOIL_CACHE_DIR", folder, true);
}
