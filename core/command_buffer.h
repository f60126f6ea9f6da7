/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_COMMAND_BUFFER_H
#define TREFOIL_CORE_COMMAND_BUFFER_H

#include "util/u_dynarray.h"

#include "core/queue.h"

/* Commands that were made as for a queue, but never submitted. A replay is one command that runs
 * their hooks in the order of recording.
 */
struct command_buffer {
   struct object base;
   struct queue *queue;

   /* As the application gave them, with the final zero. */
   cl_command_buffer_properties_khr properties[3];
   unsigned num_properties;

   /* Guards recording. Nothing of it changes once it is finalized. */
   simple_mtx_t lock;
   bool finalized;
   struct util_dynarray commands; /* struct hard_event * */
   cl_sync_point_khr last_sync_point;
   uint32_t command_flags;

   /* Some command keeps state from its issue until it is retired, so replays cannot overlap. */
   bool exclusive;
   uint32_t in_use;

   /* Replays that are enqueued and not finished. */
   uint32_t num_replays;
};

OBJECT_DEFINE_CASTS(command_buffer, cl_command_buffer_khr, OBJECT_COMMAND_BUFFER)

/* Returns NULL when out of memory. */
struct command_buffer *command_buffer_create(struct queue *queue);

/* Consumes the command, even on failure. A NULL command is a barrier. */
cl_int command_buffer_record(struct command_buffer *buffer, struct hard_event *command,
                             cl_sync_point_khr *sync_point);

/* Returns false if it was finalized before. */
bool command_buffer_finalize(struct command_buffer *buffer);

/* Returns NULL when out of memory. */
struct hard_event *command_buffer_create_replay(struct command_buffer *buffer, struct queue *queue);

#endif
