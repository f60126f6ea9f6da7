/* SPDX-License-Identifier: MIT */

/* Events and queues on a real device, with the faults that people met on other implementations. */

#include <dirent.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/harness/fixture.h"

#define OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

struct calls {
   atomic_int count;
   atomic_int status;
};

static void CL_CALLBACK
count_call(cl_event event, cl_int status, void *data)
{
   struct calls *calls = data;
   calls->status = status;
   calls->count++;
}

static void
sleep_until(const atomic_int *count, int wanted)
{
   while (*count < wanted)
      usleep(200);
   CHECK_EQ(*count, wanted);
}

static cl_event
user_event(void)
{
   return clCreateUserEvent(fixture_get()->context, NULL);
}

static cl_int
status_of(cl_event event)
{
   cl_int status;
   CHECK_CL(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, NULL));
   return status;
}

static cl_kernel
increment_kernel(cl_mem buffer)
{
   cl_kernel kernel = fixture_kernel(CL_SOURCE(kernel void inc(global int *p) { ++*p; }), NULL);
   SET_ARG(kernel, 0, buffer);
   return kernel;
}

static cl_event
launch(cl_command_queue queue, cl_kernel kernel, cl_event after)
{
   cl_event event;
   CHECK_CL(clEnqueueTask(queue, kernel, after != NULL, after ? &after : NULL, &event));
   return event;
}

static int
read_int(cl_mem buffer)
{
   int value;
   fixture_read(buffer, &value, sizeof(value));
   return value;
}

TEST(each_callback_fires_once_while_the_application_sleeps)
{
   cl_mem buffer = fixture_buffer(4, NULL);
   cl_event gate = user_event();
   cl_event event = launch(fixture_get()->queue, increment_kernel(buffer), gate);
   struct calls calls[CL_QUEUED] = {0};

   for (cl_int status = CL_COMPLETE; status < CL_QUEUED; status++)
      CHECK_CL(clSetEventCallback(event, status, count_call, &calls[status]));
   CHECK_EQ(calls[CL_SUBMITTED].count, 0);
   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));

   for (cl_int status = CL_COMPLETE; status < CL_QUEUED; status++) {
      sleep_until(&calls[status].count, 1);
      CHECK_EQ(calls[status].status, status);

      CHECK_CL(clSetEventCallback(event, status, count_call, &calls[status]));
      CHECK_EQ(calls[status].count, 2);
   }
   CHECK_EQ(read_int(buffer), 1);
}

TEST(callbacks_fire_on_failure)
{
   cl_mem buffer = fixture_buffer(4, NULL);
   cl_event gate = user_event();
   cl_event event = launch(fixture_get()->queue, increment_kernel(buffer), gate);
   struct calls of_gate = {0}, of_command = {0};

   CHECK_CL(clSetEventCallback(gate, CL_COMPLETE, count_call, &of_gate));
   for (cl_int status = CL_COMPLETE; status < CL_QUEUED; status++)
      CHECK_CL(clSetEventCallback(event, status, count_call, &of_command));
   CHECK_CL(clSetUserEventStatus(gate, -42));

   sleep_until(&of_gate.count, 1);
   sleep_until(&of_command.count, 3);
   CHECK_EQ(of_gate.status, -42);
   CHECK(of_command.status < 0);
   CHECK_EQ(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
   CHECK_EQ(read_int(buffer), 0);
}

static atomic_int num_released;

static void CL_CALLBACK
release_both(cl_event event, cl_int status, void *other)
{
   CHECK_CL(clSetUserEventStatus(other, CL_COMPLETE));
   CHECK_CL(clReleaseEvent(other));
   CHECK_CL(clReleaseEvent(event));
   num_released++;
}

TEST(a_callback_may_release_its_own_event)
{
   cl_command_queue queue = fixture_get()->queue;
   cl_kernel kernel = increment_kernel(fixture_buffer(4, NULL));
   cl_event gate = user_event();

   CHECK_CL(clSetEventCallback(gate, CL_COMPLETE, release_both, user_event()));
   CHECK_CL(
      clSetEventCallback(launch(queue, kernel, gate), CL_COMPLETE, release_both, user_event()));
   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));

   cl_event finished = launch(queue, kernel, NULL);
   CHECK_CL(clFinish(queue));
   CHECK_CL(clSetEventCallback(finished, CL_COMPLETE, release_both, user_event()));
   sleep_until(&num_released, 3);
}

