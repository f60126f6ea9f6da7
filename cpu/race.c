/* SPDX-License-Identifier: MIT */

#include <time.h>

#include "util/bitscan.h"

#include "race.h"

/* About the time that compiling takes. */
#define FIRST_RACE_NS           20000000
#define FIRST_RACE_NS_PER_INSTR 20000

/* The data may change, or a race mislead. Further ones get ever rarer. */
#define REMATCH_FACTOR 16

#define RACE_NS    4000000
#define MIN_PIECES 32

/* A tie goes to the form that the estimates chose. */
#define RIVAL_MARGIN 0.95

void
cpu_race_init(struct cpu_race *race, unsigned cost)
{
   race->due_ns = FIRST_RACE_NS + (uint64_t)FIRST_RACE_NS_PER_INSTR * cost;
}

void
cpu_race_start(struct cpu_race *race)
{
   race->due_ns = race->busy_ns * REMATCH_FACTOR;
   race->pieces = 0;
   for (unsigned side = 0; side < 2; side++)
      race->ns[side] = race->items[side] = 0;
   race->under_way = true;
}

unsigned
cpu_race_side(uint64_t piece, unsigned launch)
{
   return (util_bitcount64(piece) + launch) % 2;
}

uint64_t
cpu_race_clock(void)
{
   struct timespec now;
   clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
   return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

void
cpu_race_record(struct cpu_race *race, unsigned side, uint64_t items, uint64_t ns)
{
   race->ns[side] += ns;
   race->items[side] += items;
   if (++race->pieces < MIN_PIECES || race->ns[0] + race->ns[1] < RACE_NS || !race->items[!side])
      return;

   race->leader = (double)race->ns[1] * (double)race->items[0] <
                  RIVAL_MARGIN * (double)race->ns[0] * (double)race->items[1];
   race->under_way = false;
}
