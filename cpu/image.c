/* SPDX-License-Identifier: MIT */

#include "cpu/image.h"

#include "pipe/p_state.h"
#include "util/format/u_format.h"

static_assert(PIPE_FORMAT_COUNT <= CPU_VIEW_KEY_LARGE, "a view's key holds its format");

static uint16_t
view_key(enum pipe_format format, const struct cpu_image_descriptor *descriptor)
{
   const uint64_t span = (descriptor->size[2] - 1) * descriptor->layer_stride +
                         (uint64_t)(descriptor->size[1] - 1) * descriptor->row_stride +
                         (uint64_t)descriptor->size[0] * util_format_get_blocksize(format);

   return format | (span > INT32_MAX ? CPU_VIEW_KEY_LARGE : 0);
}

uint16_t
cpu_describe_image(const struct pipe_image_view *view, const struct cpu_image_memory *memory,
                   struct cpu_image_descriptor *descriptor)
{
   const struct pipe_resource *resource = view->resource;
   const unsigned texel_size = util_format_get_blocksize(view->format);
   const uint64_t base = (uintptr_t)memory->data;

   if (view->access & PIPE_IMAGE_ACCESS_TEX2D_FROM_BUFFER) {
      *descriptor = (struct cpu_image_descriptor){
         .base = base + (uint64_t)view->u.tex2d_from_buf.offset * texel_size,
         .row_stride = view->u.tex2d_from_buf.row_stride * texel_size,
         .size = {view->u.tex2d_from_buf.width, view->u.tex2d_from_buf.height, 1},
      };
   } else if (resource->target == PIPE_BUFFER) {
      *descriptor = (struct cpu_image_descriptor){
         .base = base + view->u.buf.offset,
         .size = {view->u.buf.size / texel_size, 1, 1},
      };
   } else {
      const unsigned layers = view->u.tex.last_layer - view->u.tex.first_layer + 1;

      *descriptor = (struct cpu_image_descriptor){
         .base = base + view->u.tex.first_layer * memory->layer_stride,
         .layer_stride = memory->layer_stride,
         .row_stride = memory->row_stride,
         .size = {resource->width0, resource->height0,
                  resource->target == PIPE_TEXTURE_3D ? resource->depth0 : layers},
      };
   }
   return view_key(view->format, descriptor);
}

uint16_t
cpu_describe_texture(const struct pipe_sampler_view *view, const struct cpu_image_memory *memory,
                     struct cpu_image_descriptor *descriptor)
{
   struct pipe_image_view image = {.resource = view->texture, .format = view->format};

   if (view->is_tex2d_from_buf) {
      image.access = PIPE_IMAGE_ACCESS_TEX2D_FROM_BUFFER;
      image.u.tex2d_from_buf.offset = view->u.tex2d_from_buf.offset;
      image.u.tex2d_from_buf.row_stride = view->u.tex2d_from_buf.row_stride;
      image.u.tex2d_from_buf.width = view->u.tex2d_from_buf.width;
      image.u.tex2d_from_buf.height = view->u.tex2d_from_buf.height;
   } else if (view->texture->target == PIPE_BUFFER) {
      image.u.buf.offset = view->u.buf.offset;
      image.u.buf.size = view->u.buf.size;
   } else {
      image.u.tex.first_layer = view->u.tex.first_layer;
      image.u.tex.last_layer = view->u.tex.last_layer;
   }
   return cpu_describe_image(&image, memory, descriptor);
}

uint8_t
cpu_describe_sampler(const struct pipe_sampler_state *state)
{
   return state->wrap_s |
          (state->mag_img_filter == PIPE_TEX_FILTER_LINEAR ? CPU_SAMPLER_KEY_LINEAR : 0) |
          (state->unnormalized_coords ? CPU_SAMPLER_KEY_UNNORMALIZED : 0);
}

static bool
channel_is_supported(const struct util_format_channel_description *channel)
{
   if (channel->type == UTIL_FORMAT_TYPE_FLOAT)
      return channel->size == 16 || channel->size == 32;
   if (channel->normalized)
      return channel->size <= 16;
   return channel->type == UTIL_FORMAT_TYPE_VOID || (channel->pure_integer && channel->size <= 32);
}

bool
cpu_image_format_is_supported(unsigned format)
{
   const struct util_format_description *description = util_format_description(format);

   if (format == PIPE_FORMAT_NONE || description->layout != UTIL_FORMAT_LAYOUT_PLAIN ||
       util_format_is_depth_or_stencil(format) || description->block.bits > 128 ||
       !util_is_power_of_two_nonzero(description->block.bits))
      return false;

   for (unsigned i = 0; i < description->nr_channels; i++) {
      if (!channel_is_supported(&description->channel[i]))
         return false;
   }
   return true;
}
