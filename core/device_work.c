/* SPDX-License-Identifier: MIT */

/* Runs a launch that enqueues kernels, and all its descendants: the host's side of
 * util/device_work.h. It is all done within the issue of the first launch, one kernel at a time.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/os_time.h"
#include "util/u_dynarray.h"
#include "util/u_math.h"

#include "core/device_queue.h"
#include "core/launch_private.h"

struct waiter {
   struct waiter *next;
   struct task *task;
};

/* A kernel, a marker or a capture of times. Its record's lists follow it, then its waiters. */
struct task {
   /* In the run's list of ready tasks, or of the others. */
   struct list_head link;
   struct task *parent;

   /* Events that it still waits for; itself and its children, until each is complete. */
   uint32_t num_waits, num_unfinished;
   cl_int status;
   uint64_t start, end;
   struct waiter *waiters;
   struct work_command command;
   uint64_t lists[];
};

struct event_state {
   struct waiter *waiters;
   /* Besides the one that it is born with. */
   int32_t extra_refs;
};

struct run {
   struct channel *channel;
   struct launch *first;
   struct device_work *work;
   struct list_head ready, others;
   struct util_dynarray events;
   struct kernel_code *last_code;
   uint64_t last_id;

   /* For the block of the kernel that runs, aligned for any type. */
   void *block;
   size_t block_capacity;
};

static struct event_state *
find_event(struct run *run, uint64_t number)
{
   const bool exists = number - 1 < util_dynarray_num_elements(&run->events, struct event_state);
   return exists ? util_dynarray_element(&run->events, struct event_state, number - 1) : NULL;
}

static struct work_event *
shared_event(struct run *run, uint64_t number)
{
   return &run->work->events[number - 1];
}

static void
release_event(struct run *run, uint64_t number)
{
   struct event_state *event = find_event(run, number);
   struct device_work *work = run->work;

   if (event->extra_refs-- == 0 && !event->waiters && work->num_free < DEVICE_WORK_MAX_EVENTS) {
      event->extra_refs = 0;
      work->free_events[work->num_free++] = number - 1;
   }
}

/* Times are captured before the event's other dependents look at them. */
static void
drop_wait(struct run *run, struct task *task, cl_int status)
{
   task->status = MIN2(task->status, status);
   if (--task->num_waits)
      return;

   list_del(&task->link);
   if (task->command.record.kind == WORK_CAPTURE_TIMES)
      list_add(&task->link, &run->ready);
   else
      list_addtail(&task->link, &run->ready);
}

static void
finish_event(struct run *run, uint64_t number, cl_int status)
{
   struct event_state *event = find_event(run, number);

   shared_event(run, number)->status = status;
   for (; event->waiters; event->waiters = event->waiters->next)
      drop_wait(run, event->waiters->task, status);
}

static void
wait_for_event(struct run *run, struct waiter *waiter, uint64_t number)
{
   struct event_state *event = find_event(run, number);
   const cl_int status = event ? shared_event(run, number)->status : CL_INVALID_EVENT;

   if (status > CL_COMPLETE) {
      waiter->next = event->waiters;
      event->waiters = waiter;
   } else {
      drop_wait(run, waiter->task, status);
   }
}

static cl_int
add_task(struct run *run, struct task *parent, const struct work_command *command,
         const uint64_t *lists, size_t lists_size)
{
   struct task *task =
      malloc(sizeof(*task) + lists_size + command->num_waits * sizeof(struct waiter));
   if (!task)
      return CL_OUT_OF_HOST_MEMORY;

   *task = (struct task){
      .parent = parent,
      .num_waits = command->num_waits + 1,
      .num_unfinished = 1,
      .waiters = (struct waiter *)((char *)task->lists + lists_size),
      .command = *command,
   };
   memcpy(task->lists, lists, lists_size);
   list_addtail(&task->link, &run->others);
   parent->num_unfinished++;

   struct event_state *own = find_event(run, command->record.event);
   if (own)
      own->extra_refs++;
   for (uint32_t i = 0; i < command->num_waits; i++) {
      task->waiters[i].task = task;
      wait_for_event(run, &task->waiters[i], lists[i]);
   }
   drop_wait(run, task, CL_COMPLETE);
   return CL_SUCCESS;
}

static cl_int
fail(struct run *run, const char *reason)
{
   const struct kernel_code *code = run->first->code;
   return context_error(code->executable->base.context, CL_OUT_OF_RESOURCES,
                        "kernel '%s' or one that it enqueued %s", code->name, reason);
}

