/* SPDX-License-Identifier: MIT */

#include "core/svm.h"

#include "pipe/p_context.h"
#include "util/rb_tree.h"

#include "util/host_memory.h"

struct address_range {
   struct rb_node node;

   /* The address space: a context's device, or for shared virtual memory neither. */
   const struct context *context;
   unsigned device;

   uint64_t start, size;
   struct memory *buffer;
};

static simple_mtx_t ranges_lock = SIMPLE_MTX_INITIALIZER;
static struct rb_tree ranges;

/* Positive if the second range starts after the first, and zero if it starts inside. */
static int
range_compare(const struct rb_node *node, const void *key)
{
   const struct address_range *a = rb_node_data(struct address_range, node, node), *b = key;

   if (a->context != b->context)
      return (uintptr_t)b->context < (uintptr_t)a->context ? -1 : 1;
   if (a->device != b->device)
      return b->device < a->device ? -1 : 1;
   return b->start < a->start ? -1 : b->start - a->start >= a->size;
}

static int
range_order(const struct rb_node *a, const struct rb_node *b)
{
   return range_compare(a, rb_node_data(struct address_range, b, node));
}

static void
range_add(struct address_range *range)
{
   simple_mtx_lock(&ranges_lock);
   rb_tree_insert(&ranges, &range->node, range_order);
   simple_mtx_unlock(&ranges_lock);
}

/* With the lock held. */
static struct address_range *
range_find(const struct context *context, unsigned device, uint64_t address)
{
   const struct address_range key = {.context = context, .device = device, .start = address};
   struct rb_node *node = rb_tree_search(&ranges, &key, range_compare);

   return node ? rb_node_data(struct address_range, node, node) : NULL;
}

void *
svm_alloc(size_t size, size_t alignment)
{
   struct address_range *range = malloc(sizeof(*range));
   void *pointer = range ? host_memory_alloc(size, alignment) : NULL;
   if (!pointer) {
      free(range);
      return NULL;
   }

   *range = (struct address_range){.start = (uintptr_t)pointer, .size = size};
   range_add(range);
   return pointer;
}

bool
svm_free(void *pointer)
{
   simple_mtx_lock(&ranges_lock);
   struct address_range *range = range_find(NULL, 0, (uintptr_t)pointer);
   const bool found = range && range->start == (uintptr_t)pointer;
   if (found)
      rb_tree_remove(&ranges, &range->node);
   simple_mtx_unlock(&ranges_lock);

   if (found) {
      host_memory_free(pointer, range->size);
      free(range);
   }
   return found;
}

static struct address_range
svm_find(const void *pointer)
{
   simple_mtx_lock(&ranges_lock);
   const struct address_range *found = range_find(NULL, 0, (uintptr_t)pointer);
   const struct address_range range =
      found ? *found : (struct address_range){.start = (uintptr_t)pointer};
   simple_mtx_unlock(&ranges_lock);
   return range;
}

size_t
svm_allocation_size(const void *pointer)
{
   return svm_find(pointer).size;
}

size_t
svm_bytes_from(const void *pointer)
{
   const struct address_range range = svm_find(pointer);
   return range.start + range.size - (uintptr_t)pointer;
}

struct free_command {
   struct queue *queue;
   svm_free_func func;
   void *user_data;
   bool reached;
   unsigned count;
   void *pointers[];
};

static cl_int
free_command_issue(struct channel *channel, void *payload)
{
   struct free_command *command = payload;

   command->reached = true;
   return CL_SUCCESS;
}

/* The application's function may call OpenCL, so it runs here, where no lock is held. */
static void
free_command_destroy(void *payload)
{
   struct free_command *command = payload;

   if (!command->reached)
      return;

   if (command->func) {
      command->func(queue_to_handle(command->queue), command->count, command->pointers,
                    command->user_data);
      return;
   }
   for (unsigned i = 0; i < command->count; i++)
      svm_free(command->pointers[i]);
}

struct hard_event *
svm_create_free_command(struct queue *queue, void *const *pointers, unsigned count,
                        svm_free_func func, void *user_data)
{
   static const struct command_ops ops = {
      .issue = free_command_issue,
      .destroy = free_command_destroy,
   };

   struct hard_event *command = hard_event_create(
      queue, CL_COMMAND_SVM_FREE, &ops, sizeof(struct free_command) + count * sizeof(void *), 0);
   if (!command)
      return NULL;

   struct free_command *payload = hard_event_payload(command);
   *payload = (struct free_command){queue, func, user_data, .count = count};
   for (unsigned i = 0; i < count; i++)
      payload->pointers[i] = pointers[i];
   return command;
}

/* Gallium tells a buffer's address only as it binds it. */
static cl_int
query_address(struct memory *root, struct device *device, uint64_t *address)
{
   if (memory_replica(root, device) == REPLICA_HOST) {
      *address = (uintptr_t)root->host;
      return CL_SUCCESS;
   }

   cl_int error = memory_allocate_on_device(root, device);
   if (error)
      return error;

   struct channel *channel = channel_acquire(device);
   if (!channel)
      return CL_OUT_OF_HOST_MEMORY;

   struct pipe_context *pipe = channel->pipe;
   uint32_t *handle = (uint32_t *)address;
   pipe->set_global_binding(pipe, 0, 1, &root->resources[device->index], &handle);
   pipe->set_global_binding(pipe, 0, 1, NULL, NULL);

   error = channel_finish(channel);
   channel_release(channel);
   return error;
}

cl_int
buffer_publish_device_addresses(struct memory *root)
{
   const struct context *context = root->base.context;

   root->addresses = calloc(MAX_ROOT_DEVICES, sizeof(*root->addresses));
   if (!root->addresses)
      return CL_OUT_OF_HOST_MEMORY;

   for (unsigned i = 0; i < context->num_devices; i++) {
      struct device *device = context->devices[i]->root;
      struct address_range *range = &root->addresses[device->index];
      if (range->buffer)
         continue;

      const cl_int error = query_address(root, device, &range->start);
      if (error)
         return error;

      range->context = context;
      range->device = device->index;
      range->size = root->size;
      range->buffer = root;
      range_add(range);
   }
   root->has_device_address = true;
   return CL_SUCCESS;
}

void
buffer_forget_device_addresses(struct memory *memory)
{
   if (!memory->addresses)
      return;

   simple_mtx_lock(&ranges_lock);
   for (unsigned i = 0; i < MAX_ROOT_DEVICES; i++) {
      if (memory->addresses[i].buffer)
         rb_tree_remove(&ranges, &memory->addresses[i].node);
   }
   simple_mtx_unlock(&ranges_lock);
   free(memory->addresses);
}

uint64_t
buffer_device_address(struct memory *buffer, struct device *device)
{
   return buffer->root->addresses[device->index].start + buffer->offset;
}

/* Fails if the buffer is already on its way to buffer_forget_device_addresses(). */
static bool
buffer_try_ref(struct memory *buffer)
{
   uint32_t refs = p_atomic_read(&buffer->base.refs);

   while (refs) {
      const uint32_t seen = p_atomic_cmpxchg(&buffer->base.refs, refs, refs + 1);
      if (seen == refs)
         return true;
      refs = seen;
   }
   return false;
}

struct memory *
buffer_from_device_address(struct context *context, const struct device *device, uint64_t address)
{
   simple_mtx_lock(&ranges_lock);
   const struct address_range *range = range_find(context, device->index, address);
   struct memory *buffer = range && buffer_try_ref(range->buffer) ? range->buffer : NULL;
   simple_mtx_unlock(&ranges_lock);
   return buffer;
}
