/* SPDX-License-Identifier: MIT */

/* What a device offers, from its screen's caps, and the names by which it says so. */

#include <stdio.h>
#include <string.h>

#include "pipe/p_screen.h"
#include "util/bitscan.h"

#include "core/device.h"
#include "util/compat.h"

#define FULL_PROFILE_READ_IMAGES  128
#define FULL_PROFILE_WRITE_IMAGES 64

void
name_list_add(struct name_list *list, const char *name, cl_version version)
{
   assert(list->count < ARRAY_SIZE(list->names));
   cl_name_version *entry = &list->names[list->count++];

   entry->version = version;
   snprintf(entry->name, sizeof(entry->name), "%s", name);
}

bool
name_list_has(const struct name_list *list, const char *name)
{
   for (unsigned i = 0; i < list->count; i++) {
      if (!strcmp(list->names[i].name, name))
         return true;
   }
   return false;
}

static void
derive_features(struct device *device)
{
   const struct pipe_screen *screen = device->screen;
   const struct device_limits *limits = &device->limits;
   struct device_features *f = &device->features;

   /* A driver that emulates doubles expects the routines from GLSL's frontend. */
   const nir_shader_compiler_options *options = compat_get_nir_options(device->screen);
   f->fp64 =
      screen->caps.doubles && !(options->lower_doubles_options & nir_lower_fp64_full_software);
   f->int64_atomics = screen->caps.shader_atomic_int64;
   f->subgroups = limits->max_subgroups && util_is_power_of_two_nonzero(limits->subgroup_sizes);

   f->c11_atomics = true;
   f->float_atomics = true;
   f->generic_address_space = true;
   f->program_scope_variables = true;
   f->non_uniform_work_groups = true;
   f->buffer_device_address = true;
   f->subgroup_extensions = f->subgroups;
   f->work_group_collectives = true;

   f->images = limits->max_read_images > 0;
   f->image_3d_writes = f->images;
   f->depth_images = f->images;
   f->read_write_images = f->images && screen->caps.image_load_formatted;
   f->image_2d_from_buffer = limits->image_pitch_alignment > 0;
   f->embedded_profile = f->images && (limits->max_read_images < FULL_PROFILE_READ_IMAGES ||
                                       limits->max_write_images < FULL_PROFILE_WRITE_IMAGES);

   f->unified_memory = screen->caps.uma;
   f->native_kernels = device->caps.host_addresses;
   f->device_enqueue = device->caps.host_addresses;
   f->pipes =
      device->caps.completion == SCREEN_COMPLETES_EAGERLY && f->subgroups && f->int64_atomics;
   f->uuid = screen->get_device_uuid && screen->get_driver_uuid;
   f->pci_bus_info = screen->caps.pci_group || screen->caps.pci_bus || screen->caps.pci_device;

   if (device->caps.host_addresses) {
      f->svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
               CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS;
   }
}

struct offer {
   const char *name;
   bool offered;
   cl_version version; /* if not the list's usual one */
};

static void
add_offers(struct name_list *list, const struct offer *offers, unsigned count, cl_version usual)
{
   for (unsigned i = 0; i < count; i++) {
      if (offers[i].offered)
         name_list_add(list, offers[i].name, offers[i].version ? offers[i].version : usual);
   }
}

