/* SPDX-License-Identifier: MIT */

/* The kernel's side of device_work.h. llvm/blocks.c points clang's calls here. */

#include "../../util/device_work.h"

#define GENERIC __attribute__((address_space(4)))

#define COMPLETE        0
#define SUBMITTED       2
#define NO_EVENT        ULONG_MAX
#define SUCCESS         0
#define ENQUEUE_FAILURE (-101)
#define MAX_LIST_LENGTH 65536

/* The linker makes this a hidden argument. */
global struct device_work *__trefoil_device_work(void);

/* Its index plus one, or 0 if the handle is no event's. */
static uint
event_number(ulong handle)
{
   bool valid =
      handle >> 32 == __trefoil_device_work()->serial && (uint)handle <= DEVICE_WORK_MAX_EVENTS;
   return valid ? (uint)handle : 0;
}

/* Returns NULL if it does not fit. The first such record marks the end of the log. */
static global struct work_record *
append(uint kind, uint size, uint event, ulong value)
{
   global struct device_work *work = __trefoil_device_work();
   if (work->log_size >= DEVICE_WORK_LOG_SIZE)
      return 0;

   uint start = atomic_add(&work->log_size, size);
   if (start >= DEVICE_WORK_LOG_SIZE)
      return 0;

   global struct work_record *record = (global struct work_record *)&work->log[start / 8];
   record->size = size;
   if (size > DEVICE_WORK_LOG_SIZE - start)
      return 0;

   record->kind = kind;
   record->event = event;
   record->value = value;
   return record;
}

static void
note_event(uint kind, ulong handle, ulong value)
{
   uint event = event_number(handle);
   if (event && !append(kind, sizeof(struct work_record), event, value))
      __trefoil_device_work()->lost = true;
}

ulong
IMPORT(create_user_event)(void)
{
   global struct device_work *work = __trefoil_device_work();
   uint taken = atomic_inc(&work->events_taken);
   uint index = taken < work->num_free ? work->free_events[work->num_free - 1 - taken]
                                       : work->num_events + (taken - work->num_free);
   if (index >= DEVICE_WORK_MAX_EVENTS)
      return NO_EVENT;

   work->events[index].status = SUBMITTED;
   return (ulong)work->serial << 32 | (index + 1);
}

bool
IMPORT(is_valid_event)(ulong event)
{
   return event_number(event);
}

void
IMPORT(retain_event)(ulong event)
{
   note_event(WORK_RETAIN, event, 0);
}

void
IMPORT(release_event)(ulong event)
{
   note_event(WORK_RELEASE, event, 0);
}

void
IMPORT(set_user_event_status)(ulong event, int status)
{
   note_event(WORK_SET_STATUS, event, status);
}

void
IMPORT(capture_event_profiling_info)(ulong handle, int name, global ulong *times)
{
   uint number = event_number(handle);
   global struct work_event *event = &__trefoil_device_work()->events[max(number, 1u) - 1];
   if (number && event->status == COMPLETE) {
      times[0] = event->times[0];
      times[1] = event->times[1];
   } else {
      note_event(WORK_CAPTURE_TIMES, handle, (ulong)times);
   }
}

ulong
IMPORT(null_queue)(void)
{
   return NO_QUEUE;
}

ulong
IMPORT(get_default_queue)(void)
{
   return __trefoil_device_work()->default_queue ?: NO_QUEUE;
}

static bool
is_valid_list(uint count, GENERIC const ulong *events)
{
   bool valid = count <= MAX_LIST_LENGTH && (count == 0 || events);
   for (uint i = 0; valid && i < count; i++)
      valid = event_number(events[i]);
   return valid;
}

/* The caller fills in the range and the extra bytes. */
static global struct work_command *
add_command(ulong queue, uint num_waits, GENERIC const ulong *waits, GENERIC ulong *event_ret,
            ulong block_id, uint extra_size)
{
   if (queue == NO_QUEUE || !is_valid_list(num_waits, waits))
      return 0;

   ulong event = event_ret ? IMPORT(create_user_event)() : 0;
   uint size = sizeof(struct work_command) + 8 * num_waits + ((extra_size + 7) & ~7u);
   global struct work_command *command =
      event == NO_EVENT ? 0
                        : (global struct work_command *)append(WORK_COMMAND, size, event, block_id);
   if (!command)
      return 0;

   command->num_waits = num_waits;
   command->num_locals = command->block_size = 0;
   for (uint i = 0; i < num_waits; i++)
      ((global ulong *)(command + 1))[i] = (uint)waits[i];
   if (event_ret)
      *event_ret = event;
   return command;
}

int
IMPORT(enqueue_marker)(ulong queue, uint num_waits, GENERIC const ulong *waits,
                       GENERIC ulong *event)
{
   return add_command(queue, num_waits, waits, event, 0, 0) ? SUCCESS : ENQUEUE_FAILURE;
}

static bool
is_valid_range(const struct work_range *range)
{
   ulong most = __trefoil_device_work()->max_group_size;
   const ulong *size = range->local_size;
   return range->dimensions - 1 < 3 && size[0] <= most && size[1] <= most && size[2] <= most &&
          size[0] * size[1] * size[2] <= most;
}

/* Whatever the flags allow, a child starts after its parent has ended. A block starts with its
 * size.
 */
