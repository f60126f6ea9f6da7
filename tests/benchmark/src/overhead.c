/* SPDX-License-Identifier: MIT */

/* Measures the seconds per operation of the runtime's common paths. */

#include <stdio.h>
#include <string.h>

#include "overhead.h"

#define CASE_SECONDS   0.35
#define BATCH_SECONDS  0.015
#define MAX_BATCH_SIZE (1u << 22)
#define MIN_BATCHES    3
#define MAX_BATCHES    15

static const char *device;

/* Doubles the batch until it lasts long enough twice in a row, so that one
 * hiccup cannot leave it too small.
 */
static unsigned
calibrate(const struct overhead_case *c, struct rig *rig)
{
   unsigned n = 1, long_enough = 0;

   while (long_enough < 2 && n < MAX_BATCH_SIZE) {
      double start = now();
      c->run(rig, n);
      if (now() - start >= BATCH_SECONDS) {
         long_enough++;
      } else {
         long_enough = 0;
         n *= 2;
      }
   }
   return n;
}

static void
run_case(const void *data)
{
   const struct overhead_case *c = data;
   struct rig rig;

   rig_open(&rig, device_find(device));
   if (c->prepare)
      c->prepare(&rig);

   /* Deferred compilation and first touches of memory are not measured. */
   c->run(&rig, 2);

   double deadline = now() + CASE_SECONDS, times[MAX_BATCHES];
   unsigned n = calibrate(c, &rig), count = 0;
   while (count < MIN_BATCHES || (count < MAX_BATCHES && now() < deadline))
      times[count++] = c->run(&rig, n) / n;

   if (c->conclude)
      c->conclude(&rig);
   rig_check_and_close(&rig);
   report_time(median(times, count));
}

int
main(int argc, char **argv)
{
   const char *only = NULL;
   bool list = false, found = false, ok = true;

   for (int i = 1; i < argc; i++) {
      if (!strcmp(argv[i], "--list")) {
         list = true;
      } else if (!strcmp(argv[i], "--device") && i + 1 < argc) {
         device = argv[++i];
      } else if (argv[i][0] != '-' && !only) {
         only = argv[i];
      } else {
         fprintf(stderr, "usage: overhead [--list] [--device D] [CASE]\n");
         return 2;
      }
   }

   for (unsigned i = 0; case_lists[i]; i++) {
      for (const struct overhead_case *c = case_lists[i]; c->name; c++) {
         if (only && strcmp(only, c->name) != 0)
            continue;
         found = true;
         if (list)
            puts(c->name);
         else
            ok &= run_isolated(c->name, run_case, c);
      }
   }
   if (!found)
      fail("no case is called %s", only);
   return !ok;
}
