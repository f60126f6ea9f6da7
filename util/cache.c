/* SPDX-License-Identifier: MIT */

#include "util/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "util/build_id.h"
#include "util/helper.h"
#include "util/u_debug.h"
#include "util/u_dynarray.h"
#include "util/u_math.h"

/* Entries are spread over folders by their key's first digit. Each folder has an equal share of
 * the limit, so that none needs to know about the others.
 */
#define BUCKET_COUNT     16
#define DEFAULT_MAX_MIB  1024
#define DISK_BLOCK_SIZE  4096
#define KEY_DIGITS       (2 * sizeof(blake3_hash))
#define ENTRY_PATH_SIZE  (PATH_MAX + 2 * KEY_DIGITS)
#define SECONDS_PER_HOUR 3600

static struct {
   /* Empty if there is no cache. */
   char folder[PATH_MAX];
   uint64_t bucket_limit;
   struct cache_hasher build;
} cache;

static void
find_folder(void)
{
   const char *own = secure_getenv("TREFOIL_CACHE_DIR");
   const char *xdg = secure_getenv("XDG_CACHE_HOME");
   const char *home = secure_getenv("HOME");
   int length = 0;

   if (own && *own)
      length = snprintf(cache.folder, sizeof(cache.folder), "%s", own);
   else if (xdg && *xdg)
      length = snprintf(cache.folder, sizeof(cache.folder), "%s/trefoil", xdg);
   else if (home && *home)
      length = snprintf(cache.folder, sizeof(cache.folder), "%s/.cache/trefoil", home);

   if (length >= (int)sizeof(cache.folder))
      cache.folder[0] = '\0';
}

static void
hash_build(struct cache_hasher *hasher)
{
   _mesa_blake3_init(&hasher->state);

   const struct build_id_note *note = build_id_find_nhdr_for_addr(hash_build);
   if (note)
      cache_hasher_add(hasher, build_id_data(note), build_id_length(note));

   struct stat helper = {0};
   stat(helper_path(), &helper);
   cache_hasher_add(hasher, &helper.st_size, sizeof(helper.st_size));
   cache_hasher_add(hasher, &helper.st_mtim, sizeof(helper.st_mtim));
}

static void
cache_init_once(void)
{
   const int64_t mib = debug_get_num_option("TREFOIL_CACHE_MAX_MIB", DEFAULT_MAX_MIB);

   if (mib > 0) {
      cache.bucket_limit = (MIN2(mib, UINT32_MAX) << 20) / BUCKET_COUNT;
      find_folder();
   }
   hash_build(&cache.build);
}

static void
cache_init(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;

   pthread_once(&once, cache_init_once);
}

void
cache_hasher_init(struct cache_hasher *hasher, const char *stage)
{
   cache_init();
   *hasher = cache.build;
   cache_hasher_add(hasher, stage, strlen(stage));
}

void
cache_hasher_add(struct cache_hasher *hasher, const void *data, size_t size)
{
   _mesa_blake3_update(&hasher->state, &size, sizeof(size));
   _mesa_blake3_update(&hasher->state, data, size);
}

struct cache_key
cache_hasher_finish(struct cache_hasher *hasher)
{
   struct cache_key key;

   _mesa_blake3_final(&hasher->state, key.bytes);
   return key;
}

struct cache_key
cache_key_for(const char *stage, const void *data, size_t size)
{
   struct cache_hasher hasher;

   cache_hasher_init(&hasher, stage);
   cache_hasher_add(&hasher, data, size);
   return cache_hasher_finish(&hasher);
}

/* It ends the entry's file, and covers the key so that no entry passes for another. */
static struct cache_key
entry_checksum(const struct cache_key *key, const void *data, size_t size)
{
   struct cache_hasher hasher;

   _mesa_blake3_init(&hasher.state);
   cache_hasher_add(&hasher, key, sizeof(*key));
   cache_hasher_add(&hasher, data, size);
   return cache_hasher_finish(&hasher);
}

static bool
entry_path(const struct cache_key *key, char path[ENTRY_PATH_SIZE])
{
   char digits[KEY_DIGITS + 1];

   cache_init();
   _mesa_blake3_format(digits, key->bytes);
   snprintf(path, ENTRY_PATH_SIZE, "%s/%c/%s", cache.folder, digits[0], digits);
   return cache.folder[0] != '\0';
}

/* Entries hold machine code, so one that another user could have written is not used. */
static bool
entry_is_trusted(const struct stat *status)
{
   return S_ISREG(status->st_mode) && status->st_uid == geteuid() &&
          !(status->st_mode & (S_IWGRP | S_IWOTH)) &&
          status->st_size >= (off_t)sizeof(struct cache_key) &&
          (uint64_t)status->st_size <= cache.bucket_limit;
}

