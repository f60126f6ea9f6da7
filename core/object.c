/* SPDX-License-Identifier: MIT */

#include "core/object.h"

#include <stdlib.h>

#include "core/context.h"

struct destructor {
   struct destructor *older;
   destructor_func func;
   void *user_data;
};

const void *object_dispatch;
bool objects_frozen;

/* An event keeps its context itself. A command does so through its queue, which spares threads
 * with a queue each from sharing a count.
 */
static bool
holds_context(enum object_type type)
{
   return type != OBJECT_CONTEXT && type != OBJECT_EVENT;
}

void
object_init(struct object *object, enum object_type type, struct context *context,
            void (*destroy)(struct object *object))
{
   *object = (struct object){
      .dispatch = object_dispatch,
      .type = type,
      .refs = 1,
      .api_refs = 1,
      .context = context,
      .destroy = destroy,
   };

   if (context && holds_context(type))
      object_ref(&context->base);
}

void
object_destroy(struct object *object)
{
   struct context *context = holds_context(object->type) ? object->context : NULL;

   object->type = OBJECT_DEAD;
   object->destroy(object);

   if (context && p_atomic_dec_zero(&context->base.refs)) {
      context->base.type = OBJECT_DEAD;
      context->base.destroy(&context->base);
   }
}

void
object_retain(struct object *object)
{
   /* Queries and callbacks hand out objects that the application has already released. */
   if (p_atomic_inc_return(&object->api_refs) == 1)
      object_ref(object);
}

bool
object_release(struct object *object)
{
   uint32_t count;
   do {
      count = p_atomic_read(&object->api_refs);
      if (count == 0)
         return false;
   } while (p_atomic_cmpxchg(&object->api_refs, count, count - 1) != count);

   if (count == 1 && !p_atomic_read(&objects_frozen))
      object_unref(object);
   return true;
}

bool
destructor_list_add(struct destructor_list *list, destructor_func func, void *user_data)
{
   struct destructor *destructor = malloc(sizeof(*destructor));
   if (!destructor)
      return false;

   destructor->func = func;
   destructor->user_data = user_data;
   /* Nobody reads the list until the last reference has gone. */
   destructor->older = p_atomic_xchg(&list->newest, destructor);
   return true;
}

void
destructor_list_run(struct destructor_list *list, void *handle)
{
   while (list->newest) {
      struct destructor *destructor = list->newest;
      list->newest = destructor->older;
      destructor->func(handle, destructor->user_data);
      free(destructor);
   }
}
