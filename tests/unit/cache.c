/* SPDX-License-Identifier: MIT */

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/harness/test.h"
#include "util/cache.h"

static uint64_t bytes_on_disk;

static int
count_file(const char *path, const struct stat *status, int type, struct FTW *walk)
{
   bytes_on_disk += type == FTW_F ? status->st_size : 0;
   return 0;
}

static int
let_others_write(const char *path, const struct stat *status, int type, struct FTW *walk)
{
   return type == FTW_F ? chmod(path, 0666) : 0;
}

static bool
is_cached(const struct cache_key *key)
{
   size_t size;
   void *data = cache_get(key, &size);
   const bool found = data;

   free(data);
   return found;
}

TEST(stays_within_its_limit_and_keeps_the_newest)
{
   static uint8_t data[100 << 10];

   setenv("TREFOIL_CACHE_DIR", test_temp_dir(), true);
   setenv("TREFOIL_CACHE_MAX_MIB", "1", true);
   for (unsigned i = 0; i < 400; i++) {
      const struct cache_key key = cache_key_for("test", &i, sizeof(i));
      cache_put(&key, data, test_random() % (20 << 10));
      CHECK(is_cached(&key));
   }

   const struct cache_key too_large = cache_key_for("large", "", 0);
   cache_put(&too_large, data, sizeof(data));
   CHECK(!is_cached(&too_large));

   CHECK_EQ(nftw(test_temp_dir(), count_file, 4, FTW_PHYS), 0);
   CHECK(bytes_on_disk > 1 << 18 && bytes_on_disk <= 1 << 20);
}

TEST(ignores_entries_that_others_could_write)
{
   setenv("TREFOIL_CACHE_DIR", test_temp_dir(), true);

   const struct cache_key key = cache_key_for("test", "", 0);
   cache_put(&key, "code", 4);
   CHECK(is_cached(&key));
   CHECK_EQ(nftw(test_temp_dir(), let_others_write, 4, FTW_PHYS), 0);
   CHECK(!is_cached(&key));
}

TEST(a_limit_of_zero_turns_it_off)
{
   setenv("TREFOIL_CACHE_DIR", test_temp_dir(), true);
   setenv("TREFOIL_CACHE_MAX_MIB", "0", true);

   const struct cache_key key = cache_key_for("test", "", 0);
   cache_put(&key, "code", 4);
   CHECK(!is_cached(&key));
}
