/* SPDX-License-Identifier: MIT */

/* Large transfers.  Every operation changes its destination, so that none is
 * redundant, and all of the destination is checked at the end.
 */

#include <stdlib.h>

#include "overhead.h"

#define BYTES ((size_t)64 << 20)
#define WORDS (BYTES / sizeof(cl_uint))

static cl_mem source, target;
static cl_uint *wanted; /* what source holds, and target must end up with */
static cl_uint *fetched;

static void
upload(struct rig *rig, cl_mem buffer, size_t size)
{
   CHECK(clEnqueueWriteBuffer(rig->dev.queue, buffer, CL_TRUE, 0, size, wanted, 0, NULL, NULL));
   CHECK(clFinish(rig->dev.queue));
}

static void
download(struct rig *rig, cl_mem buffer)
{
   CHECK(clEnqueueReadBuffer(rig->dev.queue, buffer, CL_TRUE, 0, BYTES, fetched, 0, NULL, NULL));
}

static void
prepare(struct rig *rig)
{
   wanted = xalloc(BYTES);
   fetched = xalloc(BYTES);
   for (size_t i = 0; i < WORDS; i++)
      wanted[i] = (i + 1) * 0x9e3779b1u;

   source = make_buffer(&rig->dev, CL_MEM_COPY_HOST_PTR, BYTES, wanted);
   target = make_buffer(&rig->dev, CL_MEM_READ_WRITE, BYTES, NULL);
}

static void
change_source(struct rig *rig)
{
   wanted[0]++;
   upload(rig, source, sizeof(cl_uint));
}

static double
write_64m(struct rig *rig, unsigned n)
{
   double start = now();

   for (unsigned i = 0; i < n; i++) {
      wanted[0]++;
      upload(rig, target, BYTES);
   }
   return now() - start;
}

static double
read_64m(struct rig *rig, unsigned n)
{
   double total = 0;

   for (unsigned i = 0; i < n; i++) {
      change_source(rig);
      double start = now();
      download(rig, source);
      total += now() - start;
   }
   return total;
}

static double
copy_64m(struct rig *rig, unsigned n)
{
   double total = 0;

   for (unsigned i = 0; i < n; i++) {
      change_source(rig);
      double start = now();
      CHECK(clEnqueueCopyBuffer(rig->dev.queue, source, target, 0, 0, BYTES, 0, NULL, NULL));
      CHECK(clFinish(rig->dev.queue));
      total += now() - start;
   }
   return total;
}

static double
fill_64m(struct rig *rig, unsigned n)
{
   double start = now();

   for (unsigned i = 0; i < n; i++) {
      wanted[0]++;
      CHECK(clEnqueueFillBuffer(rig->dev.queue, target, wanted, sizeof(cl_uint), 0, BYTES, 0, NULL,
                                NULL));
      CHECK(clFinish(rig->dev.queue));
   }
   return now() - start;
}

static void
check_fetched(struct rig *rig)
{
   (void)rig;
   for (size_t i = 0; i < WORDS; i++)
      expect_word(fetched[i], wanted[i]);

   CHECK(clReleaseMemObject(source));
   CHECK(clReleaseMemObject(target));
   free(wanted);
   free(fetched);
}

static void
check_target(struct rig *rig)
{
   download(rig, target);
   check_fetched(rig);
}

static void
check_filled(struct rig *rig)
{
   for (size_t i = 1; i < WORDS; i++)
      wanted[i] = wanted[0];
   check_target(rig);
}

const struct overhead_case bulk_cases[] = {
   {"write_64m", write_64m, prepare, check_target},
   {"read_64m", read_64m, prepare, check_fetched},
   {"copy_64m", copy_64m, prepare, check_target},
   {"fill_64m", fill_64m, prepare, check_filled},
   {0},
};
