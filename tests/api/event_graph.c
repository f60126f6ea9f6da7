/* SPDX-License-Identifier: MIT */

/* Random graphs of commands, enqueued by racing threads on in-order and out-of-order queues of two
 * devices, and compared with a model that runs them one after another.
 *
 * Each node owns a buffer of one number, computed from the buffers of up to two earlier nodes. It
 * is ordered after each of them by its wait list, by its queue's order, or by a barrier. A node
 * fails, and leaves its buffer alone, if and only if something in its wait list fails.
 */

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/harness/fixture.h"

#define NUM_NODES   96
#define NUM_THREADS 3
#define NUM_QUEUES  6
#define NUM_INPUTS  2

enum kind {
   KERNEL,
   COPY,
   WRITE,
   READ,
   MARKER,
   BARRIER,
   USER,
   NUM_KINDS
};

struct node {
   enum kind kind;
   unsigned thread, queue;
   struct node *inputs[NUM_INPUTS];
   bool listed[NUM_INPUTS];
   bool has_callback, flushes, polls;

   /* A user event that its thread sets when it comes to this node. */
   struct node *sets;

   /* The model's answers. */
   bool fails;
   cl_uint value;

   cl_uint constant, read_back;
   cl_mem buffer;
   _Atomic(cl_event) event;
   atomic_int num_calls, callback_status;
};

static struct {
   cl_context context;
   cl_command_queue queues[NUM_QUEUES], side_queue;
   cl_kernel kernels[NUM_THREADS];
   cl_mem zero;
   struct node nodes[NUM_NODES];
} graph;

static const char source[] =
   CL_SOURCE(kernel void mix(global uint *out, global const uint *a, global const uint *b, uint c) {
      *out = *a * 31 + *b * 17 + c;
   });

static bool
is_out_of_order(unsigned queue)
{
   return queue % 3 == 2;
}

static bool
one_in(unsigned n)
{
   return test_random() % n == 0;
}

static cl_uint
input_value(const struct node *node, unsigned i)
{
   return node->inputs[i] ? node->inputs[i]->value : 0;
}

static void
model_node(struct node *node)
{
   node->fails = node->kind == USER && one_in(6);
   for (unsigned i = 0; i < NUM_INPUTS; i++)
      node->fails |= node->listed[i] && node->inputs[i]->fails;

   if (node->fails)
      node->value = 0;
   else if (node->kind == KERNEL)
      node->value = input_value(node, 0) * 31 + input_value(node, 1) * 17 + node->constant;
   else if (node->kind == COPY)
      node->value = input_value(node, 0);
   else if (node->kind == WRITE)
      node->value = node->constant;
}

static void
plan_node(unsigned index)
{
   struct node *node = &graph.nodes[index];
   *node = (struct node){.buffer = node->buffer};

   node->kind = one_in(3) ? KERNEL : test_random() % NUM_KINDS;
   node->thread = test_random() % NUM_THREADS;
   node->queue = test_random() % NUM_QUEUES;
   node->constant = test_random();
   node->has_callback = one_in(5);
   node->flushes = one_in(8);
   node->polls = one_in(8);

   for (unsigned i = 0; i < NUM_INPUTS && index > 0 && node->kind != USER; i++) {
      if (one_in(4))
         continue;
      struct node *input = &graph.nodes[index - 1 - test_random() % MIN2(index, 12)];
      node->inputs[i] = input;
      node->listed[i] = input->kind == USER || input->queue != node->queue || one_in(3);
   }
   model_node(node);
}

static void
plan_graph(void)
{
   for (unsigned i = 0; i < NUM_NODES; i++)
      plan_node(i);

   /* Each user event is set at a free node from its own onwards. */
   for (unsigned i = NUM_NODES; i-- > 0;) {
      struct node *setter = &graph.nodes[i + test_random() % (NUM_NODES - i)];
      if (graph.nodes[i].kind == USER)
         (setter->sets ? &graph.nodes[i] : setter)->sets = &graph.nodes[i];
   }
}

static cl_event
await_enqueue(struct node *node)
{
   while (!node->event)
      sched_yield();
   return node->event;
}

