/* SPDX-License-Identifier: MIT */

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/detect_arch.h"
#include "util/futex.h"
#include "util/list.h"
#include "util/os_time.h"
#include "util/timespec.h"
#include "util/u_memory.h"
#include "util/u_thread.h"

#include "host.h"
#include "pool.h"

/* How long a thread with nothing to do spins before it sleeps: about the cost of waking it. */
#define SPIN_NS 100000

/* A job that has run for this long gets a worker in every free seat. */
#define PATIENCE_NS 50000

/* A chunk is at most this fraction of what is left of a share. */
#define CHUNKS_PER_SHARE 8

enum job_state {
   JOB_PENDING,
   JOB_AWAITED,
   JOB_DONE,
};

struct seat {
   alignas(CACHE_LINE_SIZE) _Atomic uint64_t next_item;
   uint64_t end_item;
   bool taken;
};

struct cpu_stream {
   /* In pool.streams while there is a job. */
   struct list_head link;
   struct cpu_job *head, *tail;
   bool lost;

   /* About the job at the head. */
   int64_t start_time;
   unsigned num_shares;
   unsigned num_seated, num_workers;
   atomic_uint max_workers;
   bool handed_out;
   bool helped;

   unsigned num_seats;
   struct seat seats[];
};

static struct {
   /* Mesa's iterators take the head for a stream, so it is aligned as one. */
   alignas(CACHE_LINE_SIZE) struct list_head streams;
   pthread_mutex_t lock;
   unsigned max_workers;

   /* A worker is seated, idle (awake, or about to be) or asleep. */
   unsigned num_workers, num_idle, num_asleep;
   sem_t alarm;

   /* Changes when a seat may have become free. Spinning threads watch it. */
   alignas(CACHE_LINE_SIZE) atomic_uint generation;
} pool = {
   /* It is held for far less time than a sleep would take. */
   .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
};

static int run_worker(void *data);

void
cpu_job_reference(struct cpu_job **pointer, struct cpu_job *job)
{
   if (job)
      atomic_fetch_add_explicit(&job->references, 1, memory_order_relaxed);
   if (*pointer && atomic_fetch_sub(&(*pointer)->references, 1) == 1)
      free(*pointer);
   *pointer = job;
}

bool
cpu_job_is_done(struct cpu_job *job)
{
   return atomic_load_explicit(&job->state, memory_order_acquire) == JOB_DONE;
}

static unsigned
count_free_seats(const struct cpu_stream *stream)
{
   return stream->handed_out ? 0 : stream->num_shares - stream->num_seated;
}

static unsigned
count_vacancies(const struct cpu_stream *stream)
{
   return MIN2(count_free_seats(stream), stream->max_workers - stream->num_workers);
}

static bool
start_worker(void)
{
   thrd_t thread;
   /* Seat 0 is the first choice of a waiting thread. */
   void *first_seat = (void *)(uintptr_t)(pool.num_workers + 1);
   if (u_thread_create(&thread, run_worker, first_seat) != thrd_success)
      return false;

   thrd_detach(thread);
   pool.num_workers++;
   return true;
}

/* Unlocks, having seen to it that a worker is on its way to each vacancy. */
static void
unlock_pool(void)
{
   unsigned vacancies = 0, alarms = 0;
   list_for_each_entry (struct cpu_stream, stream, &pool.streams, link)
      vacancies += count_vacancies(stream);

   for (; pool.num_idle < vacancies; pool.num_idle++) {
      if (pool.num_asleep) {
         pool.num_asleep--;
         alarms++;
      } else if (pool.num_workers == pool.max_workers || !start_worker()) {
         break;
      }
   }
   pthread_mutex_unlock(&pool.lock);

   for (; alarms; alarms--)
      sem_post(&pool.alarm);
}

static void
lock_pool(void)
{
   pthread_mutex_lock(&pool.lock);
}

static void
start_job(struct cpu_stream *stream)
{
   const struct cpu_job *job = stream->head;
   unsigned shares = MIN2(stream->num_seats, DIV_ROUND_UP(job->num_items, job->grain));
   uint64_t size = job->num_items / shares, extra = job->num_items % shares, next = 0;

   for (unsigned i = 0; i < shares; i++) {
      atomic_store_explicit(&stream->seats[i].next_item, next, memory_order_relaxed);
      next += size + (i < extra);
      stream->seats[i].end_item = next;
   }

   unsigned workers = job->brief ? 1 : MAX2(shares - stream->helped, 1);
   atomic_store_explicit(&stream->max_workers, workers, memory_order_relaxed);
   stream->num_shares = shares;
   stream->start_time = workers < shares ? os_time_get_nano() : 0;
   stream->handed_out = false;
   stream->helped = false;
   pool.generation++;
}

static void
open_all_seats(struct cpu_stream *stream)
{
   stream->max_workers = stream->num_shares;
   pool.generation++;
}

