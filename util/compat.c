/* SPDX-License-Identifier: MIT */

#include "util/compat.h"

#include "util/u_upload_mgr.h"

void
compat_set_arguments(struct pipe_context *pipe, const void *data, unsigned size, bool upload)
{
   const struct pipe_caps *caps = &pipe->screen->caps;
   struct pipe_constant_buffer input = {.buffer_size = size};
   IF_MESA_26(struct pipe_resource *used_up = NULL;)

   if (upload) {
      u_upload_data(pipe->const_uploader, 0, size, caps->constant_buffer_offset_alignment, data,
                    &input.buffer_offset, &input.buffer IF_MESA_26(, &used_up));
      u_upload_unmap(pipe->const_uploader);
   } else {
      input.user_buffer = data;
   }

   pipe->set_constant_buffer(pipe, COMPAT_COMPUTE, 0, IF_MESA_25(upload, ) & input);
   IF_MESA_26(pipe_resource_release(pipe, used_up);)
}

#if MESA_MAJOR >= 26

struct compat_caps
compat_get_caps(struct pipe_screen *screen)
{
   return (struct compat_caps){screen->compute_caps, screen->shader_caps[COMPAT_COMPUTE]};
}

void
compat_screen_publish(struct compat_screen *screen)
{
   *(struct pipe_compute_caps *)&screen->base.compute_caps = screen->caps.compute;
   *(struct pipe_shader_caps *)&screen->base.shader_caps[COMPAT_COMPUTE] = screen->caps.shader;
   screen->base.nir_options[COMPAT_COMPUTE] = &screen->nir_options;
}

#else

/* Where a getter's answer lies in struct compat_caps. */
struct cap_field {
   unsigned cap, offset, size, count;
   /* Of each value that get_compute_param() writes. */
   unsigned answer_size;
};

#define FIELD(cap, field, count, type)                                           \
   {                                                                             \
      cap, offsetof(struct compat_caps, field),                                  \
         sizeof(((struct compat_caps *)0)->field) / (count), count, sizeof(type) \
   }
#define COMPUTE(cap, field, count, type) FIELD(PIPE_COMPUTE_CAP_##cap, compute.field, count, type)
#define SHADER(cap, field)               FIELD(PIPE_SHADER_CAP_##cap, shader.field, 1, int)

static const struct cap_field compute_fields[] = {
   COMPUTE(ADDRESS_BITS, address_bits, 1, uint32_t),
   COMPUTE(GRID_DIMENSION, grid_dimension, 1, uint64_t),
   COMPUTE(MAX_GRID_SIZE, max_grid_size, 3, uint64_t),
   COMPUTE(MAX_BLOCK_SIZE, max_block_size, 3, uint64_t),
   COMPUTE(MAX_THREADS_PER_BLOCK, max_threads_per_block, 1, uint64_t),
   COMPUTE(MAX_VARIABLE_THREADS_PER_BLOCK, max_variable_threads_per_block, 1, uint64_t),
   COMPUTE(MAX_LOCAL_SIZE, max_local_size, 1, uint64_t),
   COMPUTE(MAX_CLOCK_FREQUENCY, max_clock_frequency, 1, uint32_t),
   COMPUTE(MAX_COMPUTE_UNITS, max_compute_units, 1, uint32_t),
   COMPUTE(MAX_SUBGROUPS, max_subgroups, 1, uint32_t),
   COMPUTE(SUBGROUP_SIZES, subgroup_sizes, 1, uint32_t),
   COMPUTE(MAX_MEM_ALLOC_SIZE, max_mem_alloc_size, 1, uint64_t),
   COMPUTE(MAX_GLOBAL_SIZE, max_global_size, 1, uint64_t),
};

static const struct cap_field shader_fields[] = {
   SHADER(MAX_INSTRUCTIONS, max_instructions),
   SHADER(MAX_CONST_BUFFER0_SIZE, max_const_buffer0_size),
   SHADER(MAX_CONST_BUFFERS, max_const_buffers),
   SHADER(MAX_TEXTURE_SAMPLERS, max_texture_samplers),
   SHADER(MAX_SAMPLER_VIEWS, max_sampler_views),
   SHADER(MAX_SHADER_IMAGES, max_shader_images),
   SHADER(SUPPORTED_IRS, supported_irs),
   SHADER(INTEGERS, integers),
   SHADER(INT64_ATOMICS, int64_atomics),
   SHADER(FP16, fp16),
   SHADER(INT16, int16),
};

union answer {
   uint64_t wide[3];
   uint32_t narrow;
};

/* Between arrays of 32-bit and 64-bit values, with saturation. */
static void
convert(void *to, unsigned to_size, const void *from, unsigned from_size, unsigned count)
{
   for (unsigned i = 0; i < count; i++) {
      uint64_t value = from_size == 8 ? ((const uint64_t *)from)[i] : ((const uint32_t *)from)[i];
      if (to_size == 8)
         ((uint64_t *)to)[i] = value;
      else
         ((uint32_t *)to)[i] = MIN2(value, UINT32_MAX);
   }
}

struct compat_caps
compat_get_caps(struct pipe_screen *screen)
{
   struct compat_caps caps = {0};

   for (unsigned i = 0; i < ARRAY_SIZE(compute_fields); i++) {
      const struct cap_field *field = &compute_fields[i];
      union answer answer = {0};
      screen->get_compute_param(screen, PIPE_SHADER_IR_NIR, field->cap, &answer);
      convert((char *)&caps + field->offset, field->size, &answer, field->answer_size,
              field->count);
   }

   for (unsigned i = 0; i < ARRAY_SIZE(shader_fields); i++) {
      int answer = screen->get_shader_param(screen, COMPAT_COMPUTE, shader_fields[i].cap);
      memcpy((char *)&caps + shader_fields[i].offset, &answer, sizeof(answer));
   }
   return caps;
}

static int
give_answer(struct pipe_screen *screen, const struct cap_field *fields, unsigned num_fields,
            unsigned cap, void *out)
{
   const char *caps = (const char *)&((struct compat_screen *)screen)->caps;

   for (const struct cap_field *field = fields; field < fields + num_fields; field++) {
      if (field->cap != cap)
         continue;
      if (out)
         convert(out, field->answer_size, caps + field->offset, field->size, field->count);
      return field->answer_size * field->count;
   }
   return 0;
}

static int
get_compute_param(struct pipe_screen *screen, enum pipe_shader_ir ir, enum pipe_compute_cap cap,
                  void *out)
{
   return give_answer(screen, compute_fields, ARRAY_SIZE(compute_fields), cap, out);
}

static int
get_shader_param(struct pipe_screen *screen, enum pipe_shader_type stage, enum pipe_shader_cap cap)
{
   union answer value = {0};
   if (stage == COMPAT_COMPUTE)
      give_answer(screen, shader_fields, ARRAY_SIZE(shader_fields), cap, &value);
   return value.narrow;
}

static const void *
get_compiler_options(struct pipe_screen *screen, enum pipe_shader_ir ir,
                     enum pipe_shader_type stage)
{
   return &((struct compat_screen *)screen)->nir_options;
}

void
compat_screen_publish(struct compat_screen *screen)
{
   screen->base.get_compute_param = get_compute_param;
   screen->base.get_shader_param = get_shader_param;
   screen->base.get_compiler_options = get_compiler_options;
}

#endif
