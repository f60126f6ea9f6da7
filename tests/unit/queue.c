/* SPDX-License-Identifier: MIT */

/* Ordering, laziness and resets, exactly: the device finishes only what the test lets it. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "util/os_time.h"

#include "api/api.h"
#include "scripted_screen.h"
#include "tests/harness/fixture.h"

/* A command's letter when it is issued, and its capital when it is retired. */
static char history[64];

static void
note(int letter)
{
   const size_t length = strlen(history);
   if (length + 1 < sizeof(history))
      history[length] = (char)letter;
}

static cl_int
probe_issue(struct channel *channel, void *payload)
{
   const char letter = *(char *)payload;

   note(letter);
   if (letter == 's')
      os_time_sleep(2000);
   if (letter == 'e') {
      channel->error = CL_OUT_OF_RESOURCES;
      strcpy(channel->message, "refused");
   }
   return letter == 'x' ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static cl_int
probe_retire(struct channel *channel, void *payload, cl_int status)
{
   note(toupper(*(char *)payload));
   return status;
}

/* 's' takes two milliseconds, 'x' fails, and the driver reports an error for 'e'. */
static cl_int
try_probe(cl_command_queue queue, char letter, uint32_t flags, cl_event after, cl_event *event)
{
   static const struct command_ops ops = {probe_issue, probe_retire};

   struct enqueue enqueue;
   CHECK_CL(api_enqueue_init(&enqueue, queue, after != NULL, after ? &after : NULL, event));
   struct hard_event *command = hard_event_create(enqueue.queue, CL_COMMAND_TASK, &ops, 1, 0);
   command->payload[0] = letter;
   command->flags = flags;
   return api_submit(&enqueue, command, false);
}

static cl_event
probe(cl_command_queue queue, char letter, cl_event after)
{
   cl_event event;
   CHECK_CL(try_probe(queue, letter, 0, after, &event));
   return event;
}

static cl_int
status_of(cl_event event)
{
   cl_int status;
   CHECK_CL(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, NULL));
   return status;
}

static cl_event
user_event(void)
{
   return clCreateUserEvent(fixture_get()->context, NULL);
}

static void CL_CALLBACK
store_status(cl_event event, cl_int status, void *place)
{
   p_atomic_set((cl_int *)place, status);
}

TEST(issues_at_once_and_flushes_one_batch)
{
   cl_command_queue queue = fixture_queue(0);
   cl_event a = probe(queue, 'a', NULL);
   cl_event b = probe(queue, 'b', a);
   CHECK_STR(history, "ab");
   CHECK_EQ(script.flushes, 0);
   CHECK_EQ(event_status(event_from_handle(b)), CL_SUBMITTED);

   CHECK_CL(clFlush(queue));
   CHECK_CL(clFlush(queue));
   CHECK_EQ(script.flushes, 1);
   CHECK_EQ(status_of(a), CL_RUNNING);
   CHECK_EQ(status_of(b), CL_SUBMITTED);

   script_signal_all();
   CHECK_EQ(status_of(b), CL_COMPLETE);
   CHECK_STR(history, "abAB");
   CHECK_EQ(script.blocking_waits, 0);
   CHECK_EQ(script.live_fences, 0);
}

TEST(retires_only_finished_batches)
{
   cl_command_queue queue = fixture_queue(0);
   cl_event a = probe(queue, 'a', NULL);
   CHECK_CL(clFlush(queue));
   cl_event b = probe(queue, 'b', NULL);

   script.signalled = 1;
   CHECK_EQ(status_of(b), CL_RUNNING);
   CHECK_EQ(status_of(a), CL_COMPLETE);
   CHECK_STR(history, "abA");
}

TEST(finish_after_flush_waits_without_another_flush)
{
   cl_command_queue queue = fixture_queue(0);
   probe(queue, 'a', NULL);
   CHECK_CL(clFlush(queue));

   script.signal_on_wait = true;
   CHECK_CL(clFinish(queue));
   CHECK_STR(history, "aA");
   CHECK_EQ(script.blocking_waits, 1);
   CHECK_EQ(script.flushes, 1);
}

TEST(another_queue_waits_for_completion)
{
   cl_event a = probe(fixture_queue(0), 'a', NULL);
   cl_event b = probe(fixture_queue(0), 'b', a);
   CHECK_EQ(status_of(b), CL_QUEUED);
   CHECK_EQ(script.flushes, 1);

   script_signal_all();
   CHECK_EQ(status_of(b), CL_RUNNING);
   CHECK_STR(history, "aAb");
   CHECK_EQ(script.blocking_waits, 0);
}

