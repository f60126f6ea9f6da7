/* SPDX-License-Identifier: MIT */

/* The drivers that a library is linked with. This is the only file that knows them by name. */

#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "pipe/p_screen.h"
#include "util/log.h"
#include "util/u_debug.h"

#include "core/screen.h"
#include "cpu/cpu_public.h"
#include "target/native.h"

#ifdef GALLIUM_ZINK
#include "zink/zink_public.h"
#endif

#ifdef GALLIUM_LLVMPIPE
#include "llvmpipe/lp_public.h"
#include "sw/null/null_sw_winsys.h"
#endif

static unsigned
open_cpu(struct screen *screen)
{
   *screen = (struct screen){
      .pipe = cpu_screen_create(),
      .completion = SCREEN_COMPLETES_EAGERLY,
      .host_addresses = true,
      .ieee_fp32 = true,
      .passes_opencl_3_1 = true,
      .float_atomics = true,
      .packed_formats_in_buffers = true,
      .reports_launches = true,
      .create_partial_context = cpu_context_create_partial,
      .limit_reach = cpu_context_limit_reach,
   };
   return screen->pipe != NULL;
}

static unsigned
open_zink(struct screen *screen)
{
#ifdef GALLIUM_ZINK
   *screen = (struct screen){
      .pipe = zink_create_screen(NULL, NULL),
      .completion = SCREEN_COMPLETES_AFTER_FLUSH,
      .copies_between_buffers_and_textures = true,
      .prefers_user_input = true,
      .reports_launches = true,
      .normalizes_volumes = true,
   };

   if (!screen->pipe)
      return 0;

   /* Despite its name, Zink sets this cap by Vulkan's features for buffers. */
   screen->global_fp32_atomic_add = screen->pipe->caps.image_atomic_float_add;
   screen->compiles_as_it_runs = !screen->pipe->caps.accelerated;
   return 1;
#else
   return 0;
#endif
}

static unsigned
open_llvmpipe(struct screen *screen)
{
#ifdef GALLIUM_LLVMPIPE
   struct sw_winsys *winsys = null_sw_create();
   *screen = (struct screen){
      .pipe = winsys ? llvmpipe_create_screen(winsys) : NULL,
      .completion = SCREEN_COMPLETES_IN_CALL,
      .host_addresses = true,
   };
   return screen->pipe != NULL;
#else
   return 0;
#endif
}

/* Loading Vulkan takes longer than all the rest of our start, so it is not done in vain. */
static bool
machine_has_gpu(void)
{
   glob_t nodes;
   const bool found = !glob("/dev/{dri/renderD*,nvidia[0-9]*,dxg}", GLOB_BRACE, NULL, &nodes);

   globfree(&nodes);
   return found;
}

static unsigned
open_driver(const char *name, struct screen *screens, unsigned room)
{
   if (!strcmp(name, "cpu"))
      return open_cpu(screens);
   if (!strcmp(name, "zink"))
      return open_zink(screens);
   if (!strcmp(name, "llvmpipe"))
      return open_llvmpipe(screens);
   return native_screens_open(name, screens, room);
}

static unsigned
open_named(const char *names, struct screen *screens)
{
   char list[256];
   char *rest;
   unsigned count = 0;

   snprintf(list, sizeof(list), "%s", names);
   for (char *name = strtok_r(list, ", ", &rest); name && count < MAX_SCREENS;
        name = strtok_r(NULL, ", ", &rest)) {
      const unsigned opened = open_driver(name, screens + count, MAX_SCREENS - count);
      if (!opened)
         mesa_loge("trefoil: TREFOIL_DEVICES names \"%s\", but there is no such device", name);
      count += opened;
   }
   return count;
}

static void
move_gpus_first(struct screen *screens, unsigned count)
{
   unsigned num_gpus = 0;

   for (unsigned i = 0; i < count; i++) {
      const struct screen screen = screens[i];
      if (screen.host_addresses)
         continue;
      memmove(&screens[num_gpus + 1], &screens[num_gpus], (i - num_gpus) * sizeof(screen));
      screens[num_gpus++] = screen;
   }
}

unsigned
screens_open(struct screen screens[MAX_SCREENS])
{
   const char *names = debug_get_option("TREFOIL_DEVICES", "");

   if (!names[0]) {
      const unsigned num_gpus = machine_has_gpu() ? open_zink(screens) : 0;
      return num_gpus + open_cpu(screens + num_gpus);
   }

   const unsigned count = open_named(names, screens);
   move_gpus_first(screens, count);
   return count;
}
