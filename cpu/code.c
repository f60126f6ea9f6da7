/* SPDX-License-Identifier: MIT */

/* Gets a variant's machine code and maps it. */

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/mman.h>

#include "compiler/nir/nir_serialize.h"
#include "util/cache.h"
#include "util/debug.h"
#include "util/helper.h"

#include "host.h"
#include "shader.h"

#define IMPORT_ADDRESS(name) (void (*)(void)) name,
static void (*const imports[])(void) = {SIMD_IMPORTS(IMPORT_ADDRESS)};

static struct cache_key
make_cache_key(const struct simd_request *request, const struct cpu_variant *variant,
               const struct cpu_shader *shader)
{
   struct cache_hasher hasher;
   cache_hasher_init(&hasher, "cpu code");
   cache_hasher_add(&hasher, request, sizeof(*request));
   cache_hasher_add(&hasher, &variant->key.factors, sizeof(variant->key.factors));
   cache_hasher_add(&hasher, &variant->image_key, sizeof(variant->image_key));
   cache_hasher_add(&hasher, shader->nir, shader->nir_size);
   return cache_hasher_finish(&hasher);
}

static void
write_nir(struct blob *blob, const struct cpu_variant *variant, const struct cpu_shader *shader)
{
   if (!cpu_shader_uses_images(shader) && !cpu_factors_are_folded(&variant->key.factors)) {
      blob_write_bytes(blob, shader->nir, shader->nir_size);
      return;
   }

   struct blob_reader reader;
   blob_reader_init(&reader, shader->nir, shader->nir_size);
   nir_shader *nir = nir_deserialize(NULL, &simd_nir_options, &reader);
   NIR_PASS(_, nir, cpu_nir_fold_factors, &shader->factors, &variant->key.factors);
   if (cpu_shader_uses_images(shader))
      NIR_PASS(_, nir, cpu_nir_lower_images, &variant->image_key);
   nir_serialize(blob, nir, false);
   ralloc_free(nir);
}

static bool
compile(const struct simd_request *request, const struct cpu_variant *variant,
        const struct cpu_shader *shader, struct helper_reply *reply)
{
   struct blob blob;
   blob_init(&blob);
   blob_write_bytes(&blob, request, sizeof(*request));
   write_nir(&blob, variant, shader);

   bool done = !blob.out_of_memory && helper_run(HELPER_JOB_CODEGEN, blob.data, blob.size, reply);
   blob_finish(&blob);
   return done;
}

/* Takes the header, if it agrees with the size of what follows it. */
static bool
read_header(struct simd_code *code, const struct helper_reply *reply)
{
   if (!reply->data || reply->size < sizeof(*code))
      return false;

   memcpy(code, reply->data, sizeof(*code));
   return reply->size == sizeof(*code) + code->image_size + code->listing_size &&
          code->image_size >= sizeof(imports) && code->entry < code->image_size && code->width;
}

static bool
map_image(struct cpu_variant *variant, const uint8_t *bytes)
{
   size_t size = variant->code.image_size;
   char *image = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
   if (image == MAP_FAILED)
      return false;

   memcpy(image, bytes, size);
   memcpy(image, imports, sizeof(imports));
   __builtin___clear_cache(image, image + size);
   if (mprotect(image, size, PROT_READ | PROT_EXEC) != 0) {
      munmap(image, size);
      return false;
   }

   variant->image = image;
   variant->function = (simd_function)(image + variant->code.entry);
   return true;
}

static bool
fetch_code(struct cpu_variant *variant, const struct cpu_shader *shader, struct helper_reply *reply)
{
   const struct simd_request request = {
      .key = variant->key.simd,
      .isa = cpu_host_get()->isa,
      .debug = (debug_enabled(DEBUG_NIR) ? SIMD_DEBUG_NIR : 0) |
               (debug_enabled(DEBUG_LLVM) ? SIMD_DEBUG_IR : 0) |
               (debug_enabled(DEBUG_ASM) ? SIMD_DEBUG_ASM : 0),
   };
   struct cache_key key = make_cache_key(&request, variant, shader);

   /* Dumps come from the compiler, so it has to run. */
   if (!request.debug) {
      reply->data = cache_get(&key, &reply->size);
      if (read_header(&variant->code, reply))
         return true;
      free(reply->data);
      reply->data = NULL;
   }

   if (!compile(&request, variant, shader, reply) || !read_header(&variant->code, reply))
      return false;
   if (!request.debug)
      cache_put(&key, reply->data, reply->size);
   return true;
}

bool
cpu_variant_load(struct cpu_variant *variant, const struct cpu_shader *shader,
                 struct util_debug_callback *debug)
{
   struct helper_reply reply = {0};
   if (fetch_code(variant, shader, &reply)) {
      const uint8_t *bytes = (uint8_t *)reply.data + sizeof(variant->code);
      fwrite(bytes + variant->code.image_size, 1, variant->code.listing_size, stderr);
      if (!map_image(variant, bytes))
         util_debug_message(debug, ERROR, "cannot map the kernel's code: %s", strerror(errno));
   } else if (reply.data) {
      util_debug_message(debug, ERROR, "cannot compile the kernel: %s", (char *)reply.data);
   } else {
      util_debug_message(debug, OUT_OF_MEMORY, "no memory to compile the kernel");
   }

   free(reply.data);
   return variant->image;
}

void
cpu_variant_destroy(struct cpu_variant *variant)
{
   if (variant)
      munmap(variant->image, variant->code.image_size);
   free(variant);
}
