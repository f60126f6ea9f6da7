/* SPDX-License-Identifier: MIT */

/* What a launch reads: arguments, global buffers, images and samplers. */

#include "util/u_inlines.h"
#include "util/u_memory.h"

#include "context.h"
#include "resource.h"
#include "util/compat.h"

/* The contents are read now, also those of a real buffer. */
static void
set_constant_buffer(struct pipe_context *pipe, compat_shader_stage stage, unsigned index,
                    IF_MESA_25(bool take_ownership, ) const struct pipe_constant_buffer *buffer)
{
   struct cpu_context *context = cpu_context(pipe);
   assert(index == 0);

   context->arguments_size = buffer ? buffer->buffer_size : 0;
   assert(context->arguments_size <= CPU_MAX_ARGUMENTS_SIZE);
   if (!context->arguments_size)
      return;

   struct pipe_resource *resource = buffer->buffer;
   const uint8_t *data = buffer->user_buffer;
   if (resource) {
      cpu_context_wait(context);
      data = (uint8_t *)cpu_resource(resource)->memory.data + buffer->buffer_offset;
   }
   memcpy(context->arguments, data, context->arguments_size);

   IF_MESA_25(if (take_ownership) pipe_resource_reference(&resource, NULL);)
}

static void
set_global_binding(struct pipe_context *pipe, unsigned first, unsigned count,
                   struct pipe_resource **resources, uint32_t **handles)
{
   struct cpu_context *context = cpu_context(pipe);
   struct util_dynarray *globals = &context->globals;

   while (util_dynarray_num_elements(globals, struct pipe_resource *) < first + count) {
      struct pipe_resource **slot = util_dynarray_grow(globals, struct pipe_resource *, 1);
      if (!slot) {
         context->globals_incomplete = true;
         return;
      }
      *slot = NULL;
   }

   for (unsigned i = 0; i < count; i++) {
      struct pipe_resource *resource = resources ? resources[i] : NULL;
      pipe_resource_reference(util_dynarray_element(globals, struct pipe_resource *, first + i),
                              resource);
      if (resource) {
         uint64_t address;
         memcpy(&address, handles[i], sizeof(address));
         address += (uintptr_t)cpu_resource(resource)->memory.data;
         memcpy(handles[i], &address, sizeof(address));
      }
   }
}

static struct pipe_sampler_view *
create_sampler_view(struct pipe_context *pipe, struct pipe_resource *resource,
                    const struct pipe_sampler_view *template)
{
   struct pipe_sampler_view *view = CALLOC_STRUCT_CL(pipe_sampler_view);
   if (!view)
      return NULL;

   *view = *template;
   view->context = pipe;
   view->texture = NULL;
   pipe_reference_init(&view->reference, 1);
   pipe_resource_reference(&view->texture, resource);
   return view;
}

static void
sampler_view_destroy(struct pipe_context *pipe, struct pipe_sampler_view *view)
{
   pipe_resource_reference(&view->texture, NULL);
   FREE_CL(view);
}

static void
set_sampler_views(struct pipe_context *pipe, compat_shader_stage stage, unsigned first,
                  unsigned count, unsigned num_unbound,
                  IF_MESA_25(bool take_ownership, ) struct pipe_sampler_view **views)
{
   for (unsigned i = 0; i < count + num_unbound; i++) {
      struct pipe_sampler_view *view = views && i < count ? views[i] : NULL;
      pipe_sampler_view_reference(&cpu_context(pipe)->textures[first + i], view);
      IF_MESA_25(if (take_ownership) pipe_sampler_view_reference(&view, NULL);)
   }
}

static void
set_shader_images(struct pipe_context *pipe, compat_shader_stage stage, unsigned first,
                  unsigned count, unsigned num_unbound, const struct pipe_image_view *views)
{
   for (unsigned i = 0; i < count + num_unbound; i++) {
      util_copy_image_view(&cpu_context(pipe)->images[first + i],
                           views && i < count ? &views[i] : NULL);
   }
}

static void *
create_sampler_state(struct pipe_context *pipe, const struct pipe_sampler_state *state)
{
   uint8_t *key = malloc(sizeof(*key));
   if (key)
      *key = cpu_describe_sampler(state);
   return key;
}

static void
bind_sampler_states(struct pipe_context *pipe, compat_shader_stage stage, unsigned first,
                    unsigned count, void **samplers)
{
   for (unsigned i = 0; i < count; i++) {
      const uint8_t *key = samplers ? samplers[i] : NULL;
      cpu_context(pipe)->samplers[first + i] = key ? *key : 0;
   }
}

static void
delete_sampler_state(struct pipe_context *pipe, void *key)
{
   free(key);
}

void
cpu_context_unbind_all(struct cpu_context *context)
{
   util_dynarray_foreach (&context->globals, struct pipe_resource *, resource)
      pipe_resource_reference(resource, NULL);
   util_dynarray_fini(&context->globals);

   for (unsigned i = 0; i < CPU_MAX_TEXTURES; i++)
      pipe_sampler_view_reference(&context->textures[i], NULL);
   for (unsigned i = 0; i < CPU_MAX_IMAGES; i++)
      util_copy_image_view(&context->images[i], NULL);
}

void
cpu_context_init_binding_functions(struct pipe_context *pipe)
{
   pipe->set_constant_buffer = set_constant_buffer;
   pipe->set_global_binding = set_global_binding;
   pipe->create_sampler_view = create_sampler_view;
   pipe->sampler_view_destroy = sampler_view_destroy;
   IF_MESA_26(pipe->sampler_view_release = u_default_sampler_view_release;)
   IF_MESA_26(pipe->resource_release = u_default_resource_release;)
   pipe->set_sampler_views = set_sampler_views;
   pipe->set_shader_images = set_shader_images;
   pipe->create_sampler_state = create_sampler_state;
   pipe->bind_sampler_states = bind_sampler_states;
   pipe->delete_sampler_state = delete_sampler_state;
}
