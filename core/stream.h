/* SPDX-License-Identifier: MIT */

/* Moves a long range between host memory and a buffer in pieces, through the two halves of a small
 * staging buffer. The host copies one piece while the device copies the other.
 */

#ifndef TREFOIL_CORE_STREAM_H
#define TREFOIL_CORE_STREAM_H

#include "core/channel.h"
#include "core/staging.h"

/* Long enough to hide a flush, and short enough to stay in the host's cache. */
#define STREAM_PIECE_SIZE ((size_t)2 << 20)
#define STREAM_RING_SIZE  (2 * STREAM_PIECE_SIZE)

struct stream {
   struct staging *ring;
   struct pipe_resource *buffer;
   size_t offset, size;
   uint8_t *host;

   /* If not, the stream stops early when the device is busy with other work. */
   bool may_wait;
};

/* These return how many bytes the host has dealt with. The device may still be using the ring. */
size_t stream_to_device(struct channel *channel, const struct stream *stream);
size_t stream_to_host(struct channel *channel, const struct stream *stream);

#endif