TEST(waiting_drives_every_queue_on_the_way)
{
   const int64_t threads = test_process_status("Threads");
   cl_event event = NULL;
   for (int i = 0; i < 4; i++)
      event = probe(fixture_queue(0), (char)('a' + i), event);

   script.signal_on_wait = true;
   CHECK_CL(clWaitForEvents(1, &event));
   CHECK_STR(history, "aAbBcCdD");
   CHECK_EQ(test_process_status("Threads"), threads);
}

TEST(a_blocked_command_holds_up_only_an_in_order_queue)
{
   cl_command_queue in_order = fixture_queue(0);
   cl_command_queue out_of_order = fixture_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
   cl_event gate = user_event();

   probe(in_order, 'a', gate);
   probe(in_order, 'b', NULL);
   probe(out_of_order, 'c', gate);
   probe(out_of_order, 'd', NULL);
   CHECK_STR(history, "d");

   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK_STR(history, "dabc");
   CHECK_EQ(script.flushes, 2);
}

TEST(a_barrier_orders_an_out_of_order_queue_even_if_it_fails)
{
   cl_command_queue queue = fixture_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
   cl_event gate = user_event(), failing = user_event(), barrier;

   probe(queue, 'a', gate);
   CHECK_CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
   CHECK_CL(clEnqueueBarrierWithWaitList(queue, 1, &failing, &barrier));
   probe(queue, 'b', NULL);

   CHECK_CL(clSetUserEventStatus(failing, -5));
   CHECK(status_of(barrier) < 0);
   CHECK_STR(history, "");

   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK_STR(history, "ab");
}

