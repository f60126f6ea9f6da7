/* SPDX-License-Identifier: MIT */

/* An OpenCL pipe in memory: this header, then a ring of packets. */

#ifndef TREFOIL_UTIL_PIPE_LAYOUT_H
#define TREFOIL_UTIL_PIPE_LAYOUT_H

#include <stdint.h>

#define PIPE_MAX_PACKET_SIZE 1024

/* Counts of packets since the pipe was made. Reservations may be committed in any order, so the
 * other end is told of them only at moments when none is open. No work-item ever waits for another.
 */
struct pipe_end {
   uint64_t reserved, committed, published;

   /* Each end has its own cache line. */
   uint64_t padding[5];
};

struct pipe_header {
   struct pipe_end reading, writing;
   uint32_t capacity, packet_size;

   /* Packets are aligned for any type. */
   uint32_t padding[30];
};

#endif