static void CL_CALLBACK
on_finish(cl_event event, cl_int status, void *data)
{
   struct node *node = data;
   cl_event marker;

   CHECK_CL(clEnqueueMarkerWithWaitList(graph.side_queue, 1, &event, &marker));
   CHECK_CL(clReleaseEvent(marker));
   CHECK_CL(clReleaseEvent(event));
   node->callback_status = status;
   node->num_calls++;
}

static cl_event
enqueue_work(struct node *node, cl_uint n, const cl_event *waits)
{
   cl_command_queue queue = graph.queues[node->queue];
   cl_kernel kernel = graph.kernels[node->thread];
   cl_mem a = node->inputs[0] ? node->inputs[0]->buffer : graph.zero;
   cl_mem b = node->inputs[1] ? node->inputs[1]->buffer : graph.zero;
   cl_event event = NULL;

   switch (node->kind) {
   case KERNEL:
      SET_ARG(kernel, 0, node->buffer);
      SET_ARG(kernel, 1, a);
      SET_ARG(kernel, 2, b);
      SET_ARG(kernel, 3, node->constant);
      CHECK_CL(clEnqueueTask(queue, kernel, n, waits, &event));
      break;
   case COPY:
      CHECK_CL(clEnqueueCopyBuffer(queue, a, node->buffer, 0, 0, 4, n, waits, &event));
      break;
   case WRITE:
      CHECK_CL(
         clEnqueueWriteBuffer(queue, node->buffer, 0, 0, 4, &node->constant, n, waits, &event));
      break;
   case READ:
      CHECK_CL(clEnqueueReadBuffer(queue, a, 0, 0, 4, &node->read_back, n, waits, &event));
      break;
   case MARKER:
      CHECK_CL(clEnqueueMarkerWithWaitList(queue, n, waits, &event));
      break;
   case BARRIER:
      CHECK_CL(clEnqueueBarrierWithWaitList(queue, n, waits, &event));
      break;
   default:
      event = clCreateUserEvent(graph.context, NULL);
   }
   return event;
}

static void
enqueue_node(struct node *node)
{
   cl_command_queue queue = graph.queues[node->queue];
   cl_event waits[NUM_INPUTS];
   cl_uint num_waits = 0;

   for (unsigned i = 0; i < NUM_INPUTS; i++) {
      if (!node->inputs[i])
         continue;
      cl_event input = await_enqueue(node->inputs[i]);
      if (node->listed[i])
         waits[num_waits++] = input;
      else if (is_out_of_order(node->queue))
         CHECK_CL(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
   }

   cl_event event = enqueue_work(node, num_waits, num_waits ? waits : NULL);
   if (node->has_callback) {
      CHECK_CL(clRetainEvent(event));
      CHECK_CL(clSetEventCallback(event, CL_COMPLETE, on_finish, node));
   }
   node->event = event;

   if (node->flushes)
      CHECK_CL(clFlush(queue));
   if (node->polls)
      CHECK_CL(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &(cl_int){0}, NULL));
   if (node->sets)
      CHECK_CL(clSetUserEventStatus(await_enqueue(node->sets), node->sets->fails ? -1 : 0));
}

