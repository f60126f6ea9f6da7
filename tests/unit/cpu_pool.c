/* SPDX-License-Identifier: MIT */

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/os_time.h"

#include "cpu/pool.h"
#include "tests/harness/test.h"

#define NUM_SEATS 4
#define MAX_ITEMS 3000

/* Job number n takes each item's counter from n to n + 1. */
struct ledger {
   struct cpu_stream *stream;
   unsigned counters[MAX_ITEMS];
   atomic_bool seat_busy[NUM_SEATS];
   unsigned num_finished;
};

struct test_job {
   struct cpu_job base;
   struct ledger *ledger;
   unsigned number;
   atomic_uint *arrivals;
};

static struct cpu_stream *
make_stream(void)
{
   setenv("TREFOIL_CPU_THREADS", "4", true);
   struct cpu_stream *stream = cpu_stream_create(NUM_SEATS);
   CHECK(stream);
   return stream;
}

static struct cpu_job *
submit(struct cpu_stream *stream, struct test_job job)
{
   struct test_job *copy = test_alloc(sizeof(job));
   *copy = job;
   cpu_stream_submit(stream, &copy->base);
   return &copy->base;
}

static void
count_items(struct cpu_job *base, unsigned seat, uint64_t begin, uint64_t end)
{
   struct test_job *job = (struct test_job *)base;
   CHECK(!atomic_exchange(&job->ledger->seat_busy[seat], true));
   CHECK(begin < end && end <= base->num_items);
   for (uint64_t i = begin; i < end; i++)
      CHECK_EQ(job->ledger->counters[i]++, job->number);
   job->ledger->seat_busy[seat] = false;
}

static void
count_the_rest(struct cpu_job *base)
{
   struct test_job *job = (struct test_job *)base;
   CHECK_EQ(job->ledger->num_finished++, job->number);
   for (uint64_t i = 0; i < MAX_ITEMS; i++) {
      job->ledger->counters[i] += i >= base->num_items;
      CHECK_EQ(job->ledger->counters[i], job->number + 1);
   }
}

static void *
run_many_jobs(void *data)
{
   struct ledger *ledger = data;
   for (unsigned n = 0; n < 3000; n++) {
      struct cpu_job *job = submit(ledger->stream, (struct test_job){
                                                      .base.run = count_items,
                                                      .base.finish = count_the_rest,
                                                      .base.num_items = 1 + n * n % MAX_ITEMS,
                                                      .base.grain = 1 + n % 37,
                                                      .base.brief = n % 5 == 0,
                                                      .ledger = ledger,
                                                      .number = n,
                                                   });
      if (n % 11 == 0)
         cpu_job_wait(job, n);
      if (n % 3 == 2) {
         CHECK(cpu_job_wait(job, OS_TIMEOUT_INFINITE));
         CHECK_EQ(ledger->num_finished, n + 1);
      }
      cpu_job_reference(&job, NULL);
   }
   return NULL;
}

TEST(each_item_runs_once_and_jobs_run_in_order)
{
   static struct ledger ledgers[3];
   pthread_t threads[3];
   for (unsigned i = 0; i < 3; i++)
      ledgers[i].stream = make_stream();
   for (unsigned i = 0; i < 3; i++)
      CHECK_EQ(pthread_create(&threads[i], NULL, run_many_jobs, &ledgers[i]), 0);
   for (unsigned i = 0; i < 3; i++) {
      CHECK_EQ(pthread_join(threads[i], NULL), 0);
      cpu_stream_destroy(ledgers[i].stream);
   }
}

/* Returns only when `number` threads have arrived. */
static void
meet(struct cpu_job *base, unsigned seat, uint64_t begin, uint64_t end)
{
   struct test_job *job = (struct test_job *)base;
   (*job->arrivals)++;
   while (*job->arrivals < job->number)
      usleep(100);
}

static struct cpu_job *
submit_meeting(struct cpu_stream *stream, atomic_uint *arrivals, unsigned num_items,
               unsigned quorum)
{
   return submit(stream, (struct test_job){
                            .base = {.run = meet, .num_items = num_items, .grain = 1},
                            .number = quorum,
                            .arrivals = arrivals,
                         });
}

static void
poll_until_done(struct cpu_job *job)
{
   while (!cpu_job_is_done(job))
      usleep(100);
   cpu_job_reference(&job, NULL);
}

TEST(every_seat_is_filled_with_or_without_a_waiter)
{
   struct cpu_stream *stream = make_stream();

   atomic_uint arrivals = 0;
   struct cpu_job *job = submit_meeting(stream, &arrivals, NUM_SEATS, NUM_SEATS);
   CHECK(cpu_job_wait(job, OS_TIMEOUT_INFINITE));
   cpu_job_reference(&job, NULL);

   /* Nobody helps with this one, so no seat is kept in the next. */
   poll_until_done(submit_meeting(stream, &arrivals, 1, 0));
   arrivals = 0;
   poll_until_done(submit_meeting(stream, &arrivals, NUM_SEATS, NUM_SEATS));
   CHECK_EQ(arrivals, NUM_SEATS);
   cpu_stream_destroy(stream);
}

static void
check_signals_blocked(struct cpu_job *job, unsigned seat, uint64_t begin, uint64_t end)
{
   sigset_t blocked;
   CHECK_EQ(pthread_sigmask(SIG_BLOCK, NULL, &blocked), 0);
   CHECK(sigismember(&blocked, SIGINT) && sigismember(&blocked, SIGCHLD));
}

TEST(workers_start_on_demand_and_take_no_signals)
{
   long threads = test_process_status("Threads");
   struct cpu_stream *stream = make_stream();
   CHECK_EQ(test_process_status("Threads"), threads);

   poll_until_done(submit(
      stream, (struct test_job){{.run = check_signals_blocked, .num_items = 1, .grain = 1}}));
   CHECK(test_process_status("Threads") > threads);
   cpu_stream_destroy(stream);
}

static void
use_pool_after_fork(void *data)
{
   struct cpu_job *job = data;
   CHECK(cpu_job_wait(job, OS_TIMEOUT_INFINITE));
   CHECK(cpu_stream_is_lost(job->stream));

   atomic_uint arrivals = 0;
   poll_until_done(submit_meeting(make_stream(), &arrivals, 2, 0));
   _exit(EXIT_SUCCESS);
}

TEST(fork_loses_the_running_job_in_the_child_alone)
{
   struct cpu_stream *stream = make_stream();
   atomic_uint arrivals = 0;
   struct cpu_job *job = submit_meeting(stream, &arrivals, 1, 2);
   while (!arrivals)
      usleep(100);

   CHECK(!cpu_job_wait(job, 1000000));
   CHECK_EQ(test_in_child(use_pool_after_fork, job), 0);
   arrivals++;
   poll_until_done(job);
   CHECK(!cpu_stream_is_lost(stream));
   cpu_stream_destroy(stream);
}
