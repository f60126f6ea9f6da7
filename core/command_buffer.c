/* SPDX-License-Identifier: MIT */

#include "core/command_buffer.h"

#include <stdlib.h>

struct replay {
   struct command_buffer *buffer;
};

static void
command_buffer_destroy(struct object *object)
{
   struct command_buffer *buffer = (struct command_buffer *)object;

   util_dynarray_foreach (&buffer->commands, struct hard_event *, command)
      hard_event_discard(*command);
   util_dynarray_fini(&buffer->commands);
   object_unref(&buffer->queue->base);
   simple_mtx_destroy(&buffer->lock);
   free(buffer);
}

struct command_buffer *
command_buffer_create(struct queue *queue)
{
   struct command_buffer *buffer = calloc(1, sizeof(*buffer));
   if (!buffer)
      return NULL;

   object_init(&buffer->base, OBJECT_COMMAND_BUFFER, queue->base.context, command_buffer_destroy);
   object_ref(&queue->base);
   buffer->queue = queue;
   simple_mtx_init(&buffer->lock, mtx_plain);
   util_dynarray_init(&buffer->commands, NULL);
   return buffer;
}

static cl_int
append(struct command_buffer *buffer, struct hard_event *command)
{
   if (buffer->finalized)
      return CL_INVALID_OPERATION;
   if (!command)
      return CL_SUCCESS;

   struct hard_event **slot = util_dynarray_grow(&buffer->commands, struct hard_event *, 1);
   if (!slot)
      return CL_OUT_OF_HOST_MEMORY;

   *slot = command;
   buffer->command_flags |= command->flags;
   buffer->exclusive |= command->ops->retire != NULL;
   return CL_SUCCESS;
}

cl_int
command_buffer_record(struct command_buffer *buffer, struct hard_event *command,
                      cl_sync_point_khr *sync_point)
{
   simple_mtx_lock(&buffer->lock);
   const cl_int error = append(buffer, command);
   if (!error)
      *sync_point = p_atomic_inc_return(&buffer->last_sync_point);
   simple_mtx_unlock(&buffer->lock);

   if (error && command)
      hard_event_discard(command);
   return error;
}

bool
command_buffer_finalize(struct command_buffer *buffer)
{
   simple_mtx_lock(&buffer->lock);
   const bool first = !buffer->finalized;
   p_atomic_set(&buffer->finalized, true);
   simple_mtx_unlock(&buffer->lock);
   return first;
}

static cl_int
retire_commands(struct command_buffer *buffer, struct channel *channel, unsigned count,
                cl_int status)
{
   struct hard_event **commands = util_dynarray_begin(&buffer->commands);
   cl_int result = status;

   if (!buffer->exclusive)
      return status;

   for (unsigned i = 0; i < count; i++) {
      const struct command_ops *ops = commands[i]->ops;
      const cl_int error = ops->retire ? ops->retire(channel, commands[i]->payload, status) : 0;
      result = result ? result : error;
   }
   p_atomic_set(&buffer->in_use, 0);
   return result;
}

static cl_int
issue_command(struct hard_event *command, struct channel *channel)
{
   const cl_int error = command->flags & COMMAND_NEEDS_IDLE ? channel_finish(channel) : CL_SUCCESS;
   return error || !command->ops->issue ? error : command->ops->issue(channel, command->payload);
}

static unsigned
num_commands(const struct command_buffer *buffer)
{
   return util_dynarray_num_elements(&buffer->commands, struct hard_event *);
}

static cl_int
replay_issue(struct channel *channel, void *payload)
{
   struct command_buffer *buffer = ((struct replay *)payload)->buffer;
   struct hard_event **commands = util_dynarray_begin(&buffer->commands);

   /* The application has enqueued it on two queues with no dependency between them. */
   if (buffer->exclusive && p_atomic_xchg(&buffer->in_use, 1))
      return CL_INVALID_OPERATION;

   for (unsigned i = 0, count = num_commands(buffer); i < count; i++) {
      const cl_int error = issue_command(commands[i], channel);
      if (error) {
         /* Nobody else will see to the commands before this one. */
         channel_finish(channel);
         return retire_commands(buffer, channel, i, error);
      }
   }
   return CL_SUCCESS;
}

static cl_int
replay_retire(struct channel *channel, void *payload, cl_int status)
{
   struct command_buffer *buffer = ((struct replay *)payload)->buffer;
   return retire_commands(buffer, channel, num_commands(buffer), status);
}

static void
replay_destroy(void *payload)
{
   const struct replay *replay = payload;
   p_atomic_dec(&replay->buffer->num_replays);
}

struct hard_event *
command_buffer_create_replay(struct command_buffer *buffer, struct queue *queue)
{
   static const struct command_ops ops = {replay_issue, replay_retire, replay_destroy};

   struct hard_event *command =
      hard_event_create(queue, CL_COMMAND_COMMAND_BUFFER_KHR, &ops, sizeof(struct replay), 1);
   if (!command)
      return NULL;

   *(struct replay *)hard_event_payload(command) = (struct replay){.buffer = buffer};
   hard_event_hold(command, &buffer->base);

   command->flags = buffer->command_flags;
   if (p_atomic_inc_return(&buffer->num_replays) > 1 && buffer->exclusive)
      command->flags |= COMMAND_NEEDS_IDLE;
   return command;
}
