/* SPDX-License-Identifier: MIT */

/* Runs kernel cases: times them, dumps their outputs or checks them. */

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dump.h"

#define WARM_UP_SECONDS 0.1
#define CASE_SECONDS    0.4
#define MIN_LAUNCHES    3
#define MAX_LAUNCHES    200

static const char *device, *dump_folder, *check_folder;
static double scale = 1;

struct job {
   const char *path;
   char name[256];
};

static double
time_launches(struct launch *l)
{
   double times[MAX_LAUNCHES], deadline = now() + WARM_UP_SECONDS;
   unsigned count = 0;

   do {
      launch_run(l);
   } while (now() < deadline);

   /* What is checked afterwards must come from the timed launches. */
   launch_reset(l, ARG_OUT);

   deadline = now() + CASE_SECONDS;
   while (count < MIN_LAUNCHES || (count < MAX_LAUNCHES && now() < deadline))
      times[count++] = launch_run(l);
   return median(times, count);
}

static void
run_job(const void *data)
{
   const struct job *job = data;
   struct kernel_case c;
   struct launch l;

   case_load(&c, job->path, scale);
   launch_open(&l, &c, job->name, device);

   /* The first launch may run other code than later ones: check both. */
   launch_run(&l);
   if (check_folder)
      dump_check(&l, check_folder, job->name);

   if (dump_folder) {
      dump_write(&l, dump_folder, job->name);
      report_done();
   } else {
      double seconds = time_launches(&l);
      if (check_folder)
         dump_check(&l, check_folder, job->name);
      report_time(seconds);
   }

   launch_close(&l);
   case_free(&c);
}

static bool
run_file(const char *path)
{
   const char *slash = strrchr(path, '/'), *base = slash ? slash + 1 : path;
   struct job job = {.path = path};

   snprintf(job.name, sizeof(job.name), "%.*s", (int)strcspn(base, "."), base);
   return run_isolated(job.name, run_job, &job);
}

static bool
run_path(const char *path)
{
   char pattern[4096];
   glob_t files;
   bool ok = true;

   snprintf(pattern, sizeof(pattern), "%s/*.cl", path);
   if (glob(pattern, 0, NULL, &files))
      return run_file(path);

   for (size_t i = 0; i < files.gl_pathc; i++)
      ok &= run_file(files.gl_pathv[i]);
   globfree(&files);
   return ok;
}

int
main(int argc, char **argv)
{
   bool ok = true;
   int i = 1;

   for (; i + 1 < argc; i += 2) {
      if (!strcmp(argv[i], "--device"))
         device = argv[i + 1];
      else if (!strcmp(argv[i], "--scale"))
         scale = atof(argv[i + 1]);
      else if (!strcmp(argv[i], "--dump"))
         dump_folder = argv[i + 1];
      else if (!strcmp(argv[i], "--check"))
         check_folder = argv[i + 1];
      else
         break;
   }
   if (i == argc || argv[i][0] == '-' || !(scale > 0)) {
      fprintf(stderr, "usage: kernels [--device D] [--scale S] [--dump FOLDER] "
                      "[--check FOLDER] FILE|FOLDER...\n");
      return 2;
   }

   for (; i < argc; i++)
      ok &= run_path(argv[i]);
   return !ok;
}