static void
name_extensions(struct name_list *list, const struct device_features *f)
{
   const struct offer offers[] = {
      {"cl_khr_3d_image_writes", f->image_3d_writes},
      {"cl_khr_byte_addressable_store", true},
      {"cl_khr_command_buffer", true, CL_MAKE_VERSION(0, 9, 8)},
      {"cl_khr_create_command_queue", true},
      {"cl_khr_depth_images", f->depth_images},
      {"cl_khr_device_uuid", f->uuid},
      {"cl_khr_expect_assume", true},
      {"cl_khr_extended_bit_ops", true},
      {"cl_khr_extended_versioning", true},
      {"cl_khr_fp16", f->fp16},
      {"cl_khr_fp64", f->fp64},
      {"cl_khr_global_int32_base_atomics", true},
      {"cl_khr_global_int32_extended_atomics", true},
      {"cl_khr_icd", true},
      {"cl_khr_il_program", true},
      {"cl_khr_image2d_from_buffer", f->image_2d_from_buffer},
      {"cl_khr_int64_base_atomics", f->int64_atomics},
      {"cl_khr_int64_extended_atomics", f->int64_atomics},
      {"cl_khr_integer_dot_product", true, CL_MAKE_VERSION(2, 0, 0)},
      {"cl_khr_local_int32_base_atomics", true},
      {"cl_khr_local_int32_extended_atomics", true},
      {"cl_khr_pci_bus_info", f->pci_bus_info},
      {"cl_khr_spirv_no_integer_wrap_decoration", true},
      {"cl_khr_spirv_queries", true},
      {"cl_khr_subgroup_ballot", f->subgroup_extensions},
      {"cl_khr_subgroup_clustered_reduce", f->subgroup_extensions},
      {"cl_khr_subgroup_extended_types", f->subgroup_extensions},
      {"cl_khr_subgroup_non_uniform_arithmetic", f->subgroup_extensions},
      {"cl_khr_subgroup_non_uniform_vote", f->subgroup_extensions},
      {"cl_khr_subgroup_rotate", f->subgroup_extensions},
      {"cl_khr_subgroup_shuffle", f->subgroup_extensions},
      {"cl_khr_subgroup_shuffle_relative", f->subgroup_extensions},
      {"cl_khr_suggested_local_work_size", true},
      {"cl_ext_buffer_device_address", f->buffer_device_address, CL_MAKE_VERSION(1, 0, 2)},
      {"cl_ext_float_atomics", f->float_atomics},
      {"cles_khr_int64", f->embedded_profile},
   };
   add_offers(list, offers, ARRAY_SIZE(offers), CL_MAKE_VERSION(1, 0, 0));
}

static void
name_c_features(struct name_list *list, const struct device_features *f)
{
   const bool double_atomics = f->float_atomics && f->fp64 && f->int64_atomics;
   const struct offer offers[] = {
      {"__opencl_c_3d_image_writes", f->image_3d_writes},
      {"__opencl_c_atomic_order_acq_rel", f->c11_atomics},
      {"__opencl_c_atomic_order_seq_cst", f->c11_atomics},
      {"__opencl_c_atomic_scope_all_devices", f->c11_atomics},
      {"__opencl_c_atomic_scope_device", f->c11_atomics},
      {"__opencl_c_device_enqueue", f->device_enqueue},
      {"__opencl_c_ext_fp32_global_atomic_add", f->float_atomics},
      {"__opencl_c_ext_fp32_global_atomic_min_max", f->float_atomics},
      {"__opencl_c_ext_fp32_local_atomic_add", f->float_atomics},
      {"__opencl_c_ext_fp32_local_atomic_min_max", f->float_atomics},
      {"__opencl_c_ext_fp64_global_atomic_add", double_atomics},
      {"__opencl_c_ext_fp64_global_atomic_min_max", double_atomics},
      {"__opencl_c_ext_fp64_local_atomic_add", double_atomics},
      {"__opencl_c_ext_fp64_local_atomic_min_max", double_atomics},
      {"__opencl_c_fp64", f->fp64},
      {"__opencl_c_generic_address_space", f->generic_address_space},
      {"__opencl_c_images", f->images},
      {"__opencl_c_int64", true},
      {"__opencl_c_integer_dot_product_input_4x8bit", true},
      {"__opencl_c_integer_dot_product_input_4x8bit_packed", true},
      {"__opencl_c_pipes", f->pipes},
      {"__opencl_c_program_scope_global_variables", f->program_scope_variables},
      {"__opencl_c_read_write_images", f->read_write_images},
      {"__opencl_c_subgroups", f->subgroups},
      {"__opencl_c_work_group_collective_functions", f->work_group_collectives},
   };
   add_offers(list, offers, ARRAY_SIZE(offers), CL_MAKE_VERSION(3, 0, 0));
}

void
device_init_features(struct device *device)
{
   derive_features(device);
   device->version = device->caps.passes_opencl_3_1 ? 310 : 300;
   name_extensions(&device->extensions, &device->features);
   name_c_features(&device->c_features, &device->features);
}
