/* SPDX-License-Identifier: MIT */

#include "util/file_stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool
hash_contents(int fd, struct file_stamp *stamp)
{
   struct mesa_blake3 hasher;
   char chunk[16384];
   ssize_t count;

   _mesa_blake3_init(&hasher);
   while ((count = read(fd, chunk, sizeof(chunk))) > 0)
      _mesa_blake3_update(&hasher, chunk, count);
   _mesa_blake3_final(&hasher, stamp->hash);
   return count == 0;
}

bool
file_stamp_take(const char *path, struct file_stamp *stamp)
{
   *stamp = (struct file_stamp){0};

   const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
   if (fd < 0)
      return errno == ENOENT || errno == ENOTDIR;

   struct stat status;
   const bool taken =
      fstat(fd, &status) == 0 &&
      (S_ISDIR(status.st_mode) || (S_ISREG(status.st_mode) && hash_contents(fd, stamp)));
   close(fd);
   return taken;
}
