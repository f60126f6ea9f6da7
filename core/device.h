/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_DEVICE_H
#define TREFOIL_CORE_DEVICE_H

#include "util/list.h"
#include "util/simple_mtx.h"

#include "core/object.h"
#include "core/screen.h"

#define MAX_ROOT_DEVICES MAX_SCREENS

/* The size and alignment of long16. */
#define DEVICE_BASE_ALIGNMENT 128

struct device_limits {
   unsigned address_bits;
   unsigned compute_units;
   unsigned clock_mhz;
   unsigned timer_resolution; /* in nanoseconds */

   uint64_t max_grid[3]; /* work-groups in one launch_grid */
   size_t max_block[3];
   size_t max_work_group_size;
   unsigned subgroup_sizes; /* a mask of powers of two */
   unsigned max_subgroups;

   uint64_t global_mem_size;
   uint64_t max_alloc_size;
   uint64_t local_mem_size;
   uint64_t cache_size; /* zero if unknown */
   unsigned cache_line_size;
   uint64_t constant_buffer_size;
   unsigned max_constant_args;
   size_t max_parameter_size;
   size_t max_global_variable_size;
   size_t printf_buffer_size;

   /* All zero without images. */
   unsigned max_samplers;
   unsigned max_read_images;
   unsigned max_write_images;
   size_t image_2d_size;
   size_t image_3d_size;
   size_t image_array_size;
   size_t image_buffer_size;
   unsigned image_pitch_alignment; /* in pixels; zero without 2D images from buffers */
   unsigned image_base_alignment;
};

/* What the device offers. core/features.c derives these from caps, and the names from these. */
struct device_features {
   bool embedded_profile;
   bool fp16;
   bool fp64;
   bool int64_atomics;
   bool float_atomics;
   bool images;
   bool read_write_images;
   bool image_3d_writes;
   bool image_2d_from_buffer;
   bool depth_images;
   bool subgroups;
   bool subgroup_extensions;
   bool generic_address_space;
   bool program_scope_variables;
   bool c11_atomics; /* all orders and scopes */
   bool work_group_collectives;
   bool non_uniform_work_groups;
   bool pipes;
   bool device_enqueue;
   bool buffer_device_address;
   bool native_kernels;
   bool unified_memory;
   bool uuid;
   bool pci_bus_info;
   cl_device_svm_capabilities svm;
};

#define DEVICE_MAX_NAMES 64

struct name_list {
   unsigned count;
   cl_name_version names[DEVICE_MAX_NAMES];
};

void name_list_add(struct name_list *list, const char *name, cl_version version);
bool name_list_has(const struct name_list *list, const char *name);

struct device_identity {
   char name[256];
   char vendor[64];
   uint32_t vendor_id;
   uint8_t uuid[CL_UUID_SIZE_KHR];
   uint8_t driver_uuid[CL_UUID_SIZE_KHR];
   cl_device_pci_bus_info_khr pci;
};

struct device {
   struct object base;

   /* Sub-devices share their root's screen, memory and compiled code. A root is its own root. */
   struct device *root;
   struct device *parent;

   /* The root's place in the platform, below MAX_ROOT_DEVICES: an index for per-device state. */
   unsigned index;

   struct pipe_screen *screen;
   struct screen caps;
   cl_device_type type;
   struct device_identity identity;
   /* In a root: of OpenCL and of its newest OpenCL C, 300 for 3.0. */
   unsigned version;
   struct device_limits limits;
   struct device_features features;

   /* Extensions and __opencl_c_* features: the compiler defines exactly these. */
   struct name_list extensions;
   struct name_list c_features;

   /* A sub-device's first compute unit, and the properties that made it. */
   unsigned first_unit;
   cl_device_partition_property *partition;
   unsigned partition_length;

   /* In a root alone. */
   simple_mtx_t channel_lock;
   struct list_head idle_channels;
};

OBJECT_DEFINE_CASTS(device, cl_device_id, OBJECT_DEVICE)

/* Returns NULL if the screen cannot run OpenCL. */
struct device *device_create(const struct screen *screen, unsigned index);

/* Returns NULL when out of memory. */
struct device *device_create_sub(struct device *parent, unsigned first_unit, unsigned num_units,
                                 const cl_device_partition_property *partition, unsigned length);

static inline bool
device_can_partition(const struct device *device)
{
   return device->caps.create_partial_context && device->limits.compute_units > 1;
}

/* OpenCL C 2.0 has no optional features. */
static inline bool
device_has_opencl_c(const struct device *device, unsigned version)
{
   const struct device_features *f = &device->features;

   if (version != 200)
      return version <= device->root->version;
   return f->generic_address_space && f->program_scope_variables && f->c11_atomics &&
          f->work_group_collectives && f->non_uniform_work_groups && f->pipes && f->device_enqueue;
}

/* The steps of device_create(). */
void device_init_limits(struct device *device);
void device_init_features(struct device *device);

#endif