static void *
run_thread(void *data)
{
   const unsigned thread = *(const unsigned *)data;

   for (unsigned i = 0; i < NUM_NODES; i++) {
      if (graph.nodes[i].thread == thread)
         enqueue_node(&graph.nodes[i]);
   }

   for (unsigned i = NUM_NODES; i-- > 0;) {
      const struct node *node = &graph.nodes[i];
      if (node->thread == thread) {
         CHECK_EQ(clWaitForEvents(1, (cl_event[]){node->event}),
                  node->fails ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
      }
   }
   return NULL;
}

/* Also clears the buffer, for the next graph. */
static void
check_node(struct node *node, cl_command_queue queue)
{
   static const cl_uint zero = 0;
   cl_uint value;

   CHECK_CL(clEnqueueReadBuffer(queue, node->buffer, true, 0, 4, &value, 0, NULL, NULL));
   CHECK_CL(clEnqueueWriteBuffer(queue, node->buffer, false, 0, 4, &zero, 0, NULL, NULL));
   CHECK_EQ(value, node->value);
   CHECK_EQ(node->read_back, node->kind == READ && !node->fails ? input_value(node, 0) : 0);

   while (node->has_callback && !node->num_calls)
      sched_yield();
   CHECK_EQ(node->num_calls, node->has_callback);
   CHECK_EQ(node->callback_status < 0, node->has_callback && node->fails);
   CHECK_CL(clReleaseEvent(node->event));
}

static void
run_graph(void)
{
   pthread_t threads[NUM_THREADS];
   unsigned ids[NUM_THREADS];

   plan_graph();
   for (unsigned i = 0; i < NUM_THREADS; i++) {
      ids[i] = i;
      CHECK_EQ(pthread_create(&threads[i], NULL, run_thread, &ids[i]), 0);
   }
   for (unsigned i = 0; i < NUM_THREADS; i++)
      pthread_join(threads[i], NULL);

   cl_command_queue queue = graph.queues[one_in(2) ? 0 : 1];
   for (unsigned i = 0; i < NUM_NODES; i++)
      check_node(&graph.nodes[i], queue);
   CHECK_CL(clFinish(queue));
}

static cl_mem
create_cell(void)
{
   return clCreateBuffer(graph.context, CL_MEM_COPY_HOST_PTR, 4, &(cl_uint){0}, NULL);
}

/* The device under test, and the CPU beside it. */
static void
set_up(void)
{
   const char *device = getenv("TREFOIL_DEVICES");
   char both[64];
   snprintf(both, sizeof(both), "%s,cpu", device ? device : "cpu");
   setenv("TREFOIL_DEVICES", both, 1);

   cl_device_id devices[2];
   CHECK_CL(clGetDeviceIDs(fixture_get()->platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
   graph.context = clCreateContext(NULL, 2, devices, NULL, NULL, NULL);
   graph.side_queue = clCreateCommandQueue(graph.context, devices[0], 0, NULL);
   for (unsigned i = 0; i < NUM_QUEUES; i++) {
      const cl_bitfield order = is_out_of_order(i) ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
      const cl_bitfield profiling = i / 2 == 2 ? CL_QUEUE_PROFILING_ENABLE : 0;
      graph.queues[i] =
         clCreateCommandQueue(graph.context, devices[i % 2], order | profiling, NULL);
   }

   cl_program program =
      clCreateProgramWithSource(graph.context, 1, (const char *[]){source}, NULL, NULL);
   CHECK_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
   for (unsigned i = 0; i < NUM_THREADS; i++)
      graph.kernels[i] = clCreateKernel(program, "mix", NULL);
   CHECK_CL(clReleaseProgram(program));

   graph.zero = create_cell();
   for (unsigned i = 0; i < NUM_NODES; i++)
      graph.nodes[i].buffer = create_cell();
}

static void CL_CALLBACK
on_context_destroyed(cl_context context, void *destroyed)
{
   *(atomic_bool *)destroyed = true;
}

/* Every object keeps the context alive, so its end shows that none has leaked. */
static void
tear_down(void)
{
   static atomic_bool destroyed;

   for (unsigned i = 0; i < NUM_NODES; i++)
      CHECK_CL(clReleaseMemObject(graph.nodes[i].buffer));
   for (unsigned i = 0; i < NUM_THREADS; i++)
      CHECK_CL(clReleaseKernel(graph.kernels[i]));
   for (unsigned i = 0; i < NUM_QUEUES; i++)
      CHECK_CL(clReleaseCommandQueue(graph.queues[i]));
   CHECK_CL(clReleaseCommandQueue(graph.side_queue));
   CHECK_CL(clReleaseMemObject(graph.zero));

   CHECK_CL(clSetContextDestructorCallback(graph.context, on_context_destroyed, &destroyed));
   CHECK_CL(clReleaseContext(graph.context));
   while (!destroyed)
      sched_yield();
}

TEST(matches_a_sequential_model)
{
   set_up();
   for (uint64_t seed = 1; seed <= test_scaled(100); seed++) {
      test_random_seed(seed);
      run_graph();
   }
   tear_down();
}
