/* SPDX-License-Identifier: MIT */

#include "core/platform.h"

#include <stdio.h>
#include <stdlib.h>

#include "compiler/glsl_types.h"
#include "pipe/p_screen.h"
#include "util/build_id.h"
#include "util/debug.h"
#include "util/float_state.h"
#include "util/hex.h"
#include "util/u_call_once.h"

#define BUILD_ID_BYTES 8

static struct platform platform;

static void
platform_init(const void *dispatch)
{
   object_dispatch = dispatch;
   debug_flags_init();
   object_init(&platform.base, OBJECT_PLATFORM, NULL, NULL);
}

struct platform *
platform_get(const void *dispatch)
{
   static util_once_flag once = UTIL_ONCE_FLAG_INIT;

   util_call_once_data(&once, platform_init, dispatch);
   return &platform;
}

static void
init_driver_version(void)
{
   const struct build_id_note *note = build_id_find_nhdr_for_addr(&platform);
   char id[2 * BUILD_ID_BYTES + 1] = "unknown";

   if (note)
      mesa_bytes_to_hex(id, build_id_data(note), MIN2(build_id_length(note), BUILD_ID_BYTES));
   snprintf(platform.driver_version, sizeof(platform.driver_version), "%s (build %s)",
            PACKAGE_VERSION, id);
}

static void
init_extensions(void)
{
   if (platform.num_devices == 0) {
      name_list_add(&platform.extensions, "cl_khr_icd", CL_MAKE_VERSION(1, 0, 0));
      return;
   }

   const struct name_list *first = &platform.devices[0]->extensions;
   for (unsigned i = 0; i < first->count; i++) {
      bool everywhere = true;
      for (unsigned d = 1; d < platform.num_devices; d++)
         everywhere &= name_list_has(&platform.devices[d]->extensions, first->names[i].name);
      if (everywhere)
         name_list_add(&platform.extensions, first->names[i].name, first->names[i].version);
   }
}

static void
freeze_objects(void)
{
   p_atomic_set(&objects_frozen, true);
}

static void
open_devices(void)
{
   /* Drivers compute tables as they start, and their threads inherit this state. */
   struct float_state callers_state;
   float_state_enter(&callers_state);

   glsl_type_singleton_init_or_ref();

   struct screen screens[MAX_SCREENS];
   const unsigned num_screens = screens_open(screens);
   for (unsigned i = 0; i < num_screens; i++) {
      struct device *device = device_create(&screens[i], platform.num_devices);
      if (device)
         platform.devices[platform.num_devices++] = device;
      else
         screens[i].pipe->destroy(screens[i].pipe);
   }

   /* A GPU's library tears itself down at exit, after this handler but before those that the
    * application registered earlier, which may still release objects.
    */
   if (platform.num_devices && platform.devices[0]->type == CL_DEVICE_TYPE_GPU)
      atexit(freeze_objects);

   init_driver_version();
   init_extensions();
   float_state_leave(&callers_state);
}

void
platform_open_devices(void)
{
   static util_once_flag once = UTIL_ONCE_FLAG_INIT;

   util_call_once(&once, open_devices);
}