#define RELAY_LENGTH 20000

static atomic_int relay_count;

static void CL_CALLBACK
relay(cl_event event, cl_int status, void *queue)
{
   CHECK_CL(clReleaseEvent(event));
   if (++relay_count < RELAY_LENGTH) {
      CHECK_CL(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
      CHECK_CL(clSetEventCallback(event, CL_COMPLETE, relay, queue));
   }
}

static void
run_on_small_stack(void *(*run)(void *), void *data)
{
   pthread_attr_t attributes;
   pthread_t thread;

   pthread_attr_init(&attributes);
   pthread_attr_setstacksize(&attributes, (size_t)256 << 10);
   CHECK_EQ(pthread_create(&thread, &attributes, run, data), 0);
   pthread_join(thread, NULL);
}

static void *
start_relay(void *queue)
{
   relay(user_event(), CL_COMPLETE, queue);
   return NULL;
}

TEST(callbacks_that_enqueue_do_not_recurse)
{
   run_on_small_stack(start_relay, fixture_get()->queue);
   sleep_until(&relay_count, RELAY_LENGTH);
}

struct setting {
   cl_event event;
   cl_int status;
};

static void *
set_status(void *data)
{
   const struct setting *setting = data;
   CHECK_CL(clSetUserEventStatus(setting->event, setting->status));
   return NULL;
}

static void
race_failure_against_completion(cl_device_id device)
{
   cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
   cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
   cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &(int){1}, NULL);
   cl_event gates[2] = {clCreateUserEvent(context, NULL), clCreateUserEvent(context, NULL)}, read;
   struct setting settings[2] = {{gates[0], -1}, {gates[1], CL_COMPLETE}};
   struct calls calls = {0};
   pthread_t threads[2];
   int destination = 7;

   CHECK_CL(clEnqueueReadBuffer(queue, buffer, false, 0, 4, &destination, 2, gates, &read));
   CHECK_CL(clSetEventCallback(read, CL_COMPLETE, count_call, &calls));
   for (int i = 0; i < 2; i++)
      CHECK_EQ(pthread_create(&threads[i], NULL, set_status, &settings[i]), 0);
   for (int i = 0; i < 2; i++) {
      pthread_join(threads[i], NULL);
      CHECK_CL(clReleaseEvent(gates[i]));
   }

   CHECK_CL(clFinish(queue));
   sleep_until(&calls.count, 1);
   CHECK(status_of(read) < 0);
   CHECK_EQ(destination, 7);

   CHECK_CL(clReleaseEvent(read));
   CHECK_CL(clReleaseMemObject(buffer));
   CHECK_CL(clReleaseCommandQueue(queue));
   CHECK_CL(clReleaseContext(context));
}

TEST(work_behind_a_failed_dependency_never_runs)
{
   for (int i = 0; i < 1000; i++)
      race_failure_against_completion(fixture_get()->device);
}

TEST(a_blocked_command_does_not_stall_an_out_of_order_queue)
{
   cl_command_queue queue = fixture_queue(OUT_OF_ORDER);
   cl_mem buffer = fixture_buffer(4, NULL);
   cl_kernel kernel = increment_kernel(buffer);
   cl_event gate = user_event();
   cl_event blocked = launch(queue, kernel, gate);
   cl_event independent = launch(queue, kernel, NULL);

   CHECK_CL(clWaitForEvents(1, &independent));
   CHECK_EQ(status_of(blocked), CL_QUEUED);
   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   CHECK_CL(clFinish(queue));
   CHECK_EQ(read_int(buffer), 2);
}

