/* SPDX-License-Identifier: MIT */

/* A device's limits, from its screen's caps. */

#include <unistd.h>

#include "pipe/p_screen.h"
#include "pipe/p_state.h"
#include "util/u_cpu_detect.h"
#include "util/u_math.h"

#include "core/device.h"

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

static uint32_t
compute_cap32(struct pipe_screen *screen, enum pipe_compute_cap cap)
{
   uint32_t value = 0;
   screen->get_compute_param(screen, PIPE_SHADER_IR_NIR, cap, &value);
   return value;
}

static uint64_t
compute_cap64(struct pipe_screen *screen, enum pipe_compute_cap cap, unsigned index)
{
   uint64_t values[3] = {0};
   screen->get_compute_param(screen, PIPE_SHADER_IR_NIR, cap, values);
   return values[index];
}

static unsigned
shader_cap(struct pipe_screen *screen, enum pipe_shader_cap cap)
{
   return screen->get_shader_param(screen, PIPE_SHADER_COMPUTE, cap);
}

static void
init_grid_limits(struct device_limits *limits, struct pipe_screen *screen)
{
   limits->address_bits = compute_cap32(screen, PIPE_COMPUTE_CAP_ADDRESS_BITS);
   limits->compute_units = MAX2(compute_cap32(screen, PIPE_COMPUTE_CAP_MAX_COMPUTE_UNITS), 1);
   limits->clock_mhz = compute_cap32(screen, PIPE_COMPUTE_CAP_MAX_CLOCK_FREQUENCY);
   limits->timer_resolution = MAX2(screen->caps.timer_resolution, 1);
   limits->subgroup_sizes = compute_cap32(screen, PIPE_COMPUTE_CAP_SUBGROUP_SIZES);
   limits->max_subgroups = compute_cap32(screen, PIPE_COMPUTE_CAP_MAX_SUBGROUPS);
   limits->max_work_group_size = compute_cap64(screen, PIPE_COMPUTE_CAP_MAX_THREADS_PER_BLOCK, 0);

   for (unsigned i = 0; i < 3; i++) {
      limits->max_grid[i] = compute_cap64(screen, PIPE_COMPUTE_CAP_MAX_GRID_SIZE, i);
      limits->max_block[i] = compute_cap64(screen, PIPE_COMPUTE_CAP_MAX_BLOCK_SIZE, i);
   }
}

static void
init_memory_limits(struct device_limits *limits, const struct screen *caps)
{
   struct pipe_screen *screen = caps->pipe;

   limits->global_mem_size = compute_cap64(screen, PIPE_COMPUTE_CAP_MAX_GLOBAL_SIZE, 0);
   limits->local_mem_size = compute_cap64(screen, PIPE_COMPUTE_CAP_MAX_LOCAL_SIZE, 0);
   limits->max_alloc_size = compute_cap64(screen, PIPE_COMPUTE_CAP_MAX_MEM_ALLOC_SIZE, 0);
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

   const unsigned buffer0_size = shader_cap(screen, PIPE_SHADER_CAP_MAX_CONST_BUFFER0_SIZE);
   limits->max_parameter_size = MIN2(buffer0_size - HIDDEN_ARGUMENTS_SIZE, MAX_PARAMETER_SIZE);
}

static void
init_image_limits(struct device_limits *limits, struct pipe_screen *screen)
{
   const struct pipe_caps *caps = &screen->caps;
   const unsigned samplers = shader_cap(screen, PIPE_SHADER_CAP_MAX_TEXTURE_SAMPLERS);
   const unsigned views = shader_cap(screen, PIPE_SHADER_CAP_MAX_SAMPLER_VIEWS);
   const unsigned images = shader_cap(screen, PIPE_SHADER_CAP_MAX_SHADER_IMAGES);

   if (!compute_cap32(screen, PIPE_COMPUTE_CAP_IMAGES_SUPPORTED) || samplers < MIN_SAMPLERS ||
       views < MIN_READ_IMAGES || images < MIN_WRITE_IMAGES ||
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
   init_grid_limits(&device->limits, device->screen);
   init_memory_limits(&device->limits, &device->caps);
   init_image_limits(&device->limits, device->screen);
   device->features.fp16 = shader_cap(device->screen, PIPE_SHADER_CAP_FP16);
}
