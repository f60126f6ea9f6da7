/* SPDX-License-Identifier: MIT */

/* TREFOIL_DEBUG's reports, which a child makes as it exits. */

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/harness/fixture.h"

static void
run_workload(void *flags)
{
   char path[512];
   snprintf(path, sizeof(path), "%s/stderr", test_temp_dir());
   CHECK(freopen(path, "w", stderr));
   setenv("TREFOIL_DEBUG", flags, 1);
   setenv("TREFOIL_DEBUG_DIR", test_temp_dir(), 1);

   cl_mem buffer = fixture_buffer(4, "abc");
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void bump(global char *p) { ++*p; }), NULL);
   cl_event event;

   CHECK_EQ(clSetKernelArg(kernel, 5, sizeof(cl_mem), &buffer), CL_INVALID_ARG_INDEX);
   SET_ARG(kernel, 0, buffer);
   CHECK_CL(clEnqueueTask(fixture_queue(0), kernel, 0, NULL, &event));
   CHECK_CL(clEnqueueTask(fixture_get()->queue, kernel, 1, &event, NULL));
   CHECK_CL(clFinish(fixture_get()->queue));
}

/* The text of the one file that matches. */
static const char *
output(const char *pattern)
{
   static char text[1 << 16];
   glob_t found;

   snprintf(text, sizeof(text), "%s/%s", test_temp_dir(), pattern);
   CHECK_MSG(glob(text, 0, NULL, &found) == 0 && found.gl_pathc == 1, "%s", pattern);

   FILE *file = fopen(found.gl_pathv[0], "r");
   CHECK(file);
   text[fread(text, 1, sizeof(text) - 1, file)] = '\0';
   fclose(file);
   globfree(&found);
   return text;
}

static void
run_with(const char *flags)
{
   test_temp_dir();
   CHECK_EQ(test_in_child(run_workload, (void *)flags), 0);
}

TEST(nothing_is_said_by_default)
{
   run_with("");
   CHECK(!strstr(output("stderr"), "trefoil"));
}

TEST(errors_names_the_call_and_the_argument)
{
   run_with("errors");
   CHECK_CONTAINS(output("stderr"), "clSetKernelArg: kernel 'bump' has no argument 5");
}

TEST(perf_counts_each_kernel)
{
   run_with("perf");
   CHECK_CONTAINS(output("stderr"), "trefoil:          2 ");
   CHECK_CONTAINS(output("stderr"), fixture_device_is("cpu") ? "bump (SIMD width" : "bump\n");
}

TEST(trace_has_slices_and_their_dependencies)
{
   run_with("trace");
   const char *trace = output("trefoil-*-trace.json");
   CHECK_CONTAINS(trace, "\"name\":\"bump\",\"dur\":");
   CHECK_CONTAINS(trace, "{\"ph\":\"s\"");
   CHECK_CONTAINS(trace, "\"id\":1,\"bp\":\"e\"}]\n");
}

TEST(dump_saves_buffers_before_and_after)
{
   run_with("dump");
   CHECK_STR(output("*-000001-bump-0.before"), "abc");
   CHECK_STR(output("*-000001-bump-0.after"), "bbc");
   CHECK_STR(output("*-000002-bump-0.after"), "cbc");
}
