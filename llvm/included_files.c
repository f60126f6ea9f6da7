/* SPDX-License-Identifier: MIT */

/* A cached compilation holds while the files that it read are unchanged, and no new file hides one
 * of them. clang says which files it read but not how they were named, so each is also stamped
 * under its name in every other folder that is searched.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "clc.h"
#include "util/hash_table.h"
#include "util/os_file.h"
#include "util/ralloc.h"
#include "util/set.h"

#include "util/file_stamp.h"
#include "llvm/jobs.h"

#define MAX_STAMPS 4096

static bool
text_is_repeatable(const char *text)
{
   return !strstr(text, "__has_include") && !strstr(text, "__DATE__") && !strstr(text, "__TIME");
}

/* A file that changed while clang ran may have been read before the change. */
static bool
file_is_repeatable(const char *path, const struct timespec *start)
{
   struct stat status;
   if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
       status.st_ctim.tv_sec > start->tv_sec ||
       (status.st_ctim.tv_sec == start->tv_sec && status.st_ctim.tv_nsec >= start->tv_nsec))
      return false;

   char *text = os_read_file(path, NULL);
   const bool repeatable = text && text_is_repeatable(text);
   free(text);
   return repeatable;
}

static bool
is_ours(const char *path)
{
   return strncmp(path, VIRTUAL_ROOT, strlen(VIRTUAL_ROOT)) == 0 ||
          strstr(path, "/opencl-c-base.h");
}

static struct set *
create_string_set(void *memory)
{
   return _mesa_set_create(memory, _mesa_hash_string, _mesa_key_string_equal);
}

/* Each ends with a slash, but for the working directory, which is empty. */
static struct set *
find_searched_folders(const struct clc_compile_args *args, struct set *files)
{
   struct set *folders = create_string_set(files);

   _mesa_set_add(folders, "");
   for (unsigned i = 0; i < args->num_args; i++) {
      const char *arg = args->args[i];
      if (strncmp(arg, "-I", 2) == 0 && !is_ours(arg + 2))
         _mesa_set_add(folders, ralloc_asprintf(files, "%s%s", arg + 2,
                                                strrchr(arg, 0)[-1] == '/' ? "" : "/"));
   }
   set_foreach (files, file) {
      const char *slash = strrchr(file->key, '/');
      if (slash)
         _mesa_set_add(folders,
                       ralloc_strndup(files, file->key, slash + 1 - (const char *)file->key));
   }
   return folders;
}

/* clang drops the "./" from the start of a path. */
static const char *
without_dot(const char *path)
{
   while (path[0] == '.' && path[1] == '/')
      path += 1 + strspn(path + 1, "/");
   return path;
}

static void
add_namesakes(struct set *paths, struct set *folders, const char *file)
{
   set_foreach (folders, found_in) {
      const char *prefix = without_dot(found_in->key);
      if (strncmp(without_dot(file), prefix, strlen(prefix)) != 0)
         continue;

      const char *name = without_dot(file) + strlen(prefix);
      if (*name == '/' && !*prefix)
         continue;

      set_foreach (folders, other)
         _mesa_set_add(paths, ralloc_asprintf(paths, "%s%s", without_dot(other->key), name));
   }
}

static bool
stamp_files(const struct clc_compile_args *args, struct set *files, struct blob *reply)
{
   struct set *folders = find_searched_folders(args, files);
   struct set *paths = create_string_set(files);

   set_foreach (files, file) {
      _mesa_set_add(paths, file->key);
      add_namesakes(paths, folders, file->key);
      if (paths->entries > MAX_STAMPS)
         return false;
   }

   set_foreach (paths, path) {
      struct file_stamp stamp;
      if (!file_stamp_take(path->key, &stamp))
         return false;
      blob_write_string(reply, path->key);
      blob_write_bytes(reply, &stamp, sizeof(stamp));
   }
   return true;
}

void
included_files_write(const struct clc_compile_args *args, struct set *files,
                     const struct timespec *start, struct blob *reply)
{
   set_foreach (files, file) {
      if (is_ours(file->key))
         _mesa_set_remove(files, file);
   }

   const intptr_t flag = blob_reserve_uint32(reply);
   bool repeatable = stamp_files(args, files, reply) && text_is_repeatable(args->source.value);

   for (unsigned i = 0; i < args->num_headers; i++)
      repeatable = repeatable && text_is_repeatable(args->headers[i].value);
   set_foreach (files, file)
      repeatable = repeatable && file_is_repeatable(file->key, start);
   if (flag >= 0)
      blob_overwrite_uint32(reply, flag, repeatable);
}