static void *
entry_read(int fd, const struct cache_key *key, size_t *size)
{
   struct stat status;
   if (fstat(fd, &status) != 0 || !entry_is_trusted(&status))
      return NULL;

   char *data = malloc(status.st_size);
   if (data && read(fd, data, status.st_size) == status.st_size) {
      *size = status.st_size - sizeof(struct cache_key);

      const struct cache_key checksum = entry_checksum(key, data, *size);
      if (memcmp(&checksum, data + *size, sizeof(checksum)) == 0) {
         /* Eviction goes by this time. */
         if (time(NULL) - status.st_mtime > SECONDS_PER_HOUR)
            futimens(fd, NULL);
         return data;
      }
   }
   free(data);
   return NULL;
}

void *
cache_get(const struct cache_key *key, size_t *size)
{
   char path[ENTRY_PATH_SIZE];
   if (!entry_path(key, path))
      return NULL;

   const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
   if (fd < 0)
      return NULL;

   void *data = entry_read(fd, key, size);
   close(fd);
   return data;
}

struct listed_entry {
   char name[KEY_DIGITS + sizeof(".XXXXXX")];
   int64_t used_ns;
   uint64_t size;
};

static int
compare_newest_first(const void *a, const void *b)
{
   const struct listed_entry *left = a, *right = b;

   return (left->used_ns < right->used_ns) - (left->used_ns > right->used_ns);
}

/* Only files named like ours, finished or not: the folder is the user's choice. */
static void
bucket_list(DIR *bucket, struct util_dynarray *entries)
{
   for (const struct dirent *file; (file = readdir(bucket));) {
      struct listed_entry entry;
      struct stat status;

      if (strspn(file->d_name, "0123456789abcdef") != KEY_DIGITS ||
          strlen(file->d_name) >= sizeof(entry.name) ||
          fstatat(dirfd(bucket), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
         continue;

      memcpy(entry.name, file->d_name, strlen(file->d_name) + 1);
      entry.used_ns = status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
      entry.size = align64(status.st_size, DISK_BLOCK_SIZE);

      struct listed_entry *slot = util_dynarray_grow(entries, struct listed_entry, 1);
      if (slot)
         *slot = entry;
   }
}

static void
bucket_trim(const char *path, uint64_t limit)
{
   DIR *bucket = opendir(path);
   if (!bucket)
      return;

   struct util_dynarray entries;
   util_dynarray_init(&entries, NULL);
   bucket_list(bucket, &entries);
   if (entries.size) {
      qsort(entries.data, util_dynarray_num_elements(&entries, struct listed_entry),
            sizeof(struct listed_entry), compare_newest_first);
   }

   uint64_t total = 0;
   util_dynarray_foreach (&entries, struct listed_entry, entry) {
      total += entry->size;
      if (total > limit)
         unlinkat(dirfd(bucket), entry->name, 0);
   }
   util_dynarray_fini(&entries);
   closedir(bucket);
}

/* Listing a full bucket takes milliseconds. It is trimmed to three quarters of its limit, and the
 * key draws lots so that this happens about 16 times while the last quarter fills.
 */
static void
bucket_make_room(const char *path, const struct cache_key *key, size_t size)
{
   uint64_t lot;
   memcpy(&lot, key->bytes + sizeof(lot), sizeof(lot));

   const uint64_t charge = align64(size, DISK_BLOCK_SIZE);
   if (lot % (cache.bucket_limit / 64) < charge)
      bucket_trim(path, MIN2(cache.bucket_limit / 4 * 3, cache.bucket_limit - charge));
}

static void
make_folders(char *path)
{
   if (mkdir(path, S_IRWXU) == 0 || errno != ENOENT)
      return;

   for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
      *slash = '\0';
      mkdir(path, S_IRWXU);
      *slash = '/';
   }
   mkdir(path, S_IRWXU);
}

/* Writing past the process's file size limit would raise SIGXFSZ. */
static bool
entry_fits(size_t size)
{
   struct rlimit limit;

   return size <= cache.bucket_limit && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
          size <= limit.rlim_cur;
}

void
cache_put(const struct cache_key *key, const void *data, size_t size)
{
   const size_t file_size = size + sizeof(struct cache_key);
   char path[ENTRY_PATH_SIZE];
   if (!entry_path(key, path) || !entry_fits(file_size))
      return;

   char *slash = strrchr(path, '/');
   *slash = '\0';
   make_folders(path);
   bucket_make_room(path, key, file_size);
   *slash = '/';

   char draft[sizeof(path) + sizeof(".XXXXXX")];
   snprintf(draft, sizeof(draft), "%s.XXXXXX", path);
   const int fd = mkostemp(draft, O_CLOEXEC);
   if (fd < 0)
      return;

   struct cache_key checksum = entry_checksum(key, data, size);
   const struct iovec parts[] = {{(void *)data, size}, {&checksum, sizeof(checksum)}};
   const bool written = writev(fd, parts, ARRAY_SIZE(parts)) == (ssize_t)file_size;

   if (close(fd) != 0 || !written || rename(draft, path) != 0)
      unlink(draft);
}
