/* SPDX-License-Identifier: MIT */

/* Takes a snapshot of a kernel's arguments. launch_issue.c gives it to the driver. */

#include <inttypes.h>
#include <string.h>

#include "pipe/p_defines.h"

#include "core/launch_private.h"

/* The constants and the program's variables. */
#define MAX_HIDDEN_BUFFERS 2

static struct binding *
add_binding(struct hard_event *command, enum binding_kind kind, unsigned access, uint32_t slot)
{
   struct launch *launch = hard_event_payload(command);
   struct binding *binding = &launch->bindings[launch->num_bindings++];

   binding->kind = kind;
   binding->access = access;
   binding->slot = slot;
   launch->has_images |= kind != BINDING_BUFFER;
   return binding;
}

static void
add_buffer(struct hard_event *command, struct memory *buffer, bool written, uint32_t slot)
{
   struct launch *launch = hard_event_payload(command);
   const bool writes = written && !(buffer->flags & CL_MEM_READ_ONLY);

   add_binding(command, BINDING_BUFFER, writes ? MEMORY_READ_WRITE : MEMORY_READ, slot)->memory =
      buffer;
   launch->reach.largest_object = MAX2(launch->reach.largest_object, buffer->size);
}

static cl_int
add_image(struct hard_event *command, const struct arg_info *info, struct memory *image)
{
   const bool reads = info->access_qualifier != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
   const bool writes = info->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
   const unsigned access =
      (reads ? PIPE_IMAGE_ACCESS_READ : 0) | (writes ? PIPE_IMAGE_ACCESS_WRITE : 0);

   struct launch *launch = hard_event_payload(command);
   launch->reach.largest_object = MAX2(launch->reach.largest_object, image->size);

   hard_event_hold(command, &image->base);
   add_binding(command, writes ? BINDING_IMAGE : BINDING_TEXTURE, access, NO_SLOT)->memory = image;
   return image_check_device(image, command->event.queue->device, access);
}

static void
add_inline_samplers(struct hard_event *command, const struct kernel_needs *needs)
{
   static const cl_addressing_mode modes[] = {
      CL_ADDRESS_NONE,   CL_ADDRESS_CLAMP_TO_EDGE,   CL_ADDRESS_CLAMP,
      CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT,
   };

   for (unsigned i = 0; i < needs->num_inline_samplers; i++) {
      const struct inline_sampler *sampler = &needs->inline_samplers[i];
      add_binding(command, BINDING_SAMPLER, 0, NO_SLOT)->sampler = (struct sampler_modes){
         .normalized = sampler->normalized,
         .addressing = modes[sampler->addressing % ARRAY_SIZE(modes)],
         .filter = sampler->filter ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
      };
   }
}

static void
add_pointer(struct hard_event *command, const struct arg_info *info, const struct kernel_arg *arg,
            enum arg_use use)
{
   struct launch *launch = hard_event_payload(command);

   /* Applications leave released buffers in arguments that the kernel ignores. */
   if (use == ARG_UNUSED)
      return;

   /* Such a pointer has no binding that tells where it points. */
   if (arg->is_svm || arg->is_device_address)
      launch->reach.disjoint_arguments = false;

   if (arg->memory) {
      hard_event_hold(command, &arg->memory->base);
      add_buffer(command, arg->memory, use == ARG_WRITTEN || launch->code->binary.needs->enqueues,
                 arg->is_device_address ? NO_SLOT : info->offset);
   } else {
      launch->reach.largest_object = MAX2(launch->reach.largest_object, arg->size);
   }
}

