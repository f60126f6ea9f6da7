/* SPDX-License-Identifier: MIT */

/* The threads that do the CPU device's work.
 *
 * A job is a range of items that may run in any order. A stream runs its jobs one after another,
 * and has a seat for each thread that may take part. The items are dealt out evenly to the seats.
 * A thread takes chunks from the front of its seat's share, and then from the other shares, so that
 * neighbouring items stay on one core and uneven work still balances. The last thread to leave a
 * job finishes it and starts the next.
 *
 * Seats are taken by the pool's workers, which are shared by all streams, and by threads that wait
 * for the stream. A seat is kept for such a thread if one helped with the previous job, so that it
 * does not compete with a worker for a core.
 *
 * One lock guards the pool and every stream. Chunks are taken without it.
 */

#ifndef CPU_POOL_H
#define CPU_POOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct cpu_stream;

/* The start of a block from malloc(), which the last reference frees. Also a pipe fence. */
struct cpu_job {
   /* No two threads use one seat at the same time. */
   void (*run)(struct cpu_job *job, unsigned seat, uint64_t begin, uint64_t end);
   /* Optional. Called before and after each series of run() calls that a thread makes. */
   void (*enter)(struct cpu_job *job, unsigned seat);
   void (*leave)(struct cpu_job *job, unsigned seat);
   /* Optional. Called once, after the last item and before any wait for the job returns. */
   void (*finish)(struct cpu_job *job);

   /* At least 1 and below 2^63. */
   uint64_t num_items;
   /* The fewest items that are worth handing out at once. */
   uint64_t grain;
   /* Likely to be over before a second thread could join in. */
   bool brief;

   /* For finish(): the time that all threads together spent on it. */
   uint64_t busy_ns;

   /* The rest is private. */
   atomic_uint references;
   atomic_uint state;
   struct cpu_job *next;
   struct cpu_stream *stream;
};

struct cpu_stream *cpu_stream_create(unsigned num_seats);

/* The stream must be idle. */
void cpu_stream_destroy(struct cpu_stream *stream);

/* Whether its jobs were dropped, because this process was forked while they ran. */
bool cpu_stream_is_lost(const struct cpu_stream *stream);

/* The caller gets a reference to the job. */
void cpu_stream_submit(struct cpu_stream *stream, struct cpu_job *job);

void cpu_job_reference(struct cpu_job **pointer, struct cpu_job *job);

bool cpu_job_is_done(struct cpu_job *job);

/* Helps with the job and those before it, so it can overrun the time-out by one chunk. */
bool cpu_job_wait(struct cpu_job *job, uint64_t timeout_ns);

#endif
