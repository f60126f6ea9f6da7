/* SPDX-License-Identifier: MIT */

/* A device's limits, from its screen's caps. */

#include <unistd.h>

#include "pipe/p_screen.h"
#include "pipe/p_state.h"
#include "util/u_cpu_detect.h"
#include "util/u_math.h"

#include "core/device.h"
#include "util/compat.h"

/* pipe_box holds signed 32-bit offsets. */
#define MAX_GALLIUM_BUFFER_SIZE ((1ull << 31) - 4096)

#define MAX_PARAMETER_SIZE 4096

/* What constant buffer 0 must have left for the arguments that we add to the kernel's. */
#define HIDDEN_ARGUMENTS_SIZE 1024

#define PRINTF_BUFFER_SIZE (4 << 20)

/* The least that OpenCL allows a device with images. */
#define MIN_SAMPLERS     16
#define MIN_READ_IMAGES  32
#define MIN_WRITE_IMAGES 8
#define MIN_IMAGE_SIZE   2048

static void
init_grid_limits(struct device_limits *limits, struct pipe_screen *screen,
                 const struct compat_caps *reported)
{
   limits->address_bits = reported->compute.address_bits;
   limits->compute_units = MAX2(reported->compute.max_compute_units, 1);
   limits->clock_mhz = reported->compute.max_clock_frequency;
   limits->timer_resolution = MAX2(screen->caps.timer_resolution, 1);
   limits->subgroup_sizes = reported->compute.subgroup_sizes;
   limits->max_subgroups = reported->compute.max_subgroups;
   limits->max_work_group_size = reported->compute.max_threads_per_block;

   for (unsigned i = 0; i < 3; i++) {
      limits->max_grid[i] = reported->compute.max_grid_size[i];
      limits->max_block[i] = reported->compute.max_block_size[i];
   }
}

static void
init_memory_limits(struct device_limits *limits, const struct screen *caps,
                   const struct compat_caps *reported)
{
   limits->global_mem_size = reported->compute.max_global_size;
   limits->local_mem_size = reported->compute.max_local_size;
   limits->max_alloc_size = reported->compute.max_mem_alloc_size;
   limits->max_alloc_size = MIN2(limits->max_alloc_size, limits->global_mem_size);
   if (caps->host_addresses) {
      limits->cache_line_size = util_get_cpu_caps()->cacheline;
      limits->cache_size = MAX2(sysconf(_SC_LEVEL2_CACHE_SIZE), 0);
   } else {
      limits->max_alloc_size = MIN2(limits->max_alloc_size, MAX_GALLIUM_BUFFER_SIZE);
   }

   /* Constant memory is global memory. Applications size tables by this, so it is kept modest. */
   limits->constant_buffer_size = MIN2(limits->max_alloc_size, 64 << 20);
   limits->max_constant_args = 64;
   limits->max_global_variable_size = limits->constant_buffer_size;
   limits->printf_buffer_size = PRINTF_BUFFER_SIZE;

   const unsigned buffer0_size = reported->shader.max_const_buffer0_size;
   limits->max_parameter_size = MIN2(buffer0_size - HIDDEN_ARGUMENTS_SIZE, MAX_PARAMETER_SIZE);
}

static void
init_image_limits(struct device_limits *limits, struct pipe_screen *screen,
                  const struct compat_caps *reported)
{
   const struct pipe_caps *caps = &screen->caps;
   const unsigned samplers = reported->shader.max_texture_samplers;
   const unsigned views = reported->shader.max_sampler_views;
   const unsigned images = reported->shader.max_shader_images;

   if (samplers < MIN_SAMPLERS || views < MIN_READ_IMAGES || images < MIN_WRITE_IMAGES ||
       caps->max_texture_2d_size < MIN_IMAGE_SIZE)
      return;

   limits->max_samplers = MIN2(samplers, PIPE_MAX_SAMPLERS);
   limits->max_read_images = MIN2(views, PIPE_MAX_SHADER_SAMPLER_VIEWS);
   limits->max_write_images = MIN2(images, PIPE_MAX_SHADER_IMAGES);
   limits->image_2d_size = caps->max_texture_2d_size;
   limits->image_3d_size = (size_t)1 << (MAX2(caps->max_texture_3d_levels, 1) - 1);
   limits->image_array_size = caps->max_texture_array_layers;
   limits->image_buffer_size = MIN2(caps->max_texel_buffer_elements, limits->max_alloc_size);
   limits->image_pitch_alignment = caps->linear_image_pitch_alignment;
   limits->image_base_alignment = caps->linear_image_base_address_alignment;
}

void
device_init_limits(struct device *device)
{
   const struct compat_caps reported = compat_get_caps(device->screen);

   init_grid_limits(&device->limits, device->screen, &reported);
   init_memory_limits(&device->limits, &device->caps, &reported);
   init_image_limits(&device->limits, device->screen, &reported);
   device->features.fp16 = reported.shader.fp16;
}