int
IMPORT(enqueue_kernel_events_varargs)(ulong queue, int flags, const struct work_range *range,
                                      uint num_waits, GENERIC const ulong *waits,
                                      GENERIC ulong *event, ulong block_id,
                                      GENERIC const uint *block, uint num_locals,
                                      const ulong *local_sizes)
{
   uint size = block[0];
   global struct work_command *command =
      is_valid_range(range)
         ? add_command(queue, num_waits, waits, event, block_id, 8 * num_locals + size)
         : 0;
   if (!command)
      return ENQUEUE_FAILURE;

   command->range.dimensions = range->dimensions;
   for (int i = 0; i < 3; i++) {
      command->range.offset[i] = range->offset[i];
      command->range.global_size[i] = range->global_size[i];
      command->range.local_size[i] = range->local_size[i];
   }
   command->num_locals = num_locals;
   command->block_size = size;

   global ulong *sizes = (global ulong *)(command + 1) + num_waits;
   for (uint i = 0; i < num_locals; i++)
      sizes[i] = local_sizes[i];

   global uint *copy = (global uint *)(sizes + num_locals);
   for (uint i = 0; i < size / 4; i++)
      copy[i] = block[i];
   for (uint i = size & ~3u; i < size; i++)
      ((global uchar *)copy)[i] = ((GENERIC const uchar *)block)[i];
   return SUCCESS;
}

int
IMPORT(enqueue_kernel_basic_events)(ulong queue, int flags, const struct work_range *range,
                                    uint num_waits, GENERIC const ulong *waits,
                                    GENERIC ulong *event, ulong block_id, GENERIC const uint *block)
{
   return IMPORT(enqueue_kernel_events_varargs)(queue, flags, range, num_waits, waits, event,
                                                block_id, block, 0, range->offset);
}

int
IMPORT(enqueue_kernel_varargs)(ulong queue, int flags, const struct work_range *range,
                               ulong block_id, GENERIC const uint *block, uint num_locals,
                               const ulong *local_sizes)
{
   return IMPORT(enqueue_kernel_events_varargs)(queue, flags, range, 0, 0, 0, block_id, block,
                                                num_locals, local_sizes);
}

int
IMPORT(enqueue_kernel_basic)(ulong queue, int flags, const struct work_range *range, ulong block_id,
                             GENERIC const uint *block)
{
   return IMPORT(enqueue_kernel_varargs)(queue, flags, range, block_id, block, 0, range->offset);
}

uint
IMPORT(get_kernel_work_group_size_impl)(ulong block_id, ulong block)
{
   return __trefoil_device_work()->max_group_size;
}

uint
IMPORT(get_kernel_preferred_work_group_size_multiple_impl)(ulong block_id, ulong block)
{
   return __trefoil_device_work()->subgroup_size;
}

uint
IMPORT(get_kernel_max_sub_group_size_for_ndrange_impl)(ulong range, ulong block_id, ulong block)
{
   return __trefoil_device_work()->subgroup_size;
}

uint
IMPORT(get_kernel_sub_group_count_for_ndrange_impl)(const struct work_range *range, ulong block_id,
                                                    ulong block)
{
   uint items = range->local_size[0] * range->local_size[1] * range->local_size[2];
   return (max(items, 1u) - 1) / __trefoil_device_work()->subgroup_size + 1;
}

static void
set_axis(struct work_range *range, uint axis, ulong offset, ulong global_size, ulong local_size)
{
   range->offset[axis] = offset;
   range->global_size[axis] = global_size;
   range->local_size[axis] = local_size;
}

/* The overloads of ndrange_1D and the like are told apart by their number of arguments. */
void
IMPORT(ndrange_1D_3)(struct work_range *range, ulong offset, ulong global_size, ulong local_size)
{
   range->dimensions = 1;
   set_axis(range, 0, offset, global_size, local_size);
   set_axis(range, 1, 0, 1, 1);
   set_axis(range, 2, 0, 1, 1);
}

void
IMPORT(ndrange_1D_2)(struct work_range *range, ulong global_size, ulong local_size)
{
   IMPORT(ndrange_1D_3)(range, 0, global_size, local_size);
}

void
IMPORT(ndrange_1D_1)(struct work_range *range, ulong global_size)
{
   IMPORT(ndrange_1D_3)(range, 0, global_size, 0);
}

#define SET_RANGE(count, offset, global_size, local_size) \
   range->dimensions = count;                             \
   set_axis(range, 2, 0, 1, 1);                           \
   for (uint i = 0; i < count; i++)                       \
   set_axis(range, i, offset, global_size, local_size)

#define NDRANGE(count)                                                                     \
   void IMPORT(ndrange_##count##D_1)(struct work_range * range, const ulong *sizes)        \
   {                                                                                       \
      SET_RANGE(count, 0, sizes[i], 0);                                                    \
   }                                                                                       \
   void IMPORT(ndrange_##count##D_2)(struct work_range * range, const ulong *sizes,        \
                                     const ulong *local_sizes)                             \
   {                                                                                       \
      SET_RANGE(count, 0, sizes[i], local_sizes[i]);                                       \
   }                                                                                       \
   void IMPORT(ndrange_##count##D_3)(struct work_range * range, const ulong *offsets,      \
                                     const ulong *sizes, const ulong *local_sizes)         \
   {                                                                                       \
      SET_RANGE(count, offsets[i], sizes[i], local_sizes[i]);                              \
   }

NDRANGE(2)
NDRANGE(3)