static void
mark_done(struct cpu_job *job)
{
   if (atomic_exchange(&job->state, JOB_DONE) == JOB_AWAITED)
      futex_wake((uint32_t *)&job->state, INT32_MAX);
}

static void
finish_job(struct cpu_stream *stream)
{
   struct cpu_job *job = stream->head;
   if (job->finish) {
      /* It may free much memory. Nobody joins a job that has been handed out. */
      pthread_mutex_unlock(&pool.lock);
      job->finish(job);
      lock_pool();
   }

   /* To the back, so that a busy stream does not starve the others. */
   list_del(&stream->link);
   stream->head = job->next;
   if (stream->head) {
      list_addtail(&stream->link, &pool.streams);
      start_job(stream);
   }

   mark_done(job);
   cpu_job_reference(&job, NULL);
}

/* Takes at most *count items, or returns false if the share is used up. */
static bool
take_chunk(struct seat *share, uint64_t grain, uint64_t *begin, uint64_t *count)
{
   uint64_t next = atomic_load_explicit(&share->next_item, memory_order_relaxed);
   if (next >= share->end_item)
      return false;

   uint64_t size = MAX2(MIN2((share->end_item - next) / CHUNKS_PER_SHARE, *count), grain);
   *begin = atomic_fetch_add_explicit(&share->next_item, size, memory_order_relaxed);
   if (*begin >= share->end_item)
      return false;

   *count = MIN2(size, share->end_item - *begin);
   return true;
}

static void
call_for_help_if_slow(struct cpu_stream *stream, int64_t now)
{
   if (atomic_load_explicit(&stream->max_workers, memory_order_relaxed) < stream->num_shares &&
       now - stream->start_time > PATIENCE_NS) {
      lock_pool();
      open_all_seats(stream);
      unlock_pool();
   }
}

/* Returns whether every item has been handed out; false means that the deadline came first. */
static bool
run_chunks(struct cpu_stream *stream, struct cpu_job *job, unsigned seat, int64_t deadline,
           int64_t *now)
{
   /* Chunks start small, so that a wrong guess about the job's length is soon noticed. */
   uint64_t begin, count = job->grain;

   for (unsigned i = 0; i < stream->num_shares; i++) {
      struct seat *share = &stream->seats[(seat + i) % stream->num_shares];
      for (; take_chunk(share, job->grain, &begin, &count); count *= 2) {
         job->run(job, seat, begin, begin + count);
         *now = os_time_get_nano();
         if (*now > deadline)
            return false;
         call_for_help_if_slow(stream, *now);
      }
   }
   return true;
}

/* Takes a free seat at the stream's first job, and works. Called and returns with the lock held. */
static void
take_part(struct cpu_stream *stream, unsigned seat, bool is_worker, int64_t deadline)
{
   struct cpu_job *job = stream->head;
   for (seat %= stream->num_shares; stream->seats[seat].taken;)
      seat = (seat + 1) % stream->num_shares;

   stream->seats[seat].taken = true;
   stream->num_seated++;
   stream->num_workers += is_worker;
   pool.num_idle -= is_worker;
   unlock_pool();

   int64_t start = os_time_get_nano(), end = start;
   if (job->enter)
      job->enter(job, seat);
   bool handed_out = run_chunks(stream, job, seat, deadline, &end);
   if (job->leave)
      job->leave(job, seat);

   lock_pool();
   stream->seats[seat].taken = false;
   stream->num_seated--;
   stream->num_workers -= is_worker;
   pool.num_idle += is_worker;
   job->busy_ns += end - start;

   stream->handed_out |= handed_out;
   if (!stream->handed_out)
      open_all_seats(stream);
   else if (stream->num_seated == 0)
      finish_job(stream);
}

static void
relax(void)
{
#if DETECT_ARCH_X86_64
   __builtin_ia32_pause();
#elif DETECT_ARCH_AARCH64
   __asm__ volatile("isb");
#endif
}

/* Drops the lock and spins until there is news, or the job, if any, is done. Returns false if the
 * deadline came first.
 */
static bool
spin(struct cpu_job *job, int64_t deadline)
{
   unsigned generation = pool.generation;
   unlock_pool();

   for (unsigned i = 1;; i++) {
      if (atomic_load_explicit(&pool.generation, memory_order_relaxed) != generation ||
          (job && cpu_job_is_done(job)))
         return true;
      if (i % 32 == 0 && os_time_get_nano() > deadline)
         return false;
      relax();
   }
}

static struct cpu_stream *
find_vacancy(void)
{
   list_for_each_entry (struct cpu_stream, stream, &pool.streams, link) {
      if (count_vacancies(stream))
         return stream;
   }
   return NULL;
}

/* A thread inherits the mask of its creator, which may be pinned to a single core. */
static void
use_process_affinity(void)
{
   cpu_set_t mask[CPU_MAX_UNITS / CPU_SETSIZE];
   if (sched_getaffinity(getpid(), sizeof(mask), mask) == 0)
      sched_setaffinity(0, sizeof(mask), mask);
}

