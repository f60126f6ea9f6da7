/* SPDX-License-Identifier: MIT */

#include "core/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipe/p_screen.h"

/* Khronos's id for Mesa, for a device that has no PCI vendor. */
#define VENDOR_ID_MESA 0x10005

static void
init_identity(struct device *device)
{
   struct pipe_screen *screen = device->screen;
   const struct pipe_caps *caps = &screen->caps;
   const bool has_vendor_id = caps->vendor_id != 0 && caps->vendor_id != UINT32_MAX;

   /* Some drivers return a static buffer, which their next screen overwrites. */
   snprintf(device->identity.name, sizeof(device->identity.name), "%s", screen->get_name(screen));
   snprintf(device->identity.vendor, sizeof(device->identity.vendor), "%s",
            screen->get_device_vendor(screen));
   device->identity.vendor_id = has_vendor_id ? caps->vendor_id : VENDOR_ID_MESA;
   device->identity.pci = (cl_device_pci_bus_info_khr){caps->pci_group, caps->pci_bus,
                                                       caps->pci_device, caps->pci_function};

   if (device->features.uuid) {
      screen->get_device_uuid(screen, (char *)device->identity.uuid);
      screen->get_driver_uuid(screen, (char *)device->identity.driver_uuid);
   }
}

struct device *
device_create(const struct screen *screen, unsigned index)
{
   if (!screen->pipe->caps.compute)
      return NULL;

   struct device *device = calloc(1, sizeof(*device));
   if (!device)
      return NULL;

   object_init(&device->base, OBJECT_DEVICE, NULL, NULL);
   device->root = device;
   device->index = index;
   device->screen = screen->pipe;
   device->caps = *screen;
   device->type = screen->host_addresses ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;

   /* The compiler knows one pointer size, and the full profile requires 64-bit integers. */
   device_init_limits(device);
   if (device->limits.address_bits != 64 || !screen->pipe->caps.int64) {
      free(device);
      return NULL;
   }

   device_init_features(device);
   init_identity(device);
   simple_mtx_init(&device->channel_lock, mtx_plain);
   list_inithead(&device->idle_channels);
   return device;
}

static void
sub_device_destroy(struct object *object)
{
   struct device *device = (struct device *)object;

   object_unref(&device->parent->base);
   free(device);
}

struct device *
device_create_sub(struct device *parent, unsigned first_unit, unsigned num_units,
                  const cl_device_partition_property *partition, unsigned length)
{
   const size_t partition_size = length * sizeof(*partition);
   struct device *device = calloc(1, sizeof(*device) + partition_size);
   if (!device)
      return NULL;

   object_init(&device->base, OBJECT_DEVICE, NULL, sub_device_destroy);
   object_ref(&parent->base);
   device->root = parent->root;
   device->parent = parent;
   device->index = parent->index;
   device->screen = parent->screen;
   device->caps = parent->caps;
   device->type = parent->type;
   device->identity = parent->identity;
   device->limits = parent->limits;
   device->features = parent->features;
   device->extensions = parent->extensions;
   device->c_features = parent->c_features;

   device->first_unit = parent->first_unit + first_unit;
   device->limits.compute_units = num_units;
   device->partition = memcpy(device + 1, partition, partition_size);
   device->partition_length = length;
   return device;
}