static cl_int
read_command(struct run *run, struct task *parent, const struct work_command *command)
{
   const size_t size = command->record.size;
   if (size < sizeof(*command) ||
       sizeof(uint64_t) * ((uint64_t)command->num_waits + command->num_locals) +
             command->block_size >
          size - sizeof(*command))
      return fail(run, "has overwritten its queue");
   return add_task(run, parent, command, (const uint64_t *)(command + 1), size - sizeof(*command));
}

static cl_int
read_record(struct run *run, struct task *parent, const struct work_record *record)
{
   if (record->kind == WORK_COMMAND)
      return read_command(run, parent, (const struct work_command *)record);

   struct event_state *event = find_event(run, record->event);
   if (!event)
      return CL_SUCCESS;

   if (record->kind == WORK_CAPTURE_TIMES) {
      const struct work_command capture = {.record = *record, .num_waits = 1};
      return add_task(run, parent, &capture, &record->event, sizeof(record->event));
   }
   if (record->kind == WORK_RETAIN)
      event->extra_refs++;
   else if (record->kind == WORK_RELEASE)
      release_event(run, record->event);
   else if ((cl_int)record->value <= CL_COMPLETE)
      finish_event(run, record->event, (cl_int)record->value);
   return CL_SUCCESS;
}

static bool
count_new_events(struct run *run)
{
   struct device_work *work = run->work;
   const uint32_t known = util_dynarray_num_elements(&run->events, struct event_state);
   const uint32_t reused = MIN2(work->events_taken, work->num_free);
   const uint32_t fresh = MIN2(work->events_taken - reused, DEVICE_WORK_MAX_EVENTS - known);

   work->events_taken = 0;
   work->num_free -= reused;
   work->num_events = known + fresh;
   if (!fresh)
      return true;

   struct event_state *states = util_dynarray_grow(&run->events, struct event_state, fresh);
   return states && memset(states, 0, fresh * sizeof(*states));
}

static cl_int
read_log(struct run *run, struct task *parent)
{
   struct device_work *work = run->work;
   const uint32_t end = MIN2(work->log_size, DEVICE_WORK_LOG_SIZE);

   work->log_size = 0;
   if (work->lost)
      return fail(run, "has filled its queue");
   if (!count_new_events(run))
      return CL_OUT_OF_HOST_MEMORY;

   cl_int error = CL_SUCCESS;
   for (uint32_t at = 0; !error && at < end;) {
      const struct work_record *record = (const struct work_record *)&work->log[at / 8];
      if (record->size > end - at)
         break;
      if (record->size < sizeof(*record) || record->size % 8)
         return fail(run, "has overwritten its queue");
      error = read_record(run, parent, record);
      at += record->size;
   }
   return error;
}

static struct kernel_code *
find_block(struct run *run, uint64_t id)
{
   if (run->last_id != id) {
      char name[sizeof(BLOCK_KERNEL_PREFIX) + 16];
      snprintf(name, sizeof(name), BLOCK_KERNEL_PREFIX "%016" PRIx64, id);
      run->last_code = executable_find_kernel(run->first->code->executable, name);
      run->last_id = id;
   }
   return run->last_code;
}

static bool
copy_block(struct run *run, const struct task *task)
{
   const struct work_command *command = &task->command;

   if (command->block_size > run->block_capacity) {
      free(run->block);
      run->block_capacity = align64(command->block_size, DEVICE_BASE_ALIGNMENT);
      run->block = aligned_alloc(DEVICE_BASE_ALIGNMENT, run->block_capacity);
   }
   if (run->block)
      memcpy(run->block, &task->lists[command->num_waits + command->num_locals],
             command->block_size);
   return run->block;
}

static struct grid
describe_grid(const struct run *run, const struct work_range *range, const struct kernel_code *code)
{
   struct grid grid = {.dimensions = range->dimensions};

   for (unsigned axis = 0; axis < 3; axis++) {
      grid.offset[axis] = range->offset[axis];
      grid.global[axis] = range->global_size[axis];
      grid.local[axis] = range->local_size[axis];
   }
   if (!grid.local[0] || !grid.local[1] || !grid.local[2])
      grid_choose_local_size(&grid, code, run->first->queue->device);
   return grid;
}

static cl_int
run_launch(struct run *run, struct launch *launch)
{
   ((struct hidden_args *)launch->input)->device_work = (uintptr_t)run->work;
   return launch_run_now(run->channel, launch);
}

/* The arguments are the block and its local memory, whose type is unknown. */
static cl_int
launch_block(struct run *run, const struct task *task, struct kernel_code *code,
             struct kernel_arg *args)
{
   const struct work_command *command = &task->command;
   const struct grid grid = describe_grid(run, &command->range, code);
   const struct kernel kernel = {
      .base.context = code->executable->base.context,
      .args = args,
      .input = (uint8_t *)&args[code->info->num_args],
   };

