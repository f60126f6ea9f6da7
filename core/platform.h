/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_PLATFORM_H
#define TREFOIL_CORE_PLATFORM_H

#include "core/device.h"

struct platform {
   struct object base;

   /* Valid once platform_open_devices() has returned. */
   struct device *devices[MAX_ROOT_DEVICES];
   unsigned num_devices;

   /* The extensions that all devices have. */
   struct name_list extensions;

   /* Mesa's version and our build id: applications key their caches on it. */
   char driver_version[80];
};

OBJECT_DEFINE_CASTS(platform, cl_platform_id, OBJECT_PLATFORM)

/* The one platform. The first call gives all objects their dispatch table. */
struct platform *platform_get(const void *dispatch);

/* Opens the devices on the first call. They stay open until the process ends. */
void platform_open_devices(void);

#endif
