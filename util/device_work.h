/* SPDX-License-Identifier: MIT */

/* How kernels enqueue kernels. This header is both C and OpenCL C.
 *
 * A kernel only appends records to a log. Between kernels the host reads the log, and runs what is
 * ready. So the two never touch this memory at once, and the host alone keeps dependencies and
 * reference counts.
 */

#ifndef TREFOIL_UTIL_DEVICE_WORK_H
#define TREFOIL_UTIL_DEVICE_WORK_H

#ifdef __OPENCL_C_VERSION__
typedef int int32_t;
typedef uint uint32_t;
typedef ulong uint64_t;
#else
#include <stdint.h>
#endif

/* A block's kernel is named by this and its id, as 16 hexadecimal digits. */
#define BLOCK_KERNEL_PREFIX "__trefoil_block_"

#define DEVICE_WORK_LOG_SIZE   (64 << 20)
#define DEVICE_WORK_MAX_EVENTS (1 << 20)

/* CLK_NULL_QUEUE, as kernels hold it. */
#define NO_QUEUE 1

/* clang's ndrange_t. A local size of 0 leaves the choice to us. */
struct work_range {
   uint32_t dimensions;
   uint64_t offset[3], global_size[3], local_size[3];
};

enum work_kind {
   WORK_COMMAND,
   WORK_RETAIN,
   WORK_RELEASE,
   WORK_SET_STATUS,
   WORK_CAPTURE_TIMES,
};

struct work_record {
   /* The size is a multiple of 8. */
   uint32_t kind, size;
   /* An index plus one, or 0 for none. */
   uint64_t event;
   /* A status, where to put the times, or a block's id, which is 0 for a marker. */
   uint64_t value;
};

/* Followed by the events that it waits for, the sizes of its local arguments, and the block. */
struct work_command {
   struct work_record record;
   struct work_range range;
   uint32_t num_waits, num_locals, block_size;
};

struct work_event {
   uint64_t times[2];
   int32_t status;
};

struct device_work {
   uint64_t default_queue;
   uint32_t max_group_size, subgroup_size;

   /* The upper half of each event's handle, which tells it from those of other launches. */
   uint32_t serial;

   /* A kernel takes the free events, from the last, and then those from num_events on. */
   uint32_t events_taken, num_free, num_events;

   /* `lost` is set when a record that cannot report failure does not fit. */
   uint32_t log_size, lost;

   uint64_t log[DEVICE_WORK_LOG_SIZE / 8];
   uint32_t free_events[DEVICE_WORK_MAX_EVENTS];
   struct work_event events[DEVICE_WORK_MAX_EVENTS];
};

#endif
