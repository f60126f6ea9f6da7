/* SPDX-License-Identifier: MIT */

#include "core/launch.h"
#include "api/program.h"
#include "core/transfer.h"

cl_int
api_prepare_kernel(const struct kernel *kernel, const struct device *device,
                   struct kernel_code **code)
{
   *code = kernel_code_for(kernel, device);
   if (!*code) {
      return api_error(kernel, CL_INVALID_PROGRAM_EXECUTABLE,
                       "the program has no executable for the queue's device");
   }
   return kernel_code_prepare(*code);
}

static cl_int
check_args(const struct kernel *kernel, const struct device *device)
{
   if (likely(!kernel->num_unset_args && device->features.svm))
      return CL_SUCCESS;

   for (unsigned i = 0; i < kernel->signature->info->num_args; i++) {
      if (!kernel->args[i].is_set) {
         return api_error(kernel, CL_INVALID_KERNEL_ARGS, "argument %u of kernel '%s' is not set",
                          i, kernel->signature->name);
      }
      if (kernel->args[i].is_svm && !device->features.svm) {
         return api_error(kernel, CL_INVALID_OPERATION,
                          "argument %u is an SVM pointer, and the device has no SVM", i);
      }
   }
   return CL_SUCCESS;
}

static cl_int
check_kernel(const struct queue *queue, const struct kernel *kernel, cl_uint work_dim,
             struct kernel_code **code)
{
   if (!kernel)
      return api_error(queue, CL_INVALID_KERNEL, "kernel is not a valid handle");
   if (kernel->base.context != queue->base.context)
      return api_error(queue, CL_INVALID_CONTEXT, "the kernel belongs to another context");
   if (work_dim < 1 || work_dim > 3)
      return api_error(queue, CL_INVALID_WORK_DIMENSION, "work_dim is %u", work_dim);

   const cl_int error = api_prepare_kernel(kernel, queue->device, code);
   return error ? error : check_args(kernel, queue->device);
}

/* Without a size the range is empty. */
static cl_int
read_range(const struct queue *queue, cl_uint work_dim, const size_t *offset, const size_t *size,
           struct grid *grid)
{
   uint64_t items = 1;

   *grid = (struct grid){.dimensions = work_dim, .global = {1, 1, 1}, .local = {1, 1, 1}};
   for (unsigned axis = 0; axis < work_dim; axis++) {
      grid->global[axis] = size ? size[axis] : 0;
      grid->offset[axis] = offset ? offset[axis] : 0;
      if (grid->offset[axis] > SIZE_MAX - grid->global[axis])
         return api_error(queue, CL_INVALID_GLOBAL_OFFSET, "ids along axis %u overflow", axis);
      if (__builtin_mul_overflow(items, grid->global[axis], &items))
         return api_error(queue, CL_INVALID_GLOBAL_WORK_SIZE, "the count of work-items overflows");
   }
   return CL_SUCCESS;
}

static bool
grid_is_empty(const struct grid *grid)
{
   return !grid->global[0] || !grid->global[1] || !grid->global[2];
}

static cl_int
read_local_size(const struct queue *queue, const struct kernel_code *code, const size_t *size,
                struct grid *grid)
{
   const struct device *device = queue->device;
   const uint32_t *required = code->info->required_size;
   const bool non_uniform = device->features.non_uniform_work_groups &&
                            (code->executable->module->flags & MODULE_NON_UNIFORM_GROUPS);

   if (!size && !required[0]) {
      grid_choose_local_size(grid, code, device);
      return CL_SUCCESS;
   }

   for (unsigned axis = 0; axis < 3; axis++) {
      const size_t local = axis >= grid->dimensions ? 1 : size ? size[axis] : required[axis];
      if (required[0] && local != required[axis]) {
         return api_error(queue, CL_INVALID_WORK_GROUP_SIZE,
                          "kernel '%s' requires a local size of %u x %u x %u", code->name,
                          required[0], required[1], required[2]);
      }
      if (local > device->limits.max_block[axis]) {
         return api_error(queue, CL_INVALID_WORK_ITEM_SIZE, "local_work_size[%u] is more than %zu",
                          axis, device->limits.max_block[axis]);
      }
      if (local != 1 && !grid_is_empty(grid) &&
          (!local || (!non_uniform && grid->global[axis] % local))) {
         return api_error(queue, CL_INVALID_WORK_GROUP_SIZE,
                          "local_work_size[%u] does not divide the global size", axis);
      }
      grid->local[axis] = local;
   }

