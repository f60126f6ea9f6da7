/* SPDX-License-Identifier: MIT */

#include "cpu/race.h"
#include "tests/harness/test.h"

/* Piece i holds work in proportion to i. */
static unsigned
winner(struct cpu_race *race, const uint64_t ns_per_work[2])
{
   cpu_race_start(race);
   for (uint64_t piece = 0; race->under_way; piece++) {
      const unsigned side = cpu_race_side(piece, 0);
      cpu_race_record(race, side, 1, piece * ns_per_work[side]);
      CHECK(piece < 1000);
   }
   return race->leader;
}

TEST(the_faster_side_wins_on_uneven_work)
{
   struct cpu_race race = {0};

   CHECK_EQ(winner(&race, (uint64_t[]){1000, 800}), 1);
   CHECK_EQ(winner(&race, (uint64_t[]){800, 1000}), 0);
   CHECK_EQ(winner(&race, (uint64_t[]){1000, 1000}), 0);
}

TEST(races_get_rarer)
{
   struct cpu_race race = {0};
   unsigned races = 0;

   cpu_race_init(&race, 100);
   for (unsigned ms = 0; ms < 1000000; ms++, race.busy_ns += 1000000) {
      if (cpu_race_is_due(&race)) {
         cpu_race_start(&race);
         races++;
      }
   }
   CHECK_EQ(races, 4);
}
