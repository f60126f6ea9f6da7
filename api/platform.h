/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_API_PLATFORM_H
#define TREFOIL_API_PLATFORM_H

#include "api/api.h"
#include "core/platform.h"

/* Devices may be at 3.0. */
#define API_VERSION        CL_MAKE_VERSION(3, 1, 0)
#define API_VERSION_STRING "OpenCL 3.1 Trefoil"

struct platform *api_platform(void);

/* A NULL handle means our platform. Gives NULL for any other that is not ours. */
struct platform *api_platform_from_handle(cl_platform_id handle);

/* Finds the platform's devices of a type, which is checked. */
cl_int api_find_devices(cl_device_type type, struct device *devices[MAX_ROOT_DEVICES],
                        unsigned *count);

/* The names, with a space between them. */
cl_int info_names(const struct info *info, const struct name_list *list);

#endif