TEST(errors_follow_wait_lists_and_not_queue_order)
{
   cl_command_queue queue = fixture_queue(0);
   cl_event gate = user_event();
   cl_event x = probe(queue, 'x', gate);
   cl_event b = probe(queue, 'b', x);
   probe(queue, 'c', NULL);

   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK_EQ(status_of(x), CL_OUT_OF_RESOURCES);
   CHECK_EQ(status_of(b), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
   CHECK_EQ(status_of(probe(queue, 'd', b)), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
   CHECK_STR(history, "xc");
}

TEST(a_failure_within_the_call_is_returned)
{
   cl_event event = NULL;
   CHECK_EQ(try_probe(fixture_queue(0), 'x', 0, NULL, &event), CL_OUT_OF_RESOURCES);
   CHECK_EQ(try_probe(fixture_queue(0), 'e', 0, NULL, &event), CL_OUT_OF_RESOURCES);
   CHECK(!event);
}

TEST(reading_host_memory_waits_for_its_writer)
{
   cl_command_queue queue = fixture_queue(0);
   CHECK_CL(try_probe(queue, 'w', COMMAND_WRITES_HOST, NULL, NULL));
   CHECK_CL(try_probe(queue, 'r', COMMAND_READS_HOST, NULL, NULL));
   CHECK_CL(try_probe(queue, 'i', COMMAND_NEEDS_IDLE, NULL, NULL));
   CHECK_STR(history, "w");
   CHECK_EQ(script.blocking_waits, 0);

   script.signal_on_wait = true;
   CHECK_CL(clFinish(queue));
   CHECK_STR(history, "wWrRiI");
}

TEST(a_callback_fires_while_the_application_sleeps)
{
   cl_event a = probe(fixture_queue(0), 'a', NULL);
   cl_event b = probe(fixture_queue(0), 'b', a);
   cl_int status = CL_QUEUED;
   CHECK_CL(clSetEventCallback(b, CL_COMPLETE, store_status, &status));

   os_time_sleep(10000);
   CHECK_EQ(p_atomic_read(&status), CL_QUEUED);

   p_atomic_set(&script.signalled, 2);
   while (p_atomic_read(&status) != CL_COMPLETE)
      os_time_sleep(1000);
   CHECK_STR(history, "aAbB");
}

TEST(a_reset_fails_the_batch_and_spares_new_queues)
{
   cl_command_queue queue = fixture_queue(0);
   cl_event a = probe(queue, 'a', NULL);
   cl_event b = probe(fixture_queue(0), 'b', a);

   script.reset = true;
   CHECK_EQ(clWaitForEvents(1, &b), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
   CHECK_EQ(status_of(a), CL_OUT_OF_RESOURCES);
   CHECK_EQ(try_probe(queue, 'c', 0, NULL, NULL), CL_OUT_OF_RESOURCES);
   CHECK_EQ(clFinish(queue), CL_OUT_OF_RESOURCES);
   CHECK_STR(history, "aA");

   CHECK_CL(clReleaseEvent(a));
   CHECK_CL(clReleaseCommandQueue(queue));
   script.reset = false;
   script.signal_at_once = true;
   cl_event d = probe(fixture_queue(0), 'd', NULL);
   CHECK_CL(clWaitForEvents(1, &d));
}

TEST(releasing_a_queue_flushes_it_and_keeps_its_context)
{
   cl_command_queue queue = fixture_queue(0);
   const unsigned contexts = script.contexts;

   CHECK_CL(try_probe(queue, 'a', 0, NULL, NULL));
   CHECK_CL(clReleaseCommandQueue(queue));
   CHECK_EQ(script.flushes, 1);
   CHECK_EQ(script.blocking_waits, 0);

   script_signal_all();
   fixture_queue(0);
   CHECK_STR(history, "aA");
   CHECK_EQ(script.contexts, contexts);
}

TEST(a_stream_without_finish_is_flushed_and_bounded)
{
   cl_command_queue queue = fixture_queue(0);
   script.signal_on_wait = true;

   for (unsigned i = 0; i < 100000; i++)
      CHECK_CL(try_probe(queue, 'a', 0, NULL, NULL));
   CHECK(script.flushes > 100 && script.flushes < 2000);
   CHECK(queue_from_handle(queue)->num_in_flight < 40000);
}

TEST(a_stream_of_writes_behind_reads_is_bounded)
{
   cl_command_queue queue = fixture_queue(0);
   script.signal_on_wait = true;

   for (unsigned i = 0; i < 100000; i++)
      CHECK_CL(try_probe(queue, 'a', i % 2 ? COMMAND_READS_HOST : COMMAND_WRITES_HOST, NULL, NULL));
   CHECK(queue_from_handle(queue)->num_pending < 40000);
}

TEST(sync_waits_after_each_command)
{
   setenv("TREFOIL_DEBUG", "sync", 1);
   script.signal_on_wait = true;
   cl_command_queue queue = fixture_queue(0);

   probe(queue, 'a', NULL);
   probe(queue, 'b', NULL);
   probe(queue, 'c', user_event());
   CHECK_STR(history, "aAbB");
}

/* Runs a slow command, and leaves it on the device for a while before it may complete. */
static cl_event
run_profiled(cl_command_queue queue)
{
   cl_event event = probe(queue, 's', NULL);
   CHECK_CL(clFlush(queue));
   os_time_sleep(20000);
   script_signal_all();
   CHECK_CL(clWaitForEvents(1, &event));
   return event;
}

/* Checks the order of all five times, and returns the duration. */
static uint64_t
read_duration(cl_event event)
{
   cl_ulong times[5];
   for (unsigned i = 0; i < ARRAY_SIZE(times); i++) {
      CHECK_CL(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + i, 8, &times[i], NULL));
      CHECK(times[i] >= (i ? times[i - 1] : 1));
   }
   CHECK(times[4] + 10000000 < (uint64_t)os_time_get_nano() || script.no_timestamp_queries);
   return times[3] - times[2];
}

TEST(timestamps_are_read_only_when_asked_for)
{
   script.clock_offset = 1ull << 60;
   cl_command_queue queue = fixture_queue(CL_QUEUE_PROFILING_ENABLE);
   CHECK_CL(try_probe(queue, 'a', 0, NULL, NULL));
   CHECK_EQ(script.queries_written, 0);

   cl_event event = run_profiled(queue);
   CHECK_EQ(script.queries_written, 2);
   CHECK_EQ(script.queries_read, 0);

   CHECK(read_duration(event) >= 2000000);
   CHECK_EQ(script.queries_read, 2);
}

TEST(timestamps_survive_a_wrapping_counter)
{
   script.timestamp_bits = 34;
   cl_command_queue queue = fixture_queue(CL_QUEUE_PROFILING_ENABLE);

   /* The counter wraps in the middle of the command. */
   script.clock_offset = -(uint64_t)os_time_get_nano() - 1000000;
   CHECK(read_duration(run_profiled(queue)) >= 2000000);
   CHECK(read_duration(run_profiled(queue)) >= 2000000);
}

TEST(timestamps_need_no_queries)
{
   script.no_timestamp_queries = true;
   CHECK(read_duration(run_profiled(fixture_queue(CL_QUEUE_PROFILING_ENABLE))) >= 2000000);
}
