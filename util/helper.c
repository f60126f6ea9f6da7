/* SPDX-License-Identifier: MIT */

#include "util/helper.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "util/macros.h"

#define MAX_HELPERS         4
#define LAUNCHER_STACK_SIZE ((size_t)256 * 1024)
#define MAX_LAST_WORDS      2048

/* clone() by its other name, which sanitizers do not take for a fork(). */
int launcher_clone(int (*function)(void *), void *stack, int flags, void *data) __asm__("__clone");

struct helper {
   bool busy;
   bool running;
   int socket;
   /* Tells our socket from a file that took its number after the application closed it. */
   ino_t socket_inode;
   /* A memory file that is the helper's stdout and stderr. */
   int output;
};

static struct {
   pthread_mutex_t lock;
   pthread_cond_t released;
   struct helper helpers[MAX_HELPERS];
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .released = PTHREAD_COND_INITIALIZER};

static char path[PATH_MAX];

static void
find_helper(void)
{
   Dl_info library;
   char *file = dladdr(path, &library) ? realpath(library.dli_fname, NULL) : NULL;

   if (file) {
      *strrchr(file, '/') = '\0';
      snprintf(path, sizeof(path), "%s/../llvm/trefoil-compiler", file);
      free(file);
   }
   if (access(path, F_OK) != 0)
      snprintf(path, sizeof(path), "%s/trefoil-compiler", TREFOIL_LIBEXECDIR);
}

const char *
helper_path(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;

   pthread_once(&once, find_helper);
   return path;
}

static bool
helper_owns_socket(const struct helper *helper)
{
   struct stat status;

   return helper->running && fstat(helper->socket, &status) == 0 && S_ISSOCK(status.st_mode) &&
          status.st_ino == helper->socket_inode;
}

/* The helper ends when its socket closes. */
static void
helper_stop(struct helper *helper)
{
   if (helper_owns_socket(helper)) {
      close(helper->socket);
      close(helper->output);
   }
   helper->running = false;
}

/* An idle helper has nothing to say, so any event on its socket means that it has gone. */
static bool
helper_is_alive(const struct helper *helper)
{
   struct pollfd watch = {.fd = helper->socket, .events = POLLIN};

   return helper_owns_socket(helper) && poll(&watch, 1, 0) == 0;
}

static void
forget_helpers_after_fork(void)
{
   pthread_mutex_init(&pool.lock, NULL);
   pthread_cond_init(&pool.released, NULL);
   for (unsigned i = 0; i < MAX_HELPERS; i++) {
      helper_stop(&pool.helpers[i]);
      pool.helpers[i].busy = false;
   }
}

static void
lock_pool(void)
{
   pthread_mutex_lock(&pool.lock);
}

static void
unlock_pool(void)
{
   pthread_mutex_unlock(&pool.lock);
}

static void
watch_forks(void)
{
   pthread_atfork(lock_pool, unlock_pool, forget_helpers_after_fork);
}

struct launch {
   posix_spawn_file_actions_t files;
   posix_spawnattr_t attributes;
};

static int
launcher_main(void *data)
{
   const struct launch *launch = data;
   char *arguments[] = {path, NULL};

   return posix_spawn(NULL, path, &launch->files, &launch->attributes, arguments, environ);
}

/* Starts the helper from a short-lived process that sends no signal when it ends, so that the
 * application sees no SIGCHLD and has no child to wait for. Returns an errno value.
 */
static int
launch_orphan(struct launch *launch)
{
   char *stack = malloc(LAUNCHER_STACK_SIZE);
   if (!stack)
      return ENOMEM;

   sigset_t all, saved;
   sigfillset(&all);
   pthread_sigmask(SIG_SETMASK, &all, &saved);

   char *top = stack + LAUNCHER_STACK_SIZE;
   pid_t launcher = launcher_clone(launcher_main, top, CLONE_VM | CLONE_VFORK, launch);

   /* qemu-user and Valgrind make no process without an exit signal. */
   if (launcher < 0 && errno == EINVAL)
      launcher = launcher_clone(launcher_main, top, CLONE_VM | CLONE_VFORK | SIGCHLD, launch);

   int status = 0;
   int error = launcher < 0 ? errno : 0;
   if (launcher > 0 && waitpid(launcher, &status, __WALL) == launcher)
      error = WEXITSTATUS(status);

   pthread_sigmask(SIG_SETMASK, &saved, NULL);
   free(stack);
   return error;
}

