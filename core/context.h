/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_CONTEXT_H
#define TREFOIL_CORE_CONTEXT_H

#include "util/simple_mtx.h"
#include "util/u_thread.h"

#include "core/device.h"
#include "core/object.h"

typedef void(CL_CALLBACK *context_notify_func)(const char *message, const void *private_info,
                                               size_t private_size, void *user_data);

struct context {
   struct object base;

   /* Without duplicates, though several may have the same root. */
   struct device **devices;
   unsigned num_devices;

   /* A bit for each device->index. */
   uint32_t root_mask;

   /* As the application gave them, with the final zero. */
   cl_context_properties *properties;
   unsigned num_properties;

   context_notify_func notify;
   void *notify_data;
   struct destructor_list destructors;

   /* Guards the context's soft events. */
   simple_mtx_t event_lock;

   /* Under that lock too: see device_queue.c. */
   struct queue *default_device_queues;
};

OBJECT_DEFINE_CASTS(context, cl_context, OBJECT_CONTEXT)

/* Returns NULL when out of memory. */
struct context *context_create(struct device *const *devices, unsigned num_devices,
                               const cl_context_properties *properties, unsigned num_properties);

/* The device's place in context->devices, or -1. */
int context_device_index(const struct context *context, const struct device *device);

static inline bool
context_has_device(const struct context *context, const struct device *device)
{
   return context_device_index(context, device) >= 0;
}

/* The entry point that this thread is in, which error messages name. */
extern __THREAD_INITIAL_EXEC const char *current_call;

/* Tells the context's callback and TREFOIL_DEBUG=errors why a call fails. The context may be NULL. */
void context_report(struct context *context, cl_int code, const char *format, ...) PRINTFLIKE(3, 4)
   __attribute__((cold));

/* `return context_error(context, CL_INVALID_VALUE, "size is 0");` gives the code and its reason. */
#define context_error(context, code, ...) (context_report(context, code, __VA_ARGS__), (code))

#endif
