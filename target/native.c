/* SPDX-License-Identifier: MIT */

#include "target/native.h"

#ifdef TREFOIL_NATIVE_DRIVERS

#include <string.h>

#include "pipe-loader/pipe_loader.h"
#include "target-helpers/drm_helper.h"
#include "target-helpers/sw_helper.h"

unsigned
native_screens_open(const char *driver, struct screen *screens, unsigned room)
{
   struct pipe_loader_device *devices[MAX_SCREENS];
   const int num_devices = MIN2(pipe_loader_drm_probe(devices, MAX_SCREENS), MAX_SCREENS);
   unsigned count = 0;

   for (int i = 0; i < num_devices; i++) {
      const bool wanted = count < room && !strcmp(devices[i]->driver_name, driver);
      struct pipe_screen *screen = wanted ? pipe_loader_create_screen(devices[i], false) : NULL;

      /* A screen needs its loader device for as long as it lives. */
      if (screen)
         screens[count++] = (struct screen){screen, SCREEN_COMPLETES_AFTER_FLUSH};
      else
         pipe_loader_release(&devices[i], 1);
   }
   return count;
}

#else

unsigned
native_screens_open(const char *driver, struct screen *screens, unsigned room)
{
   return 0;
}

#endif