static int
launch_helper(int socket, int output)
{
   struct launch launch;
   sigset_t none, all;

   sigemptyset(&none);
   sigfillset(&all);
   posix_spawnattr_init(&launch.attributes);
   posix_spawnattr_setsigmask(&launch.attributes, &none);
   posix_spawnattr_setsigdefault(&launch.attributes, &all);
   posix_spawnattr_setflags(&launch.attributes,
                            POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

   posix_spawn_file_actions_t *files = &launch.files;
   posix_spawn_file_actions_init(files);

   int error = ENOMEM;
   if (!posix_spawn_file_actions_adddup2(files, output, STDOUT_FILENO) &&
       !posix_spawn_file_actions_adddup2(files, output, STDERR_FILENO) &&
       !posix_spawn_file_actions_adddup2(files, socket, HELPER_SOCKET_FD) &&
       !posix_spawn_file_actions_addopen(files, STDIN_FILENO, "/dev/null", O_RDONLY, 0) &&
       !posix_spawn_file_actions_addclosefrom_np(files, HELPER_SOCKET_FD + 1))
      error = launch_orphan(&launch);

   posix_spawn_file_actions_destroy(files);
   posix_spawnattr_destroy(&launch.attributes);
   return error;
}

/* An application that has closed stdout must not find our socket in its place. */
static int
move_past_standard_fds(int fd)
{
   if (fd < 0 || fd > STDERR_FILENO)
      return fd;

   int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
   close(fd);
   return moved;
}

/* Returns an errno value. */
static int
helper_start(struct helper *helper)
{
   int ends[2];
   if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
      return errno;

   const int ours = move_past_standard_fds(ends[0]);
   const int theirs = move_past_standard_fds(ends[1]);
   const int output = move_past_standard_fds(memfd_create("trefoil-compiler", MFD_CLOEXEC));

   struct stat status = {0};
   const bool opened = ours >= 0 && theirs >= 0 && output >= 0 && fstat(ours, &status) == 0;
   const int error = opened ? launch_helper(theirs, output) : EMFILE;

   if (theirs >= 0)
      close(theirs);
   if (error) {
      if (ours >= 0)
         close(ours);
      if (output >= 0)
         close(output);
      return error;
   }

   helper->socket = ours;
   helper->socket_inode = status.st_ino;
   helper->output = output;
   helper->running = true;
   return 0;
}

static struct helper *
pool_acquire(void)
{
   static pthread_once_t once = PTHREAD_ONCE_INIT;
   pthread_once(&once, watch_forks);

   pthread_mutex_lock(&pool.lock);
   for (;;) {
      for (unsigned i = 0; i < MAX_HELPERS; i++) {
         if (!pool.helpers[i].busy) {
            pool.helpers[i].busy = true;
            pthread_mutex_unlock(&pool.lock);
            return &pool.helpers[i];
         }
      }
      pthread_cond_wait(&pool.released, &pool.lock);
   }
}

static void
pool_release(struct helper *helper)
{
   pthread_mutex_lock(&pool.lock);
   helper->busy = false;
   pthread_cond_signal(&pool.released);
   pthread_mutex_unlock(&pool.lock);
}

static bool PRINTFLIKE(2, 3) fail(struct helper_reply *reply, const char *format, ...)
{
   char *message;
   va_list arguments;

   va_start(arguments, format);
   const int length = vasprintf(&message, format, arguments);
   va_end(arguments);

   *reply = length < 0 ? (struct helper_reply){0} : (struct helper_reply){message, length};
   return false;
}

static void
helper_drain_output(const struct helper *helper)
{
   const off_t size = lseek(helper->output, 0, SEEK_CUR);
   if (size <= 0)
      return;

   if (getenv("TREFOIL_DEBUG")) {
      char text[4096];
      ssize_t count;
      for (off_t at = 0; (count = pread(helper->output, text, sizeof(text), at)) > 0; at += count)
         fwrite(text, 1, count, stderr);
   }
   if (ftruncate(helper->output, 0) == 0)
      lseek(helper->output, 0, SEEK_SET);
}

static bool
helper_report_death(struct helper *helper, struct helper_reply *reply)
{
   char last_words[MAX_LAST_WORDS];
   const off_t start = MAX2(lseek(helper->output, 0, SEEK_CUR) - MAX_LAST_WORDS, 0);
   const ssize_t count = pread(helper->output, last_words, sizeof(last_words), start);

   helper_drain_output(helper);
   helper_stop(helper);
   return fail(reply, "%.*serror: the compiler (%s) stopped without a result\n",
               (int)MAX2(count, 0), last_words, path);
}

static bool
helper_exchange(struct helper *helper, enum helper_job job, const void *request, size_t size,
                struct helper_reply *reply)
{
   if (!helper_is_alive(helper)) {
      const char *file = helper_path();

      /* A child that was forked now would keep the helper's end open, and hide its death. */
      lock_pool();
      helper_stop(helper);
      const int error = helper_start(helper);
      unlock_pool();
      if (error)
         return fail(reply, "error: cannot start the compiler (%s): %s\n", file, strerror(error));
   }

   uint64_t succeeded;
   if (!helper_send(helper->socket, job, request, size) ||
       !helper_receive(helper->socket, &succeeded, reply))
      return helper_report_death(helper, reply);

   helper_drain_output(helper);
   return succeeded;
}

bool
helper_run(enum helper_job job, const void *request, size_t size, struct helper_reply *reply)
{
   if (size > HELPER_MAX_MESSAGE)
      return fail(reply, "error: %zu bytes are too many for the compiler\n", size);

   struct helper *helper = pool_acquire();
   const bool succeeded = helper_exchange(helper, job, request, size, reply);
   pool_release(helper);
   return succeeded;
}
