/* SPDX-License-Identifier: MIT */

#include "core/stream.h"

#include "util/streaming_store.h"

#include "core/copy.h"

/* A device that has nothing else to do moves a piece in less. */
#define PATIENCE_NS 1000000

struct piece {
   unsigned half;
   size_t in_ring, size;
};

static struct piece
piece_at(const struct stream *stream, size_t position)
{
   return (struct piece){
      .half = position / STREAM_PIECE_SIZE % 2,
      .in_ring = position % STREAM_RING_SIZE,
      .size = MIN2(stream->size - position, STREAM_PIECE_SIZE),
   };
}

static void
release_fences(struct channel *channel, struct pipe_fence_handle *fences[2])
{
   for (unsigned half = 0; half < 2; half++)
      channel_release_fence(channel, &fences[half]);
}

static bool
piece_arrives(struct channel *channel, const struct stream *stream, struct pipe_fence_handle *fence)
{
   if (fence && !stream->may_wait && !channel_wait_fence(channel, fence, PATIENCE_NS))
      return false;
   return channel_finish_fence(channel, fence) == CL_SUCCESS;
}

size_t
stream_to_device(struct channel *channel, const struct stream *stream)
{
   struct pipe_fence_handle *fences[2] = {0};
   size_t done = 0;

   while (done < stream->size) {
      const struct piece piece = piece_at(stream, done);
      struct pipe_fence_handle **fence = &fences[piece.half];

      if (!piece_arrives(channel, stream, *fence))
         break;

      memcpy(stream->ring->map + piece.in_ring, stream->host + done, piece.size);
      copy_buffer_range(channel->pipe, stream->buffer, stream->offset + done,
                        stream->ring->resource, piece.in_ring, piece.size);
      channel_release_fence(channel, fence);
      *fence = channel_flush(channel);
      done += piece.size;
   }

   release_fences(channel, fences);
   return done;
}

static void
store_piece(const struct stream *stream, struct piece piece, uint8_t *to)
{
   const uint8_t *from = stream->ring->map + piece.in_ring;

   if (stream->size < STREAMING_SIZE) {
      memcpy(to, from, piece.size);
   } else {
      streaming_store(to, from, SIZE_MAX, piece.size);
      streaming_finish();
   }
}

size_t
stream_to_host(struct channel *channel, const struct stream *stream)
{
   struct pipe_fence_handle *fences[2] = {0};
   size_t asked = 0, done = 0;

   while (done < stream->size) {
      const bool has_room = asked < stream->size && asked < done + STREAM_RING_SIZE;
      const struct piece piece = piece_at(stream, has_room ? asked : done);
      struct pipe_fence_handle **fence = &fences[piece.half];

      if (has_room) {
         copy_buffer_range(channel->pipe, stream->ring->resource, piece.in_ring, stream->buffer,
                           stream->offset + asked, piece.size);
         *fence = channel_flush(channel);
         asked += piece.size;
         continue;
      }

      if (!piece_arrives(channel, stream, *fence))
         break;

      channel_release_fence(channel, fence);
      store_piece(stream, piece, stream->host + done);
      done += piece.size;
   }

   release_fences(channel, fences);
   return done;
}