/* At this count a cost that grows with the commands before would run into the time-out. */
TEST(barriers_cost_the_same_however_many_came_before)
{
   const int count = 20000;

   for (int out_of_order = 0; out_of_order < 2; out_of_order++) {
      cl_command_queue queue = fixture_queue(out_of_order ? OUT_OF_ORDER : 0);
      cl_mem buffer = fixture_buffer(4, NULL);
      cl_kernel kernel = increment_kernel(buffer);
      cl_event gate = user_event();

      CHECK_CL(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
      for (int i = 0; i < count; i++) {
         CHECK_CL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
         CHECK_CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
      }
      CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
      CHECK_CL(clFinish(queue));
      CHECK_EQ(read_int(buffer), count);
   }
}

static void
run_long_chain(cl_command_queue queues[2], cl_int status)
{
   cl_event gate = user_event(), last = gate;

   CHECK_CL(clRetainEvent(gate));
   for (int i = 0; i < 1000000; i++) {
      cl_event next;
      CHECK_CL(clEnqueueMarkerWithWaitList(queues[i / 3 % 2], 1, &last, &next));
      CHECK_CL(clReleaseEvent(last));
      last = next;
   }

   run_on_small_stack(set_status, &(struct setting){gate, status});
   CHECK_EQ(clWaitForEvents(1, &last), status ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : 0);
   CHECK_CL(clReleaseEvent(last));
   CHECK_CL(clReleaseEvent(gate));
}

TEST(a_million_markers_unwind_in_a_loop)
{
   cl_command_queue queues[2] = {fixture_queue(0), fixture_queue(OUT_OF_ORDER)};
   const size_t before = mallinfo2().uordblks;

   run_long_chain(queues, CL_COMPLETE);
   run_long_chain(queues, -1);
   CHECK(mallinfo2().uordblks < before + (8 << 20));
}

TEST(releasing_an_unset_user_event_fails_its_dependents)
{
   cl_event gate = user_event(), marker;
   CHECK_CL(clEnqueueMarkerWithWaitList(fixture_get()->queue, 1, &gate, &marker));
   CHECK_CL(clReleaseEvent(gate));
   CHECK_CL(clFinish(fixture_get()->queue));
   CHECK(status_of(marker) < 0);
}

TEST(polling_alone_completes_work_across_released_queues)
{
   cl_mem buffer = fixture_buffer(4, NULL);
   cl_kernel kernel = increment_kernel(buffer);
   cl_event event = NULL;

   for (int i = 0; i < 8; i++) {
      cl_command_queue queue = fixture_queue(0);
      event = launch(queue, kernel, event);
      if (i % 2)
         CHECK_CL(clReleaseCommandQueue(queue));
   }

   for (cl_int last = CL_QUEUED; last != CL_COMPLETE;) {
      const cl_int status = status_of(event);
      CHECK(status <= last && status >= CL_COMPLETE);
      last = status;
   }
   CHECK_EQ(read_int(buffer), 8);
}

TEST(profiling_times_are_ordered)
{
   cl_command_queue queue = fixture_queue(CL_QUEUE_PROFILING_ENABLE);
   cl_mem buffer = fixture_buffer(8, NULL);
   cl_event events[3] = {launch(queue, increment_kernel(buffer), NULL)};
   CHECK_CL(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 4, 0, NULL, &events[1]));
   CHECK_CL(clEnqueueMarker(queue, &events[2]));
   CHECK_CL(clFinish(queue));

   cl_ulong now, host;
   CHECK_CL(clGetDeviceAndHostTimer(fixture_get()->device, &now, &host));
   for (unsigned e = 0; e < ARRAY_SIZE(events); e++) {
      cl_ulong last = 1, time;
      for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE;
           name++) {
         CHECK_CL(clGetEventProfilingInfo(events[e], name, sizeof(time), &time, NULL));
         CHECK(last <= time && time <= now);
         last = time;
      }
   }
}

/* The drivers have threads of their own, so ours is told by its name. */
static bool
has_frontend_thread(void)
{
   DIR *tasks = opendir("/proc/self/task");
   bool found = false;
   CHECK(tasks);

   for (const struct dirent *task = readdir(tasks); task; task = readdir(tasks)) {
      char path[300], name[32] = "";
      snprintf(path, sizeof(path), "/proc/self/task/%s/comm", task->d_name);
      FILE *file = fopen(path, "r");
      if (file) {
         found |= fgets(name, sizeof(name), file) && strstr(name, "trefoil-fences");
         fclose(file);
      }
   }
   closedir(tasks);
   return found;
}

