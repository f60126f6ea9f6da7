/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_OBJECT_H
#define TREFOIL_CORE_OBJECT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "util/macros.h"
#include "util/u_atomic.h"

struct context;

/* Starts at an unlikely number, so that stray memory does not pass for an object. */
enum object_type {
   OBJECT_DEAD = 0,
   OBJECT_PLATFORM = 0x7ef01100,
   OBJECT_DEVICE,
   OBJECT_CONTEXT,
   OBJECT_QUEUE,
   OBJECT_EVENT,
   OBJECT_MEMORY,
   OBJECT_SAMPLER,
   OBJECT_PROGRAM,
   OBJECT_KERNEL,
   OBJECT_COMMAND_BUFFER,
   OBJECT_DEVICE_QUEUE,
};

/* The first member, named `base`, of everything that has an OpenCL handle. */
struct object {
   /* The ICD loader calls through the first word of each handle. */
   const void *dispatch;
   enum object_type type;

   /* Keeps the object alive. */
   uint32_t refs;

   /* What clRetain* and clRelease* count. All of these together hold one of `refs`. */
   uint32_t api_refs;

   /* Kept alive by the object. A context points to itself; platforms and devices have none. */
   struct context *context;

   /* Frees the object. The context outlives the call. */
   void (*destroy)(struct object *object);
};

/* What new objects get as their dispatch table. */
extern const void *object_dispatch;

/* The process is exiting, and GPU drivers may be gone. Releases then leave everything as it is. */
extern bool objects_frozen;

/* Gives the object one reference, which is the application's. */
void object_init(struct object *object, enum object_type type, struct context *context,
                 void (*destroy)(struct object *object));

void object_destroy(struct object *object);

static inline void
object_ref(struct object *object)
{
   p_atomic_inc(&object->refs);
}

/* May run the application's destructor callbacks, so hold no lock. */
static inline void
object_unref(struct object *object)
{
   if (p_atomic_dec_zero(&object->refs))
      object_destroy(object);
}

void object_retain(struct object *object);

/* Returns false if the application had no reference left to release. */
bool object_release(struct object *object);

static inline bool
object_is(const void *handle, enum object_type type)
{
   const struct object *object = handle;
   return object && object->dispatch == object_dispatch && object->type == type;
}

/* Defines NAME_from_handle(), which gives NULL for a NULL or wrong handle, and NAME_to_handle(). */
#define OBJECT_DEFINE_CASTS(name, handle_type, object_type)                 \
   static inline struct name *name##_from_handle(handle_type handle)        \
   {                                                                        \
      return object_is(handle, object_type) ? (struct name *)handle : NULL; \
   }                                                                        \
   static inline handle_type name##_to_handle(const struct name *object)    \
   {                                                                        \
      return (handle_type)object;                                           \
   }

/* The application's destructor callbacks for one object, newest first. Starts zeroed. */
struct destructor_list {
   struct destructor *newest;
};

typedef void(CL_CALLBACK *destructor_func)(void *handle, void *user_data);

bool destructor_list_add(struct destructor_list *list, destructor_func func, void *user_data);
void destructor_list_run(struct destructor_list *list, void *handle);

#endif
