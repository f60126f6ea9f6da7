/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "util/build_id.h"
#include "util/u_math.h"

#include "core/build_log.h"
#include "core/module.h"

#define BINARY_MAGIC   "TREFOIL"
#define BINARY_VERSION 1

#define KNOWN_FLAGS                                                      \
   (MODULE_RELAXED_MATH | MODULE_DENORMS_ARE_ZERO | MODULE_UNSAFE_MATH | \
    MODULE_NON_UNIFORM_GROUPS | MODULE_TAKES_LINK_OPTIONS)

/* Little-endian. The SPIR-V follows, and then a BLAKE3 hash of all before it. */
struct binary_header {
   char magic[8];
   uint32_t version;
   uint32_t type;
   uint32_t flags;
   uint32_t spirv_size;
   uint8_t build_id[24];
};

size_t
module_binary_size(const struct module *module)
{
   return sizeof(struct binary_header) + module->size + sizeof(blake3_hash);
}

void
module_save(const struct module *module, void *binary)
{
   struct binary_header header = {
      .magic = BINARY_MAGIC,
      .version = util_cpu_to_le32(BINARY_VERSION),
      .type = util_cpu_to_le32(module->type),
      .flags = util_cpu_to_le32(module->flags),
      .spirv_size = util_cpu_to_le32(module->size),
   };
   const struct build_id_note *note = build_id_find_nhdr_for_addr(module_save);
   if (note)
      memcpy(header.build_id, build_id_data(note),
             MIN2(build_id_length(note), sizeof(header.build_id)));

   uint8_t *bytes = binary;
   memcpy(bytes, &header, sizeof(header));
   memcpy(bytes + sizeof(header), module->words, module->size);
   _mesa_blake3_compute(bytes, sizeof(header) + module->size,
                        bytes + sizeof(header) + module->size);
}

cl_int
module_load(struct bytes binary, struct module **result, char **log)
{
   const uint8_t *bytes = binary.data;
   struct binary_header header;
   blake3_hash checksum;

   if (binary.size < sizeof(header) + sizeof(checksum) ||
       memcmp(bytes, BINARY_MAGIC, sizeof(header.magic)) != 0)
      return log_error(log, CL_INVALID_BINARY, "this is not a Trefoil program binary");

   memcpy(&header, bytes, sizeof(header));
   const uint32_t version = util_le32_to_cpu(header.version);
   const uint32_t type = util_le32_to_cpu(header.type);
   const uint32_t flags = util_le32_to_cpu(header.flags);
   const size_t size = util_le32_to_cpu(header.spirv_size);

   if (!version || version > BINARY_VERSION)
      return log_error(log, CL_INVALID_BINARY, "the binary has unknown format version %u", version);
   if (size != binary.size - sizeof(header) - sizeof(checksum) || size > MAX_SPIRV_SIZE)
      return log_error(log, CL_INVALID_BINARY, "the binary's length is not what its header says");

   _mesa_blake3_compute(bytes, sizeof(header) + size, checksum);
   if (memcmp(checksum, bytes + sizeof(header) + size, sizeof(checksum)) != 0)
      return log_error(log, CL_INVALID_BINARY, "the binary is damaged: its checksum is wrong");

   if ((flags & ~KNOWN_FLAGS) ||
       (type != CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT && type != CL_PROGRAM_BINARY_TYPE_LIBRARY &&
        type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE))
      return log_error(log, CL_INVALID_BINARY, "the binary has an unknown type or flag");

   *result = module_create((struct bytes){bytes + sizeof(header), size}, type, flags);
   return *result ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}
