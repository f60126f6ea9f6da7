/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_QUEUE_H
#define TREFOIL_CORE_QUEUE_H

#include "core/channel.h"
#include "core/context.h"
#include "core/event.h"

struct queue {
   struct object base;
   struct device *device;
   cl_command_queue_properties properties;
};

OBJECT_DEFINE_CASTS(queue, cl_command_queue, OBJECT_QUEUE)

#endif
