/* SPDX-License-Identifier: MIT */

/* Whether lanes pay in a kernel that gathers or diverges depends on its data and on the processor.
 * So once such a kernel has used about as much time as a compilation takes, its other form is
 * compiled too. The two take turns on short pieces of the same launches, and the faster one stays.
 */

#ifndef CPU_RACE_H
#define CPU_RACE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Shared by all threads that launch or run a kernel. Side 0 is its first form, and 1 the rival. */
struct cpu_race {
   /* The time of all launches, and how much of it there is to be before the next race. */
   _Atomic uint64_t busy_ns, due_ns;
   atomic_bool under_way;
   atomic_uint leader;

   _Atomic uint64_t ns[2], items[2];
   atomic_uint pieces, launches;
};

/* `cost` is that of struct simd_code. */
void cpu_race_init(struct cpu_race *race, unsigned cost);

static inline bool
cpu_race_is_due(const struct cpu_race *race)
{
   return race->busy_ns >= race->due_ns;
}

void cpu_race_start(struct cpu_race *race);

/* Which side runs a piece of a launch. Neither gains if the work grows steadily along it. */
unsigned cpu_race_side(uint64_t piece, unsigned launch);

/* The calling thread's processor time, which other processes do not disturb. */
uint64_t cpu_race_clock(void);

/* Ends the race, if enough has been seen. */
void cpu_race_record(struct cpu_race *race, unsigned side, uint64_t items, uint64_t ns);

#endif