static cl_int
add_args(struct hard_event *command, const struct kernel *kernel)
{
   struct launch *launch = hard_event_payload(command);
   const struct kernel_code *code = launch->code;
   const struct device *device = command->event.queue->device;
   uint64_t local_end = code->binary.needs->local_size;

   for (unsigned i = 0; i < code->info->num_args; i++) {
      const struct arg_info *info = &code->args[i];
      const struct kernel_arg *arg = &kernel->args[i];

      if (info->kind == ARG_LOCAL) {
         const uint64_t pointer =
            LOCAL_POINTER_TAG | kernel_place_local_arg(info, arg->size, &local_end);
         memcpy(&launch->input[info->offset], &pointer, sizeof(pointer));
      } else if (info->kind == ARG_SAMPLER) {
         add_binding(command, BINDING_SAMPLER, 0, NO_SLOT)->sampler = arg->sampler;
      } else if (info->kind == ARG_IMAGE) {
         const cl_int error = add_image(command, info, arg->memory);
         if (error) {
            return context_error(kernel->base.context, error,
                                 "the device does not take the image in argument %u", i);
         }
      } else if (info->kind != ARG_VALUE && info->kind != ARG_QUEUE) {
         add_pointer(command, info, arg, code->binary.arg_uses[i]);
      }
   }

   if (local_end > device->limits.local_mem_size) {
      return context_error(kernel->base.context, CL_OUT_OF_RESOURCES,
                           "kernel '%s' needs %" PRIu64 " bytes of local memory, and has %" PRIu64,
                           code->name, local_end, device->limits.local_mem_size);
   }
   launch->variable_local_size = local_end - code->binary.needs->local_size;
   return CL_SUCCESS;
}

static void
add_hidden_args(struct hard_event *command, const struct kernel *kernel)
{
   const struct kernel_code *code = ((struct launch *)hard_event_payload(command))->code;
   const struct kernel_needs *needs = code->binary.needs;
   struct memory *data = code->executable->data;

   if (code->constants)
      add_buffer(command, code->constants, false, offsetof(struct hidden_args, constants));
   if (data && (needs->uses_program_data || needs->follows_pointers))
      add_buffer(command, data, true, offsetof(struct hidden_args, program_data));

   for (unsigned i = 0; i < kernel->num_indirect; i++) {
      hard_event_hold(command, &kernel->indirect[i]->base);
      add_buffer(command, kernel->indirect[i], true, NO_SLOT);
   }
   add_inline_samplers(command, needs);
}

cl_int
launch_create(struct queue *queue, cl_command_type type, const struct kernel *kernel,
              struct kernel_code *code, const struct grid *grid, struct hard_event **result)
{
   const struct kernel_needs *needs = code->binary.needs;
   const size_t input_size = code->info->input_size;
   const unsigned max_objects = code->info->num_args + kernel->num_indirect;
   const unsigned max_bindings = max_objects + MAX_HIDDEN_BUFFERS + needs->num_inline_samplers;

   struct hard_event *command = hard_event_create(
      queue, type,
      needs->enqueues      ? &launch_enqueuing_ops
      : needs->uses_printf ? &launch_printing_ops
                           : &launch_ops,
      sizeof(struct launch) + input_size + max_bindings * sizeof(struct binding), max_objects + 1);
   if (!command)
      return context_error(queue->base.context, CL_OUT_OF_HOST_MEMORY, "out of host memory");

   command->name = code->name;
   hard_event_hold(command, &code->executable->base);

   /* They wait for each other, so that few of their large buffers are in flight. */
   if (needs->uses_printf)
      command->flags |= COMMAND_WRITES_HOST | COMMAND_READS_HOST;

   struct launch *launch = hard_event_payload(command);
   *launch = (struct launch){
      .queue = queue,
      .code = code,
      .bindings = (struct binding *)&launch->input[input_size],
      .reach = {needs->follows_pointers ? UINT64_MAX : 0, !needs->follows_pointers},
   };
   memcpy(launch->input, kernel->input, input_size);
   grid_describe(grid, (struct hidden_args *)launch->input);

   const cl_int error = add_args(command, kernel);
   if (error) {
      hard_event_discard(command);
      return error;
   }
   add_hidden_args(command, kernel);
   *result = command;
   return CL_SUCCESS;
}

bool
launch_enqueues_kernels(const struct hard_event *command)
{
   return command->ops == &launch_enqueuing_ops;
}
