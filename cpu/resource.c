/* SPDX-License-Identifier: MIT */

#include "pipe/p_screen.h"
#include "util/format/u_format.h"
#include "util/host_memory.h"
#include "util/u_inlines.h"
#include "util/u_memory.h"

#include "resource.h"

unsigned
cpu_resource_texel_size(const struct pipe_resource *resource)
{
   return resource->target == PIPE_BUFFER ? 1 : util_format_get_blocksize(resource->format);
}

uint8_t *
cpu_resource_address(struct pipe_resource *resource, const struct pipe_box *box)
{
   const struct cpu_image_memory *memory = &cpu_resource(resource)->memory;
   return (uint8_t *)memory->data + (size_t)(uint32_t)box->x * cpu_resource_texel_size(resource) +
          (size_t)box->y * memory->row_stride + box->z * memory->layer_stride;
}

static struct pipe_resource *
resource_from_user_memory(struct pipe_screen *screen, const struct pipe_resource *template,
                          void *data)
{
   struct cpu_resource *resource = CALLOC_STRUCT_CL(cpu_resource);
   if (!resource)
      return NULL;

   resource->base = *template;
   resource->base.screen = screen;
   pipe_reference_init(&resource->base.reference, 1);

   resource->memory.data = data;
   resource->memory.row_stride = template->width0 * cpu_resource_texel_size(template);
   resource->memory.layer_stride = (uint64_t)resource->memory.row_stride * template->height0;
   return &resource->base;
}

static struct pipe_resource *
resource_create(struct pipe_screen *screen, const struct pipe_resource *template)
{
   size_t size = (size_t) template->width0 * cpu_resource_texel_size(template);
   if (template->target != PIPE_BUFFER)
      size *= (size_t) template->height0 * template->depth0 * template->array_size;
   size = MAX2(size, 1);

   void *data = host_memory_alloc(size, HOST_MEMORY_MIN_ALIGNMENT);
   if (!data)
      return NULL;

   struct pipe_resource *resource = resource_from_user_memory(screen, template, data);
   if (resource)
      cpu_resource(resource)->own_size = size;
   else
      host_memory_free(data, size);
   return resource;
}

static void
resource_destroy(struct pipe_screen *screen, struct pipe_resource *base)
{
   struct cpu_resource *resource = cpu_resource(base);
   if (resource->own_size)
      host_memory_free(resource->memory.data, resource->own_size);
   FREE_CL(resource);
}

static bool
resource_get_param(struct pipe_screen *screen, struct pipe_context *pipe,
                   struct pipe_resource *resource, unsigned plane, unsigned layer, unsigned level,
                   enum pipe_resource_param param, unsigned handle_usage, uint64_t *value)
{
   switch (param) {
   case PIPE_RESOURCE_PARAM_STRIDE:
      *value = cpu_resource(resource)->memory.row_stride;
      return true;
   case PIPE_RESOURCE_PARAM_LAYER_STRIDE:
      *value = cpu_resource(resource)->memory.layer_stride;
      return true;
   default:
      return false;
   }
}

void
cpu_screen_init_resource_functions(struct pipe_screen *screen)
{
   screen->resource_create = resource_create;
   screen->resource_from_user_memory = resource_from_user_memory;
   screen->resource_destroy = resource_destroy;
   screen->resource_get_param = resource_get_param;
}
