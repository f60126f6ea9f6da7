/* SPDX-License-Identifier: MIT */

#include "core/command_buffer.h"

#include <stdlib.h>

struct replay {
   struct command_buffer *buffer;
   unsigned num_issued;
   cl_int error;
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
replay_issue(struct channel *channel, void *payload)
{
   struct replay *replay = payload;
   struct command_buffer *buffer = replay->buffer;

   /* The application has enqueued it on two queues with no dependency between them. */
   if (buffer->exclusive && p_atomic_xchg(&buffer->in_use, 1))
      return CL_INVALID_OPERATION;

   /* After a failure the commands before it must still be retired, so it is reported there. */
   util_dynarray_foreach (&buffer->commands, struct hard_event *, slot) {
      struct hard_event *command = *slot;

      if (command->flags & COMMAND_NEEDS_IDLE)
         replay->error = channel_finish(channel);
      if (!replay->error && command->ops->issue)
         replay->error = command->ops->issue(channel, command->payload);
      if (replay->error)
         break;
      replay->num_issued++;
   }
   return CL_SUCCESS;
}

static cl_int
replay_retire(struct channel *channel, void *payload, cl_int status)
{
   const struct replay *replay = payload;
   struct command_buffer *buffer = replay->buffer;
   struct hard_event **commands = util_dynarray_begin(&buffer->commands);
   cl_int result = replay->error;

   if (!buffer->exclusive)
      return result;

   for (unsigned i = 0; i < replay->num_issued; i++) {
      const struct command_ops *ops = commands[i]->ops;
      const cl_int error = ops->retire ? ops->retire(channel, commands[i]->payload, status) : 0;
      result = result ? result : error;
   }
   p_atomic_set(&buffer->in_use, 0);
   return result;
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