static void
sleep_until_needed(void)
{
   pool.num_idle--;
   pool.num_asleep++;
   unlock_pool();
   while (sem_wait(&pool.alarm) != 0)
      continue;
}

static int
run_worker(void *data)
{
   u_thread_setname("trefoil-cpu");
   use_process_affinity();

   int64_t bedtime = 0;
   for (lock_pool();;) {
      struct cpu_stream *stream = find_vacancy();
      if (stream) {
         take_part(stream, (uintptr_t)data, true, INT64_MAX);
         bedtime = 0;
         continue;
      }

      int64_t now = os_time_get_nano();
      if (!bedtime)
         bedtime = now + SPIN_NS;

      /* One core is left to the application. */
      if (now < bedtime && pool.num_workers - pool.num_asleep < pool.max_workers) {
         spin(NULL, bedtime);
      } else {
         sleep_until_needed();
         bedtime = 0;
      }
      lock_pool();
   }
   return 0;
}

/* Returns when the job is done, or there has been nothing to do for a while. */
static void
help_with(struct cpu_job *job, int64_t deadline)
{
   lock_pool();
   while (!cpu_job_is_done(job)) {
      struct cpu_stream *stream = job->stream;
      int64_t now = os_time_get_nano();
      if (now > deadline)
         break;

      if (count_free_seats(stream)) {
         stream->helped = true;
         take_part(stream, 0, false, deadline);
         continue;
      }

      /* With every core taken by a worker, spinning would only slow one down. */
      bool has_core = stream->num_workers < pool.max_workers;
      stream->helped |= has_core;
      bool news = spin(job, has_core ? MIN2(deadline, now + SPIN_NS) : now);
      if (!news || cpu_job_is_done(job))
         return;
      lock_pool();
   }
   unlock_pool();
}

bool
cpu_job_wait(struct cpu_job *job, uint64_t timeout_ns)
{
   if (cpu_job_is_done(job) || timeout_ns == 0)
      return cpu_job_is_done(job);

   int64_t deadline =
      timeout_ns > INT64_MAX / 2 ? INT64_MAX : os_time_get_nano() + (int64_t)timeout_ns;
   help_with(job, deadline);

   struct timespec limit;
   timespec_from_nsec(&limit, deadline);
   while (!cpu_job_is_done(job) && os_time_get_nano() < deadline) {
      unsigned pending = JOB_PENDING;
      atomic_compare_exchange_strong(&job->state, &pending, JOB_AWAITED);
      futex_wait((uint32_t *)&job->state, JOB_AWAITED, &limit);
   }
   return cpu_job_is_done(job);
}

void
cpu_stream_submit(struct cpu_stream *stream, struct cpu_job *job)
{
   job->stream = stream;
   job->next = NULL;
   job->busy_ns = 0;
   atomic_init(&job->state, JOB_PENDING);
   atomic_init(&job->references, 2);

   lock_pool();
   if (stream->head) {
      stream->tail->next = job;
   } else {
      stream->head = job;
      list_addtail(&stream->link, &pool.streams);
      start_job(stream);
   }
   stream->tail = job;

   /* The system may refuse us any thread at all. */
   if (!pool.num_workers && start_worker())
      pool.num_idle++;
   bool alone = !pool.num_workers;
   unlock_pool();

   if (alone)
      cpu_job_wait(job, OS_TIMEOUT_INFINITE);
}

static void
reset_workers(void)
{
   list_inithead(&pool.streams);
   pool.num_workers = pool.num_idle = pool.num_asleep = 0;
   sem_init(&pool.alarm, 0, 0);
}

/* The workers are gone, and with them whatever they were in the middle of. */
static void
reset_in_child(void)
{
   list_for_each_entry (struct cpu_stream, stream, &pool.streams, link) {
      for (struct cpu_job *job = stream->head; job; job = job->next)
         job->state = JOB_DONE;
      for (unsigned i = 0; i < stream->num_seats; i++)
         stream->seats[i].taken = false;
      stream->head = NULL;
      stream->num_seated = stream->num_workers = 0;
      stream->lost = true;
   }
   reset_workers();
   unlock_pool();
}

static void
init_pool(void)
{
   pool.max_workers = cpu_host_get()->num_units;
   reset_workers();
   pthread_atfork(lock_pool, unlock_pool, reset_in_child);
}

struct cpu_stream *
cpu_stream_create(unsigned num_seats)
{
   static once_flag once = ONCE_FLAG_INIT;
   call_once(&once, init_pool);

   struct cpu_stream *stream =
      align_calloc(sizeof(*stream) + num_seats * sizeof(struct seat), CACHE_LINE_SIZE);
   if (stream) {
      stream->num_seats = num_seats;
      stream->helped = true;
   }
   return stream;
}

void
cpu_stream_destroy(struct cpu_stream *stream)
{
   align_free(stream);
}

bool
cpu_stream_is_lost(const struct cpu_stream *stream)
{
   return stream->lost;
}
