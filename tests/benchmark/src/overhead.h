/* SPDX-License-Identifier: MIT */

/* The fixture and the cases of the overhead program. */

#ifndef OVERHEAD_H
#define OVERHEAD_H

#include "device.h"

/* Most commands a streaming case enqueues before it waits. */
#define STREAM_DEPTH 1000

/* A queue, and kernels that update one word of device memory. */
struct lane {
   cl_command_queue queue;
   cl_mem word;
   cl_uint expected; /* what the word must hold once the queue is idle */
   cl_kernel count;
   cl_kernel scramble;
};

struct rig {
   struct device dev;
   cl_program program;
   struct lane lanes[2];
};

/* Only run is mandatory.  It performs n operations, leaves the queues idle and
 * returns the seconds they took.  The words of both lanes are always checked
 * at the end; conclude checks and frees whatever else prepare set up.
 */
struct overhead_case {
   const char *name;
   double (*run)(struct rig *rig, unsigned n);
   void (*prepare)(struct rig *rig);
   void (*conclude)(struct rig *rig);
};

/* Each list ends with an empty entry. */
extern const struct overhead_case launch_cases[], event_cases[], memory_cases[], bulk_cases[];
extern const struct overhead_case transfer_cases[], pipe_cases[], command_cases[], program_cases[];

/* Makes a case's run(), called repeat_NAME, out of a function that does one operation. */
#define DEFINE_REPEATED(name)                               \
   static double repeat_##name(struct rig *rig, unsigned n) \
   {                                                        \
      const double start = now();                           \
      for (unsigned i = 0; i < n; i++)                      \
         name(rig);                                         \
      return now() - start;                                 \
   }

/* Those of this program, then NULL. */
extern const struct overhead_case *const case_lists[];

void rig_open(struct rig *rig, cl_device_id device);
void rig_check_and_close(struct rig *rig);

/* Enqueues one work-item; after and event may be NULL. */
void enqueue_item(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event);

/* Enqueues an increment of the lane's word. */
void lane_count(struct lane *lane, cl_event after, cl_event *event);

/* Sets all four arguments of the scramble kernel.  Its updates do not
 * commute, so lost arguments and a wrong order both show in the word.
 */
void lane_set_scramble(struct lane *lane, cl_uint seed);

void expect_word(cl_uint got, cl_uint expected);

#endif
