/* SPDX-License-Identifier: MIT */

#include "pipe/p_screen.h"
#include "util/format/u_format.h"
#include "util/mesa-blake3.h"
#include "util/os_time.h"

#include "context.h"
#include "cpu_public.h"
#include "host.h"
#include "resource.h"
#include "util/compat.h"

/* With the largest groups, ids still fit in 31 bits. */
#define MAX_GRID_SIZE (INT32_MAX / SIMD_MAX_GROUP_SIZE)

#define MAX_SHARED_SIZE (256 << 10)

static const char *
get_name(struct pipe_screen *screen)
{
   return cpu_host_get()->name;
}

static const char *
get_vendor(struct pipe_screen *screen)
{
   return "Trefoil";
}

static const char *
get_device_vendor(struct pipe_screen *screen)
{
   return cpu_host_get()->vendor;
}

static void
make_uuid(const char *name, char *uuid)
{
   blake3_hash hash;
   _mesa_blake3_compute(name, strlen(name), hash);
   memcpy(uuid, hash, PIPE_UUID_SIZE);
}

static void
get_device_uuid(struct pipe_screen *screen, char *uuid)
{
   make_uuid(get_name(screen), uuid);
}

static void
get_driver_uuid(struct pipe_screen *screen, char *uuid)
{
   make_uuid("Trefoil CPU " PACKAGE_VERSION, uuid);
}

static uint64_t
get_timestamp(struct pipe_screen *screen)
{
   return os_time_get_nano();
}

static bool
is_format_supported(struct pipe_screen *screen, enum pipe_format format,
                    enum pipe_texture_target target, unsigned num_samples,
                    unsigned num_storage_samples, unsigned bindings)
{
   if ((bindings & PIPE_BIND_SHADER_IMAGE) && util_format_is_srgb(format))
      return false;
   return num_samples <= 1 && cpu_image_format_is_supported(format);
}

static void
fence_reference(struct pipe_screen *screen, struct pipe_fence_handle **pointer,
                struct pipe_fence_handle *fence)
{
   cpu_job_reference((struct cpu_job **)pointer, (struct cpu_job *)fence);
}

static bool
fence_finish(struct pipe_screen *screen, struct pipe_context *pipe, struct pipe_fence_handle *fence,
             uint64_t timeout)
{
   return !fence || cpu_job_wait((struct cpu_job *)fence, timeout);
}

/* Built-ins take other forms where these would not be single instructions. */
static void
init_nir_options(nir_shader_compiler_options *options)
{
   const enum simd_isa isa = cpu_host_get()->isa;

   *options = simd_nir_options_for(isa);
   options->lower_ffma16 = options->lower_ffma32 = options->lower_ffma64 =
      !DETECT_ARCH_AARCH64 && isa < SIMD_ISA_AVX2;
}

static void
init_compute_caps(struct compat_caps *caps)
{
   const struct cpu_host *host = cpu_host_get();

   caps->compute = (struct pipe_compute_caps){
      .address_bits = 64,
      .grid_dimension = 3,
      .max_grid_size = {MAX_GRID_SIZE, MAX_GRID_SIZE, MAX_GRID_SIZE},
      .max_block_size = {SIMD_MAX_GROUP_SIZE, SIMD_MAX_GROUP_SIZE, SIMD_MAX_GROUP_SIZE},
      .max_threads_per_block = SIMD_MAX_GROUP_SIZE,
      .max_variable_threads_per_block = SIMD_MAX_GROUP_SIZE,
      .max_local_size = MAX_SHARED_SIZE,
      .max_clock_frequency = host->clock_mhz,
      .max_compute_units = host->num_units,
      .max_subgroups = SIMD_MAX_GROUP_SIZE / simd_isa_lanes(host->isa),
      .subgroup_sizes = simd_isa_lanes(host->isa),
      .max_mem_alloc_size = align64(host->memory_size / 2, 1 << 20),
      .max_global_size = host->memory_size,
   };
   caps->shader = (struct pipe_shader_caps){
      .max_instructions = INT32_MAX,
      .max_const_buffer0_size = CPU_MAX_ARGUMENTS_SIZE,
      .max_const_buffers = 1,
      .max_texture_samplers = CPU_MAX_SAMPLERS,
      .max_sampler_views = CPU_MAX_TEXTURES,
      .max_shader_images = CPU_MAX_IMAGES,
      .supported_irs = 1 << PIPE_SHADER_IR_NIR,
      .integers = true,
      .int64_atomics = true,
      .fp16 = true,
      .int16 = true,
   };
}

static void
init_caps(struct pipe_caps *caps)
{
   const struct cpu_host *host = cpu_host_get();

   caps->compute = true;
   caps->vendor_id = host->vendor_id;
   caps->endianness = PIPE_ENDIAN_NATIVE;
   caps->device_reset_status_query = true;
   caps->query_timestamp = true;
   caps->query_timestamp_bits = 64;
   caps->timer_resolution = 1;

   caps->uma = true;
   caps->system_svm = true;
   caps->resource_from_user_memory = true;
   caps->buffer_map_persistent_coherent = true;
   caps->min_map_buffer_alignment = SIMD_ALIGNMENT;
   caps->video_memory = host->memory_size >> 20;

   caps->shareable_shaders = true;
   caps->fp16 = true;
   caps->doubles = true;
   caps->int64 = true;
   caps->shader_atomic_int64 = true;
   caps->shader_ballot = true;
   caps->shader_subgroup_size = simd_isa_lanes(host->isa);
   caps->shader_subgroup_supported_stages = BITFIELD_BIT(COMPAT_COMPUTE);
   caps->shader_subgroup_supported_features = BITFIELD_MASK(PIPE_SHADER_SUBGROUP_NUM_FEATURES);

   caps->image_load_formatted = true;
   caps->max_texture_2d_size = 16384;
   caps->max_texture_3d_levels = 12;
   caps->max_texture_array_layers = 2048;
   caps->max_texel_buffer_elements = 1 << 27;
   caps->linear_image_pitch_alignment = 1;
   caps->linear_image_base_address_alignment = 1;
   caps->texture_float_linear = true;
   caps->texture_half_float_linear = true;
}

static void
destroy(struct pipe_screen *screen)
{
   glsl_type_singleton_decref();
   free(screen);
}

struct pipe_screen *
cpu_screen_create(void)
{
   struct compat_screen *cpu = calloc(1, sizeof(*cpu));
   if (!cpu)
      return NULL;

   struct pipe_screen *screen = &cpu->base;
   glsl_type_singleton_init_or_ref();
   screen->destroy = destroy;
   screen->get_name = get_name;
   screen->get_vendor = get_vendor;
   screen->get_device_vendor = get_device_vendor;
   screen->get_device_uuid = get_device_uuid;
   screen->get_driver_uuid = get_driver_uuid;
   screen->get_timestamp = get_timestamp;
   screen->is_format_supported = is_format_supported;
   screen->context_create = cpu_context_create;
   screen->fence_reference = fence_reference;
   screen->fence_finish = fence_finish;
   cpu_screen_init_resource_functions(screen);
   init_caps((struct pipe_caps *)&screen->caps);
   init_compute_caps(&cpu->caps);
   init_nir_options(&cpu->nir_options);
   compat_screen_publish(cpu);
   return screen;
}
