/* SPDX-License-Identifier: MIT */

#include "pipe/p_screen.h"
#include "util/format/u_format.h"
#include "util/mesa-blake3.h"
#include "util/os_time.h"

#include "context.h"
#include "cpu_public.h"
#include "host.h"
#include "resource.h"

/* With the largest groups, ids still fit in 31 bits. */
#define MAX_GRID_SIZE (INT32_MAX / SIMD_MAX_GROUP_SIZE)

#define MAX_SHARED_SIZE  (256 << 10)
#define MAX_PRIVATE_SIZE (16 << 20)
#define MAX_INPUT_SIZE   4096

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

static nir_shader_compiler_options nir_options;

/* Built-ins take other forms where these would not be single instructions. */
static void
init_nir_options(void)
{
   const enum simd_isa isa = cpu_host_get()->isa;

   nir_options = simd_nir_options;
   nir_options.lower_ldexp = isa != SIMD_ISA_AVX512;
   nir_options.lower_ffma16 = nir_options.lower_ffma32 = nir_options.lower_ffma64 =
      !DETECT_ARCH_AARCH64 && isa < SIMD_ISA_AVX2;
}

static const void *
get_compiler_options(struct pipe_screen *screen, enum pipe_shader_ir ir,
                     enum pipe_shader_type stage)
{
   static once_flag once = ONCE_FLAG_INIT;
   call_once(&once, init_nir_options);
   return &nir_options;
}

static int
get_shader_param(struct pipe_screen *screen, enum pipe_shader_type stage,
                 enum pipe_shader_cap param)
{
   static const int caps[] = {
      [PIPE_SHADER_CAP_MAX_INSTRUCTIONS] = INT32_MAX,
      [PIPE_SHADER_CAP_MAX_CONST_BUFFER0_SIZE] = CPU_MAX_ARGUMENTS_SIZE,
      [PIPE_SHADER_CAP_MAX_CONST_BUFFERS] = 1,
      [PIPE_SHADER_CAP_INTEGERS] = true,
      [PIPE_SHADER_CAP_INT64_ATOMICS] = true,
      [PIPE_SHADER_CAP_FP16] = true,
      [PIPE_SHADER_CAP_INT16] = true,
      [PIPE_SHADER_CAP_MAX_TEXTURE_SAMPLERS] = CPU_MAX_SAMPLERS,
      [PIPE_SHADER_CAP_MAX_SAMPLER_VIEWS] = CPU_MAX_TEXTURES,
      [PIPE_SHADER_CAP_MAX_SHADER_IMAGES] = CPU_MAX_IMAGES,
      [PIPE_SHADER_CAP_SUPPORTED_IRS] = 1 << PIPE_SHADER_IR_NIR,
   };
   return stage == PIPE_SHADER_COMPUTE && param < ARRAY_SIZE(caps) ? caps[param] : 0;
}

static int
put_values(void *out, const void *values, int size)
{
   if (out)
      memcpy(out, values, size);
   return size;
}

static int
put_u32(void *out, uint32_t value)
{
   return put_values(out, &value, sizeof(value));
}

static int
put_u64(void *out, uint64_t value)
{
   return put_values(out, &value, sizeof(value));
}

static int
put_3d(void *out, uint64_t value)
{
   const uint64_t values[] = {value, value, value};
   return put_values(out, values, sizeof(values));
}

static int
get_compute_param(struct pipe_screen *screen, enum pipe_shader_ir ir, enum pipe_compute_cap param,
                  void *out)
{
   const struct cpu_host *host = cpu_host_get();

   switch (param) {
   case PIPE_COMPUTE_CAP_ADDRESS_BITS:
      return put_u32(out, 64);
   case PIPE_COMPUTE_CAP_GRID_DIMENSION:
      return put_u64(out, 3);
   case PIPE_COMPUTE_CAP_MAX_GRID_SIZE:
      return put_3d(out, MAX_GRID_SIZE);
   case PIPE_COMPUTE_CAP_MAX_BLOCK_SIZE:
      return put_3d(out, SIMD_MAX_GROUP_SIZE);
   case PIPE_COMPUTE_CAP_MAX_THREADS_PER_BLOCK:
   case PIPE_COMPUTE_CAP_MAX_VARIABLE_THREADS_PER_BLOCK:
      return put_u64(out, SIMD_MAX_GROUP_SIZE);
   case PIPE_COMPUTE_CAP_MAX_GLOBAL_SIZE:
      return put_u64(out, host->memory_size);
   case PIPE_COMPUTE_CAP_MAX_MEM_ALLOC_SIZE:
      return put_u64(out, align64(host->memory_size / 2, 1 << 20));
   case PIPE_COMPUTE_CAP_MAX_LOCAL_SIZE:
      return put_u64(out, MAX_SHARED_SIZE);
   case PIPE_COMPUTE_CAP_MAX_PRIVATE_SIZE:
      return put_u64(out, MAX_PRIVATE_SIZE);
   case PIPE_COMPUTE_CAP_MAX_INPUT_SIZE:
      return put_u64(out, MAX_INPUT_SIZE);
   case PIPE_COMPUTE_CAP_MAX_CLOCK_FREQUENCY:
      return put_u32(out, host->clock_mhz);
   case PIPE_COMPUTE_CAP_MAX_COMPUTE_UNITS:
      return put_u32(out, host->num_units);
   case PIPE_COMPUTE_CAP_MAX_SUBGROUPS:
      return put_u32(out, SIMD_MAX_GROUP_SIZE / simd_isa_lanes(host->isa));
   case PIPE_COMPUTE_CAP_SUBGROUP_SIZES:
      return put_u32(out, simd_isa_lanes(host->isa));
   case PIPE_COMPUTE_CAP_IMAGES_SUPPORTED:
      return put_u32(out, true);
   default:
      return 0;
   }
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
   caps->shader_subgroup_supported_stages = BITFIELD_BIT(PIPE_SHADER_COMPUTE);
   caps->shader_subgroup_supported_features = BITFIELD_MASK(PIPE_SHADER_SUBGROUP_NUM_FEATURES);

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
   struct pipe_screen *screen = calloc(1, sizeof(*screen));
   if (!screen)
      return NULL;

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
   screen->get_compiler_options = get_compiler_options;
   screen->get_shader_param = get_shader_param;
   screen->get_compute_param = get_compute_param;
   cpu_screen_init_resource_functions(screen);
   init_caps((struct pipe_caps *)&screen->caps);
   return screen;
}