   args[0].size = UINT64_MAX;
   memcpy(&kernel.input[code->args[0].offset], &run->block, sizeof(run->block));
   for (uint32_t i = 0; i < command->num_locals; i++)
      args[i + 1].size = align64(task->lists[command->num_waits + i], DEVICE_BASE_ALIGNMENT);

   struct hard_event *child;
   cl_int error =
      launch_create(run->first->queue, CL_COMMAND_NDRANGE_KERNEL, &kernel, code, &grid, &child);
   if (error)
      return error;

   error = run_launch(run, hard_event_payload(child));
   hard_event_discard(child);
   return error;
}

static cl_int
run_block(struct run *run, struct task *task)
{
   const struct work_command *command = &task->command;
   const uint64_t *size = command->range.global_size;
   struct kernel_code *code = find_block(run, command->record.value);
   if (!code || code->info->num_args != command->num_locals + 1)
      return fail(run, "names a block that does not exist");
   if (!size[0] || !size[1] || !size[2])
      return CL_SUCCESS;

   cl_int error = kernel_code_prepare(code);
   if (error)
      return error;

   struct kernel_arg *args =
      calloc(1, code->info->num_args * sizeof(*args) + code->info->input_size);
   error =
      args && copy_block(run, task) ? launch_block(run, task, code, args) : CL_OUT_OF_HOST_MEMORY;
   free(args);
   return error ? error : read_log(run, task);
}

/* A task is complete once its children are, and fails if one of them does. */
static void
finish_task(struct run *run, struct task *task)
{
   while (--task->num_unfinished == 0 && task->parent) {
      struct task *parent = task->parent;
      const struct work_record *record = &task->command.record;

      if (record->kind == WORK_COMMAND && find_event(run, record->event)) {
         struct work_event *event = shared_event(run, record->event);
         event->times[0] = task->end - task->start;
         event->times[1] = os_time_get_nano() - task->start;
         finish_event(run, record->event, task->status);
      }
      if (find_event(run, record->event))
         release_event(run, record->event);

      parent->status = MIN2(parent->status, task->status);
      list_del(&task->link);
      free(task);
      task = parent;
   }
}

static cl_int
run_task(struct run *run, struct task *task)
{
   const struct work_record *record = &task->command.record;
   cl_int error = CL_SUCCESS;

   list_del(&task->link);
   list_addtail(&task->link, &run->others);

   task->start = record->event ? os_time_get_nano() : 0;
   if (task->status == CL_COMPLETE && record->kind == WORK_CAPTURE_TIMES) {
      const struct work_event *event = shared_event(run, record->event);
      memcpy((void *)(uintptr_t)record->value, event->times, sizeof(event->times));
   } else if (task->status == CL_COMPLETE && record->value) {
      error = run_block(run, task);
   }
   task->end = record->event ? os_time_get_nano() : 0;

   finish_task(run, task);
   return error;
}

static cl_int
run_all(struct run *run)
{
   struct task root = {.num_unfinished = 1};
   cl_int error = run_launch(run, run->first);

   if (!error)
      error = read_log(run, &root);
   while (!error && !list_is_empty(&run->ready))
      error = run_task(run, list_first_entry(&run->ready, struct task, link));

   if (!error && root.num_unfinished > 1)
      error = fail(run, "waits for an event that nothing completes");
   list_splice(&run->ready, &run->others);
   list_for_each_entry_safe (struct task, task, &run->others, link)
      free(task);
   return error ? error : root.status;
}

static cl_int
issue(struct channel *channel, void *payload)
{
   static uint32_t num_runs;
   struct run run = {.channel = channel, .first = payload};
   const struct queue *queue = run.first->queue;

   /* Only what is used of it is ever touched. */
   run.work = malloc(sizeof(*run.work));
   if (!run.work)
      return CL_OUT_OF_HOST_MEMORY;

   memset(run.work, 0, offsetof(struct device_work, log));
   run.work->default_queue =
      (uintptr_t)device_queue_get_default(queue->base.context, queue->device);
   run.work->max_group_size = queue->device->limits.max_work_group_size;
   run.work->subgroup_size = run.first->code->simd_size;
   run.work->serial = p_atomic_inc_return(&num_runs) | 1u << 31;
   list_inithead(&run.ready);
   list_inithead(&run.others);

   const cl_int error = run_all(&run);
   util_dynarray_fini(&run.events);
   free(run.block);
   free(run.work);
   return error;
}

const struct command_ops launch_enqueuing_ops = {.issue = issue};
