/* SPDX-License-Identifier: MIT */

/* trefoil-compiler: runs the jobs that util/helper.c sends, one at a time. */

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "compiler/glsl_types.h"
#include "util/ralloc.h"

#include "util/helper.h"
#include "llvm/jobs.h"
#include "llvm/simd/simd.h"

#define JOB_STACK_SIZE       ((size_t)256 << 20)
#define MAX_JOB_SECONDS      600
#define MAX_RESIDENT_MIB     4096
#define MAX_REPORTED_FRAMES  10
#define MEMORY_CHECK_MSEC    100
#define KEPT_FREE_MEMORY     (64 << 20)
#define LARGE_ALLOCATION_MIN (4 << 20)

typedef bool (*job_func)(const void *request, size_t size, struct blob *reply, char **error);

static const job_func jobs[HELPER_JOB_COUNT] = {
   [HELPER_JOB_COMPILE] = job_compile,  [HELPER_JOB_LINK] = job_link,
   [HELPER_JOB_INSPECT] = job_inspect,  [HELPER_JOB_LOWER] = job_lower,
   [HELPER_JOB_CODEGEN] = simd_compile,
};

static unsigned ticks_in_job;

void
job_log(void *log, const char *message)
{
   ralloc_strcat(log, message);
}

bool
job_fail(char **error, const char *message)
{
   *error = strdup(message);
   return false;
}

static bool
answer(uint64_t job, const struct helper_reply *request)
{
   struct blob reply;
   char *error = NULL;

   blob_init(&reply);
   __atomic_store_n(&ticks_in_job, 0, __ATOMIC_RELAXED);
   const bool succeeded = job < HELPER_JOB_COUNT &&
                          jobs[job](request->data, request->size, &reply, &error) &&
                          !reply.out_of_memory;
   fflush(NULL);

   const char *message = error ? error : "error: the compiler ran out of memory\n";
   const bool sent = succeeded ? helper_send(HELPER_SOCKET_FD, true, reply.data, reply.size)
                               : helper_send(HELPER_SOCKET_FD, false, message, strlen(message));
   free(error);
   blob_finish(&reply);
   return sent;
}

static void *
serve(void *unused)
{
   uint64_t job;
   struct helper_reply request;

   glsl_type_singleton_init_or_ref();
   while (helper_receive(HELPER_SOCKET_FD, &job, &request) && answer(job, &request))
      free(request.data);
   _exit(0);
}

/* Not getrusage(), whose peak starts at the application's. */
static long
resident_mib(void)
{
   char text[128] = "";
   const int fd = open("/proc/self/statm", O_RDONLY);
   if (fd < 0)
      return 0;

   const char *resident = read(fd, text, sizeof(text) - 1) > 0 ? strchr(text, ' ') : NULL;
   close(fd);
   return resident ? strtol(resident, NULL, 10) / ((1 << 20) / getpagesize()) : 0;
}

static void
check_limits(void)
{
   if (resident_mib() > MAX_RESIDENT_MIB) {
      dprintf(STDERR_FILENO, "error: compiling needs more than %d MiB\n", MAX_RESIDENT_MIB);
      _exit(1);
   }
   if (__atomic_add_fetch(&ticks_in_job, 1, __ATOMIC_RELAXED) >
       MAX_JOB_SECONDS * 1000 / MEMORY_CHECK_MSEC) {
      dprintf(STDERR_FILENO, "error: compiling takes more than %d s\n", MAX_JOB_SECONDS);
      _exit(1);
   }
}

/* The last of what the helper writes goes into the build log. */
static void
report_crash(int signal)
{
   void *frames[MAX_REPORTED_FRAMES];

   /* The context's callback gets only the start of this. */
   dprintf(STDERR_FILENO, "error: the compiler crashed with signal %d, in\n", signal);
   backtrace_symbols_fd(frames, backtrace(frames, ARRAY_SIZE(frames)), STDERR_FILENO);
   _exit(128 + signal);
}

static void
interrupt_poll(int signal)
{
}

/* Ends the process when the application has gone, even in the middle of a job, and holds jobs to
 * their limits. The timer counts processor time, so an idle helper does not wake.
 */
static void
supervise(const sigset_t *waiting_mask)
{
   const struct timeval period = {.tv_usec = MEMORY_CHECK_MSEC * 1000L};
   struct pollfd watch = {.fd = HELPER_SOCKET_FD, .events = POLLRDHUP};

   sigaction(SIGPROF, &(struct sigaction){.sa_handler = interrupt_poll}, NULL);
   setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
   while (ppoll(&watch, 1, NULL, waiting_mask) < 0 && errno == EINTR)
      check_limits();
}

int
main(void)
{
   struct stat socket;
   if (fstat(HELPER_SOCKET_FD, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
      fputs("trefoil-compiler is started by the OpenCL library, not by hand\n", stderr);
      return 2;
   }

#ifdef NDEBUG
   setrlimit(RLIMIT_CORE, &(struct rlimit){0});
#endif
   sigaction(SIGSEGV, &(struct sigaction){.sa_handler = report_crash, .sa_flags = SA_RESETHAND},
             NULL);
   mallopt(M_ARENA_MAX, 1);
   mallopt(M_TRIM_THRESHOLD, KEPT_FREE_MEMORY);
   mallopt(M_MMAP_THRESHOLD, LARGE_ALLOCATION_MIN);

   sigset_t timer, waiting_mask;
   sigemptyset(&timer);
   sigaddset(&timer, SIGPROF);
   pthread_sigmask(SIG_BLOCK, &timer, &waiting_mask);

   /* clang and NIR recurse as deeply as the program nests. */
   pthread_attr_t attributes;
   pthread_t thread;
   pthread_attr_init(&attributes);
   pthread_attr_setstacksize(&attributes, JOB_STACK_SIZE);
   if (pthread_create(&thread, &attributes, serve, NULL) != 0) {
      fputs("error: the compiler cannot start its thread\n", stderr);
      return 1;
   }

   supervise(&waiting_mask);
   _exit(0);
}