   if ((uint64_t)grid->local[0] * grid->local[1] * grid->local[2] > code->max_group_size) {
      return api_error(queue, CL_INVALID_WORK_GROUP_SIZE,
                       "a group of kernel '%s' has at most %zu work-items", code->name,
                       code->max_group_size);
   }
   return CL_SUCCESS;
}

static cl_int
make_launch(struct queue *queue, cl_command_type type, cl_kernel handle, cl_uint work_dim,
            const size_t *global_offset, const size_t *global_size, const size_t *local_size,
            struct hard_event **command)
{
   const struct kernel *kernel = kernel_from_handle(handle);
   struct kernel_code *code;
   struct grid grid;

   cl_int error = check_kernel(queue, kernel, work_dim, &code);
   if (!error)
      error = read_range(queue, work_dim, global_offset, global_size, &grid);
   if (!error)
      error = read_local_size(queue, code, local_size, &grid);
   if (error)
      return error;

   if (!grid_is_empty(&grid))
      return launch_create(queue, type, kernel, code, &grid, command);

   *command = transfer_create_empty(queue, type, NULL);
   return *command ? CL_SUCCESS : api_out_of_memory(queue);
}

cl_int
api_make_nd_range(struct queue *queue, cl_kernel handle, cl_uint work_dim,
                  const size_t *global_offset, const size_t *global_size, const size_t *local_size,
                  struct hard_event **command)
{
   return make_launch(queue, CL_COMMAND_NDRANGE_KERNEL, handle, work_dim, global_offset,
                      global_size, local_size, command);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint work_dim,
                       const size_t *global_offset, const size_t *global_size,
                       const size_t *local_size, cl_uint num_events, const cl_event *events,
                       cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   cl_int error = api_enqueue_init(&enqueue, queue, num_events, events, event);
   if (error)
      return error;

   struct hard_event *command;
   error = api_make_nd_range(enqueue.queue, kernel, work_dim, global_offset, global_size,
                             local_size, &command);
   return error ? error : api_submit(&enqueue, command, false);
}

CL_API_ENTRY cl_int CL_API_CALL
clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint num_events, const cl_event *events,
              cl_event *event)
{
   API_ENTER();
   struct enqueue enqueue;
   cl_int error = api_enqueue_init(&enqueue, queue, num_events, events, event);
   if (error)
      return error;

   const size_t one = 1;
   struct hard_event *command;
   error = make_launch(enqueue.queue, CL_COMMAND_TASK, kernel, 1, NULL, &one, &one, &command);
   return error ? error : api_submit(&enqueue, command, false);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetKernelSuggestedLocalWorkSizeKHR(cl_command_queue queue_handle, cl_kernel kernel,
                                     cl_uint work_dim, const size_t *global_offset,
                                     const size_t *global_size, size_t *suggested_size)
{
   API_ENTER();
   const struct queue *queue = queue_from_handle(queue_handle);
   if (!queue)
      return api_invalid(CL_INVALID_COMMAND_QUEUE, "command_queue");

   struct kernel_code *code;
   struct grid grid;
   cl_int error = check_kernel(queue, kernel_from_handle(kernel), work_dim, &code);
   if (!error)
      error = read_range(queue, work_dim, global_offset, global_size, &grid);
   if (error)
      return error;
   if (grid_is_empty(&grid))
      return api_error(queue, CL_INVALID_GLOBAL_WORK_SIZE, "global_work_size is NULL or has a 0");
   if (!suggested_size)
      return api_error(queue, CL_INVALID_VALUE, "suggested_local_work_size is NULL");

   grid_choose_local_size(&grid, code, queue->device);
   const uint32_t *local = code->info->required_size[0] ? code->info->required_size : grid.local;
   for (unsigned axis = 0; axis < work_dim; axis++)
      suggested_size[axis] = local[axis];
   return CL_SUCCESS;
}
