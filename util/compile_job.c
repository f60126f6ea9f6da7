/* SPDX-License-Identifier: MIT */

#include "util/compile_job.h"

void
blob_write_counted(struct blob *blob, const void *data, size_t size)
{
   blob_write_uint32(blob, size);
   blob_align(blob, 8);
   blob_write_bytes(blob, data, size);
}

struct bytes
blob_read_counted(struct blob_reader *reader)
{
   const uint32_t size = blob_read_uint32(reader);
   blob_reader_align(reader, 8);

   const void *data = blob_read_bytes(reader, size);
   return (struct bytes){data, data ? size : 0};
}

static bool
arg_is_valid(const struct arg_info *arg, const struct kernel_info *kernel, size_t strings_size)
{
   return arg->kind <= ARG_QUEUE && arg->name < strings_size && arg->type_name < strings_size &&
          arg->offset >= sizeof(struct hidden_args) &&
          (uint64_t)arg->offset + arg->size <= kernel->input_size &&
          (arg->kind == ARG_VALUE || (arg->size == 8 && arg->offset % 8 == 0));
}

static bool
kernel_is_valid(const struct kernel_info *kernel, struct bytes args, size_t strings_size)
{
   if (kernel->name >= strings_size || kernel->attributes >= strings_size ||
       kernel->input_size < sizeof(struct hidden_args) ||
       (uint64_t)kernel->first_arg + kernel->num_args > args.size / sizeof(struct arg_info))
      return false;

   const struct arg_info *first = (const struct arg_info *)args.data + kernel->first_arg;
   for (uint32_t i = 0; i < kernel->num_args; i++) {
      if (!arg_is_valid(&first[i], kernel, strings_size))
         return false;
   }
   return true;
}

bool
module_info_parse(struct module_info *info, const void *reply, size_t size)
{
   struct blob_reader reader;
   blob_reader_init(&reader, reply, size);

   const struct bytes kernels = blob_read_counted(&reader);
   const struct bytes args = blob_read_counted(&reader);
   const struct bytes spec_constants = blob_read_counted(&reader);
   const struct bytes strings = blob_read_counted(&reader);
   const struct bytes data = blob_read_counted(&reader);
   const struct bytes relocations = blob_read_counted(&reader);

   *info = (struct module_info){
      .kernels = kernels.data,
      .num_kernels = kernels.size / sizeof(struct kernel_info),
      .args = args.data,
      .spec_constants = spec_constants.data,
      .num_spec_constants = spec_constants.size / sizeof(struct spec_constant),
      .strings = strings.data,
      .data = data,
      .data_size = blob_read_uint64(&reader),
      .relocations = relocations.data,
      .num_relocations = relocations.size / sizeof(uint32_t),
   };
   if (reader.overrun || !strings.size || info->strings[strings.size - 1] ||
       data.size > info->data_size)
      return false;

   for (uint32_t i = 0; i < info->num_kernels; i++) {
      if (!kernel_is_valid(&info->kernels[i], args, strings.size))
         return false;
      info->num_named_kernels += !is_block_kernel(info->strings + info->kernels[i].name);
   }
   for (uint32_t i = 0; i < info->num_relocations; i++) {
      if ((uint64_t)info->relocations[i] + sizeof(uint64_t) > info->data_size)
         return false;
   }
   return true;
}

bool
kernel_binary_parse(struct kernel_binary *binary, unsigned num_args, const void *reply, size_t size)
{
   struct blob_reader reader;
   blob_reader_init(&reader, reply, size);

   const struct bytes needs = blob_read_counted(&reader);
   const struct bytes arg_uses = blob_read_counted(&reader);
   binary->needs = needs.data;
   binary->arg_uses = arg_uses.data;
   binary->constants = blob_read_counted(&reader);
   binary->nir = blob_read_counted(&reader);

   return !reader.overrun && needs.size == sizeof(*binary->needs) && arg_uses.size == num_args &&
          binary->needs->num_inline_samplers <= MAX_INLINE_SAMPLERS;
}
