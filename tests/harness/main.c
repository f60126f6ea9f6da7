/* SPDX-License-Identifier: MIT */

/* Runs the registered tests, each in a child process. */

#include <errno.h>
#include <ftw.h>
#include <getopt.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "test.h"

enum outcome {
   PASSED,
   FAILED,
   SKIPPED,
   NUM_OUTCOMES
};

static struct test *tests, **tests_end = &tests;
static char temp_dir[PATH_MAX];

void
test_register(struct test *test)
{
   *tests_end = test;
   tests_end = &test->next;
}

const char *
test_temp_dir(void)
{
   return temp_dir;
}

static void
make_temp_dir(void)
{
   const char *parent = getenv("TMPDIR");
   snprintf(temp_dir, sizeof(temp_dir), "%s/trefoil-test-XXXXXX", parent ? parent : "/tmp");
   CHECK(mkdtemp(temp_dir));
}

static int
remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
   remove(path);
   return 0;
}

static void
remove_temp_dir(void)
{
   nftw(temp_dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static pid_t
start_test(const struct test *test, FILE *output, const sigset_t *signals)
{
   fflush(NULL);
   pid_t child = fork();
   CHECK(child >= 0);
   if (child > 0)
      return child;

   setpgid(0, 0);
   prctl(PR_SET_PDEATHSIG, SIGKILL);
   sigprocmask(SIG_SETMASK, signals, NULL);
   dup2(fileno(output), STDOUT_FILENO);
   dup2(fileno(output), STDERR_FILENO);
   test->run();
   exit(EXIT_SUCCESS);
}

/* Returns false if the test ran out of time. */
static bool
run_in_child(const struct test *test, FILE *output, int *status)
{
   sigset_t child_signal, old_signals;
   sigemptyset(&child_signal);
   sigaddset(&child_signal, SIGCHLD);
   sigprocmask(SIG_BLOCK, &child_signal, &old_signals);

   pid_t child = start_test(test, output, &old_signals);
   const struct timespec limit = {.tv_sec = (time_t)test_scaled(test->timeout_s)};
   bool in_time = true;
   while (waitpid(child, status, WNOHANG) == 0) {
      if (sigtimedwait(&child_signal, NULL, &limit) < 0 && errno != EINTR) {
         in_time = false;
         kill(-child, SIGKILL);
      }
   }

   sigprocmask(SIG_SETMASK, &old_signals, NULL);
   return in_time;
}

static void
show_output(FILE *output, const char *indent)
{
   char line[4096];
   rewind(output);
   while (fgets(line, sizeof(line), output))
      printf("%s%s%s", indent, line, strchr(line, '\n') ? "" : "\n");
}

static enum outcome
run_test(const struct test *test, const char *name, bool verbose)
{
   FILE *output = tmpfile();
   CHECK(output);

   int status = 0;
   bool in_time = run_in_child(test, output, &status);
   enum outcome outcome = FAILED;
   if (!in_time) {
      printf("FAIL %s: not done after %u s\n", name, test->timeout_s);
   } else if (WIFSIGNALED(status)) {
      printf("FAIL %s: %s\n", name, strsignal(WTERMSIG(status)));
   } else if (WEXITSTATUS(status) == TEST_SKIPPED) {
      outcome = SKIPPED;
      printf("SKIP %s\n", name);
   } else if (WEXITSTATUS(status) != EXIT_SUCCESS) {
      printf("FAIL %s\n", name);
   } else {
      outcome = PASSED;
      printf("PASS %s\n", name);
   }

   if (outcome != PASSED || verbose)
      show_output(output, "     ");
   fclose(output);
   return outcome;
}

static void
format_name(const struct test *test, char *name, size_t size)
{
   const char *file = basename(test->file);
   snprintf(name, size, "%.*s.%s", (int)strcspn(file, "."), file, test->name);
}

static bool
is_selected(const char *name, char **patterns)
{
   for (char **pattern = patterns; *pattern; pattern++) {
      if (strstr(name, *pattern))
         return true;
   }
   return !*patterns;
}

int
main(int argc, char **argv)
{
   int list = false, no_fork = false, verbose = false;
   const struct option options[] = {
      {"list", no_argument, &list, true},
      {"no-fork", no_argument, &no_fork, true},
      {"verbose", no_argument, &verbose, true},
      {0},
   };
   for (int c; (c = getopt_long(argc, argv, "", options, NULL)) != -1;) {
      if (c != 0) {
         fprintf(stderr,
                 "usage: %s [--list] [--no-fork] [--verbose] "
                 "[PART-OF-NAME...]\n",
                 argv[0]);
         return 2;
      }
   }

   unsigned counts[NUM_OUTCOMES] = {0};
   for (const struct test *test = tests; test; test = test->next) {
      char name[256];
      format_name(test, name, sizeof(name));
      if (!is_selected(name, argv + optind))
         continue;
      if (list) {
         puts(name);
         continue;
      }

      make_temp_dir();
      if (no_fork) {
         test->run();
         counts[PASSED]++;
      } else {
         counts[run_test(test, name, verbose)]++;
      }
      remove_temp_dir();
   }

   if (!list) {
      printf("%u skipped, %u passed, %u failed\n", counts[SKIPPED], counts[PASSED], counts[FAILED]);
   }
   return counts[FAILED] ? EXIT_FAILURE : EXIT_SUCCESS;
}