TEST(sixteen_queues_start_no_thread)
{
   cl_mem buffer = fixture_buffer(4, NULL);
   cl_kernel kernel = increment_kernel(buffer);
   cl_event event = launch(fixture_get()->queue, kernel, NULL);
   CHECK_CL(clWaitForEvents(1, &event));
   const long threads = test_process_status("Threads");

   for (int i = 0; i < 16; i++)
      event = launch(fixture_queue(0), kernel, event);
   CHECK_CL(clWaitForEvents(1, &event));

   CHECK_EQ(read_int(buffer), 17);
   CHECK(!has_frontend_thread());
   if (fixture_device_is("cpu"))
      CHECK_EQ(test_process_status("Threads"), threads);
}

TEST(commands_without_a_finish_run_in_bounded_memory)
{
   cl_mem buffer = fixture_buffer(4, NULL);
   cl_kernel kernel = increment_kernel(buffer);
   const int count = (int)test_scaled(fixture_device_is("cpu") ? 1000000 : 100000);
   const size_t before = mallinfo2().uordblks;

   for (int i = 0; i < count; i++)
      CHECK_CL(clEnqueueTask(fixture_get()->queue, kernel, 0, NULL, NULL));
   CHECK(mallinfo2().uordblks < before + (128 << 20));
   CHECK_EQ(read_int(buffer), count);
}

TEST(launches_leave_no_arguments_behind)
{
   cl_kernel kernel = fixture_kernel(
      "struct big { int a[200]; }; kernel void k(global int *p, struct big s) { *p += s.a[1]; }",
      NULL);
   const struct {
      cl_int a[200];
   } big = {{0, 1}};
   cl_mem buffer = fixture_buffer(4, NULL);
   long warm = 0;

   SET_ARG(kernel, 0, buffer);
   SET_ARG(kernel, 1, big);
   for (int round = 1; round <= 60; round++) {
      for (int i = 0; i < 1000; i++)
         CHECK_CL(clEnqueueTask(fixture_get()->queue, kernel, 0, NULL, NULL));
      CHECK_EQ(read_int(buffer), round * 1000);
      warm = round == 20 ? test_process_status("VmRSS") : warm;
   }
   CHECK(test_process_status("VmRSS") - warm < 20 << 10);
}

TEST(bad_arguments_get_their_codes)
{
   const struct fixture *f = fixture_get();
   cl_context other = clCreateContext(NULL, 1, &f->device, NULL, NULL, NULL);
   cl_event foreign = clCreateUserEvent(other, NULL), event = user_event();
   cl_event wrong = (cl_event)f->queue, marker;
   cl_ulong time;

   CHECK_EQ(clEnqueueMarkerWithWaitList(f->queue, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
   CHECK_EQ(clEnqueueMarkerWithWaitList(f->queue, 0, &event, NULL), CL_INVALID_EVENT_WAIT_LIST);
   CHECK_EQ(clEnqueueMarkerWithWaitList(f->queue, 1, &wrong, NULL), CL_INVALID_EVENT_WAIT_LIST);
   CHECK_EQ(clEnqueueMarkerWithWaitList(f->queue, 1, &foreign, NULL), CL_INVALID_CONTEXT);
   CHECK_EQ(clEnqueueWaitForEvents(f->queue, 1, &wrong), CL_INVALID_EVENT);
   CHECK_EQ(clWaitForEvents(2, (cl_event[]){event, foreign}), CL_INVALID_CONTEXT);
   CHECK_EQ(clReleaseEvent(wrong), CL_INVALID_EVENT);
   CHECK_EQ(clFinish((cl_command_queue)event), CL_INVALID_COMMAND_QUEUE);
   CHECK_EQ(clSetEventCallback(event, CL_QUEUED, count_call, NULL), CL_INVALID_VALUE);

   CHECK_EQ(clSetUserEventStatus(event, CL_RUNNING), CL_INVALID_VALUE);
   CHECK_CL(clSetUserEventStatus(event, CL_COMPLETE));
   CHECK_EQ(clSetUserEventStatus(event, -1), CL_INVALID_OPERATION);

   CHECK_CL(clEnqueueMarker(f->queue, &marker));
   CHECK_EQ(clSetUserEventStatus(marker, CL_COMPLETE), CL_INVALID_EVENT);
   CHECK_EQ(clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, sizeof(time), &time, NULL),
            CL_PROFILING_INFO_NOT_AVAILABLE);
}
