/* SPDX-License-Identifier: MIT */

#include "core/host_work.h"

#include "util/u_inlines.h"

/* Gallium's sizes are narrow, so a larger move takes several windows. */
#define MAX_WINDOW_SIZE ((size_t)1 << 30)
#define MAX_WINDOW_ROWS ((size_t)UINT16_MAX)

void
host_work_run(struct channel *channel, void (*work)(void *data), void *data)
{
   if (channel->device->caps.completion == SCREEN_COMPLETES_IN_CALL)
      work(data);
   else
      channel->pipe->callback(channel->pipe, work, data, true);
}

static struct pipe_resource
window_template(enum pipe_texture_target target, enum pipe_format format, size_t width,
                size_t height)
{
   return (struct pipe_resource){
      .target = target,
      .format = format,
      .width0 = width,
      .height0 = height,
      .depth0 = 1,
      .array_size = 1,
   };
}

struct pipe_resource *
host_window_create(struct pipe_screen *screen, size_t address, size_t size, unsigned bind)
{
   struct pipe_resource template = window_template(PIPE_BUFFER, PIPE_FORMAT_R8_UNORM, size, 1);

   template.bind = bind;
   return screen->resource_from_user_memory(screen, &template, host_pointer(address));
}

static bool
has_pitch(struct pipe_resource *texture, enum pipe_resource_param param, size_t pitch)
{
   struct pipe_screen *screen = texture->screen;
   uint64_t value;

   return screen->resource_get_param(screen, NULL, texture, 0, 0, 0, param, 0, &value) &&
          value == pitch;
}

struct pipe_resource *
host_texture_create(struct pipe_screen *screen, const struct pipe_resource *template,
                    struct layout layout)
{
   struct pipe_resource *texture =
      screen->resource_from_user_memory(screen, template, host_pointer(layout.offset));
   if (!texture)
      return NULL;

   const size_t layer_pitch =
      texture->target == PIPE_TEXTURE_1D_ARRAY ? layout.row_pitch : layout.slice_pitch;

   if ((texture->height0 > 1 &&
        !has_pitch(texture, PIPE_RESOURCE_PARAM_STRIDE, layout.row_pitch)) ||
       (util_num_layers(texture, 0) > 1 &&
        !has_pitch(texture, PIPE_RESOURCE_PARAM_LAYER_STRIDE, layer_pitch)))
      pipe_resource_reference(&texture, NULL);
   return texture;
}

/* One row is a buffer. More are a texture as wide as their pitch, with texels of `unit` bytes. */
static struct pipe_resource *
open_part(struct pipe_screen *screen, struct layout layout, struct region part, unsigned unit)
{
   static const enum pipe_format formats[] = {
      PIPE_FORMAT_R8_UINT,     PIPE_FORMAT_R16_UINT,          PIPE_FORMAT_R32_UINT,
      PIPE_FORMAT_R32G32_UINT, PIPE_FORMAT_R32G32B32A32_UINT,
   };

   if (part.height == 1)
      return host_window_create(screen, layout.offset, part.width, 0);
   if (layout.row_pitch > MAX_WINDOW_SIZE || util_logbase2(unit) >= ARRAY_SIZE(formats))
      return NULL;

   const struct pipe_resource template = window_template(
      PIPE_TEXTURE_2D, formats[util_logbase2(unit)], layout.row_pitch / unit, part.height);
   return host_texture_create(screen, &template, layout);
}

static bool
move_part(struct pipe_context *pipe, const struct host_move *move)
{
   const struct region part = move->region;
   const unsigned unit = move->pattern ? move->pattern_size : 1;
   struct pipe_resource *dst = open_part(pipe->screen, move->dst, part, unit);
   struct pipe_resource *src = move->pattern ? NULL : open_part(pipe->screen, move->src, part, 1);
   const bool opened = dst && (src || move->pattern);
   struct pipe_box box;

   u_box_2d(0, 0, part.width / unit, part.height, &box);
   if (opened && src)
      pipe->resource_copy_region(pipe, dst, 0, 0, 0, 0, src, 0, &box);
   else if (opened && part.height > 1)
      pipe->clear_texture(pipe, dst, 0, &box, move->pattern);
   else if (opened)
      pipe->clear_buffer(pipe, dst, 0, part.width, move->pattern, (int)unit);

   pipe_resource_reference(&dst, NULL);
   pipe_resource_reference(&src, NULL);
   return opened;
}

static bool
move_slice(struct pipe_context *pipe, const struct host_move *move, size_t z)
{
   const struct region region = move->region;
   struct host_move part = *move;

   for (size_t y = 0; y < region.height; y += MAX_WINDOW_ROWS) {
      for (size_t x = 0; x < region.width; x += MAX_WINDOW_SIZE) {
         part.dst.offset = layout_row(move->dst, region, z * region.height + y) + x;
         part.src.offset = layout_row(move->src, region, z * region.height + y) + x;
         part.region.width = MIN2(region.width - x, MAX_WINDOW_SIZE);
         part.region.height = MIN2(region.height - y, MAX_WINDOW_ROWS);
         if (!move_part(pipe, &part))
            return false;
      }
   }
   return true;
}

bool
host_move_delegate(struct channel *channel, struct host_move move)
{
   /* Slices of one row each are as good as rows. */
   if (move.region.height == 1) {
      move.region = (struct region){move.region.width, move.region.depth, 1};
      move.dst.row_pitch = move.dst.slice_pitch;
      move.src.row_pitch = move.src.slice_pitch;
   }

   bool delegated = move.region.width * move.region.height >= HOST_WORK_LARGE &&
                    channel->device->caps.completion != SCREEN_COMPLETES_IN_CALL;

   for (size_t z = 0; delegated && z < move.region.depth; z++)
      delegated = move_slice(channel->pipe, &move, z);
   return delegated;
}
