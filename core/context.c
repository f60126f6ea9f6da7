/* SPDX-License-Identifier: MIT */

#include "core/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/debug.h"

__THREAD_INITIAL_EXEC const char *current_call;

static void
context_destroy(struct object *object)
{
   struct context *context = (struct context *)object;

   destructor_list_run(&context->destructors, context);

   for (unsigned i = 0; i < context->num_devices; i++)
      object_unref(&context->devices[i]->base);
   simple_mtx_destroy(&context->event_lock);
   free(context);
}

struct context *
context_create(struct device *const *devices, unsigned num_devices,
               const cl_context_properties *properties, unsigned num_properties)
{
   const size_t devices_size = num_devices * sizeof(struct device *);
   const size_t properties_size = num_properties * sizeof(*properties);
   struct context *context = calloc(1, sizeof(*context) + devices_size + properties_size);
   if (!context)
      return NULL;

   object_init(&context->base, OBJECT_CONTEXT, context, context_destroy);
   simple_mtx_init(&context->event_lock, mtx_plain);

   context->devices = (struct device **)(context + 1);
   for (unsigned i = 0; i < num_devices; i++) {
      if (context_has_device(context, devices[i]))
         continue;
      object_ref(&devices[i]->base);
      context->devices[context->num_devices++] = devices[i];
      context->root_mask |= BITFIELD_BIT(devices[i]->index);
   }

   context->properties = (cl_context_properties *)(context->devices + num_devices);
   context->num_properties = num_properties;
   if (num_properties)
      memcpy(context->properties, properties, properties_size);
   return context;
}

int
context_device_index(const struct context *context, const struct device *device)
{
   for (unsigned i = 0; i < context->num_devices; i++) {
      if (context->devices[i] == device)
         return (int)i;
   }
   return -1;
}

void
context_report(struct context *context, cl_int code, const char *format, ...)
{
   const bool notify = context && context->notify;
   if (!notify && !debug_enabled(DEBUG_ERRORS))
      return;

   char reason[512];
   va_list args;
   va_start(args, format);
   vsnprintf(reason, sizeof(reason), format, args);
   va_end(args);

   const char *call = current_call;
   char message[sizeof(reason) + 128];
   snprintf(message, sizeof(message), "%s: %s (error %d)", call ? call : "device", reason, code);

   if (debug_enabled(DEBUG_ERRORS))
      fprintf(stderr, "trefoil: %s\n", message);
   if (notify) {
      context->notify(message, NULL, 0, context->notify_data);
      current_call = call;
   }
}
