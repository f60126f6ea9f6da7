/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_SPIRV_SUPPORT_H
#define TREFOIL_CORE_SPIRV_SUPPORT_H

#include "core/module.h"

#define SPIRV_NEWEST_VERSION 0x10400

/* What a device takes in an application's SPIR-V. */
struct spirv_support {
   cl_uint capabilities[48];
   const char *extensions[16];
   unsigned num_capabilities, num_extensions;
};

void spirv_support_get(const struct device *device, struct spirv_support *support);

/* Of a valid module. Gives CL_BUILD_PROGRAM_FAILURE with the reason in the log. */
cl_int spirv_support_check(const struct device *device, const struct module *module, char **log);

#endif
