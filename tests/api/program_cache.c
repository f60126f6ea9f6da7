/* SPDX-License-Identifier: MIT */

/* The helper process and the disk cache, as an application meets them. */

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/api/programs.h"

#define MAX_FD 256

static void
check_program(int number)
{
   char source[96];

   snprintf(source, sizeof(source), "kernel void k(global int *p) { *p = %d; }", number);
   CHECK_EQ(source_answer(source, NULL), number);
}

static void
check_programs(void *count)
{
   for (int i = 0; i < *(int *)count; i++)
      check_program(i);
}

/* Makes helpers the children of this process, so that it can count them and signal them. */
static void
adopt_helpers(void)
{
   CHECK_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
}

static pid_t
first_child(void)
{
   char path[64], text[32] = "";
   snprintf(path, sizeof(path), "/proc/self/task/%d/children", getpid());

   FILE *file = fopen(path, "r");
   if (!file)
      test_skip("the kernel does not list children");
   const bool any = fgets(text, sizeof(text), file);
   fclose(file);
   return any ? (pid_t)strtol(text, NULL, 10) : 0;
}

static void
check_without_helper(void *count)
{
   adopt_helpers();
   check_programs(count);
   CHECK(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
}

TEST(warm_start_needs_no_helper)
{
   use_empty_cache();
   CHECK_EQ(test_in_child(check_programs, &(int){2}), 0);
   CHECK_EQ(test_in_child(check_without_helper, &(int){2}), 0);
}

TEST(helper_ends_with_the_application)
{
   use_empty_cache();
   adopt_helpers();
   CHECK_EQ(test_in_child(check_programs, &(int){3}), 0);

   int helpers = 0;
   while (wait(NULL) > 0)
      helpers++;
   CHECK_EQ(helpers, 1);
}

TEST(killed_helper_is_replaced)
{
   use_empty_cache();
   adopt_helpers();
   check_program(1);

   const pid_t helper = first_child();
   CHECK(helper > 0);
   CHECK_EQ(kill(helper, SIGKILL), 0);
   CHECK_EQ(waitpid(helper, NULL, 0), helper);
   check_program(2);
}

static volatile sig_atomic_t signals_seen;

static void
count_signal(int signal)
{
   signals_seen++;
}

TEST(application_sees_no_child)
{
   use_empty_cache();
   signal(SIGCHLD, count_signal);
   check_program(1);
   expect_build_error("#pragma clang __debug crash", NULL, CL_BUILD_PROGRAM_FAILURE, "stopped");

   CHECK_EQ(signals_seen, 0);
   CHECK(waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD);
}

TEST(helper_holds_none_of_the_applications_files)
{
   int ends[2];
   char byte;

   use_empty_cache();
   CHECK_EQ(pipe2(ends, O_NONBLOCK), 0);
   check_program(1);
   close(ends[1]);
   CHECK_EQ(read(ends[0], &byte, 1), 0);
}

TEST(application_may_close_our_socket)
{
   use_empty_cache();
   check_program(1);

   const int null = open("/dev/null", O_WRONLY);
   int taken = -1;
   for (int fd = STDERR_FILENO + 1; fd < MAX_FD; fd++) {
      struct stat status;
      if (fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode) && (fcntl(fd, F_GETFD) & FD_CLOEXEC))
         taken = dup2(null, fd);
   }

   CHECK(taken >= 0);
   check_program(2);
   CHECK_EQ(write(taken, "x", 1), 1);
}

static void *
build_in_thread(void *first)
{
   for (int i = 0; i < 3; i++)
      check_program(*(int *)first + i);
   return NULL;
}

TEST(threads_build_side_by_side)
{
   pthread_t threads[6];
   int firsts[ARRAY_SIZE(threads)];

   use_empty_cache();
   fixture_get();
   for (unsigned i = 0; i < ARRAY_SIZE(threads); i++) {
      firsts[i] = 2 * (int)i;
      CHECK_EQ(pthread_create(&threads[i], NULL, build_in_thread, &firsts[i]), 0);
   }
   for (unsigned i = 0; i < ARRAY_SIZE(threads); i++)
      pthread_join(threads[i], NULL);
}

TEST(processes_share_one_cache)
{
   enum {
      PROCESSES = 8
   };
   int count = (int)test_scaled(8);

   use_empty_cache();
   for (int i = 0; i < PROCESSES; i++) {
      if (fork() == 0) {
         check_programs(&count);
         _exit(0);
      }
   }
   for (int i = 0, status; i < PROCESSES; i++) {
      CHECK(wait(&status) > 0);
      CHECK_EQ(status, 0);
   }
}

static int
damage_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
   CHECK_EQ(status->st_mode & (S_IRWXG | S_IRWXO), 0);
   if (type != FTW_F)
      return 0;

   const int fd = open(path, O_RDWR);
   const off_t at = test_random() % status->st_size;
   unsigned char byte;

   CHECK_EQ(pread(fd, &byte, 1, at), 1);
   byte ^= 1 << test_random() % 8;
   if (test_random() % 2)
      CHECK_EQ(pwrite(fd, &byte, 1, at), 1);
   else
      CHECK_EQ(ftruncate(fd, at), 0);
   return close(fd);
}

TEST(cache_is_private_and_survives_damage)
{
   umask(0);
   use_empty_cache();
   const char *folder = getenv("TREFOIL_CACHE_DIR");
   CHECK(folder);

   for (int round = 0; round < 3; round++) {
      CHECK_EQ(test_in_child(check_programs, &(int){2}), 0);
      CHECK_EQ(nftw(folder, damage_entry, 4, FTW_PHYS), 0);
   }
}

TEST(cache_that_cannot_be_made)
{
   setenv("TREFOIL_CACHE_DIR", "/dev/null/cache", true);
   check_program(1);
}

TEST(cache_entry_past_the_file_size_limit)
{
   use_empty_cache();
   setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
   check_program(1);

   struct rlimit limit;
   CHECK_EQ(getrlimit(RLIMIT_FSIZE, &limit), 0);
   const struct rlimit small = {.rlim_cur = 16, .rlim_max = limit.rlim_max};

   cl_program program = program_from("kernel void k(global int *p) { *p = 2; }");
   CHECK_EQ(setrlimit(RLIMIT_FSIZE, &small), 0);
   const cl_int error = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
   CHECK_EQ(setrlimit(RLIMIT_FSIZE, &limit), 0);
   CHECK_CL(error);
   CHECK_EQ(program_answer(program), 2);
}
