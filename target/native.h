/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_TARGET_NATIVE_H
#define TREFOIL_TARGET_NATIVE_H

#include "core/screen.h"

/* Opens the render nodes that belong to a driver such as "radeonsi". Returns how many. */
unsigned native_screens_open(const char *driver, struct screen *screens, unsigned room);

#endif
