/* SPDX-License-Identifier: MIT */

#include "tests/fuzz/parsers.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/module.h"
#include "core/printf.h"
#include "nir/spirv_module.h"

#define MAX_FUZZED_IDS  4096
#define MAX_FUZZED_DATA (1 << 20)

static void
require(bool promise)
{
   if (!promise)
      abort();
}

static void
fuzz_options(uint8_t *data, size_t size)
{
   char *text = strndup((const char *)data, size), *log = NULL;
   struct build_options options;
   const cl_int error = build_options_parse(&options, text, STEP_COMPILE | STEP_LINK, &log);

   require(!error == !log);
   const char *argument = (const char *)options.arguments.data;
   for (unsigned i = 0; i < options.num_arguments; i++, argument += strlen(argument) + 1) {
      require(argument[0] == '-');
      require((strchr("DUI", argument[1]) && argument[2] && argument[2] != '-') ||
              strncmp(argument, "-cl-", 4) == 0 || strcmp(argument, "-w") == 0 ||
              strcmp(argument, "-Werror") == 0);
   }
   build_options_finish(&options);
   free(log);
   free(text);
}

/* With the right checksum, which no fuzzer would find. */
static void
fuzz_binary(uint8_t *data, size_t size)
{
   struct module *module = NULL;
   char *log = NULL;

   if (size >= sizeof(blake3_hash))
      _mesa_blake3_compute(data, size - sizeof(blake3_hash), data + size - sizeof(blake3_hash));

   const cl_int error = module_load((struct bytes){data, size}, &module, &log);
   require(error ? error == CL_INVALID_BINARY && log : module_binary_size(module) == size);
   module_unref(module);
   free(log);
}

static void
fuzz_cache_entry(uint8_t *data, size_t size)
{
   const struct cache_key key = {{0}};
   char path[PATH_MAX];
   size_t got_size;

   cache_put(&key, data, size);
   void *got = cache_get(&key, &got_size);
   require(got && got_size == size && memcmp(got, data, size) == 0);
   free(got);

   snprintf(path, sizeof(path), "%s/0/%064d", getenv("TREFOIL_CACHE_DIR"), 0);
   const int fd = open(path, O_WRONLY | O_TRUNC);
   require(write(fd, data, size) == (ssize_t)size);
   close(fd);
   require(!cache_get(&key, &got_size));
}

static void
fuzz_message(uint8_t *data, size_t size)
{
   int ends[2];
   uint64_t code;
   struct helper_reply message;

   require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
   send(ends[0], data, size, MSG_DONTWAIT);
   close(ends[0]);
   while (helper_receive(ends[1], &code, &message)) {
      require(message.size < size && ((char *)message.data)[message.size] == '\0');
      free(message.data);
   }
   close(ends[1]);
}

static void
fuzz_module_info(uint8_t *data, size_t size)
{
   struct module_info info;
   if (!module_info_parse(&info, data, size))
      return;

   for (uint32_t k = 0; k < info.num_kernels; k++) {
      const struct kernel_info *kernel = &info.kernels[k];
      require(strlen(info.strings + kernel->name) < size);
      for (uint32_t i = 0; i < kernel->num_args; i++)
         require(strlen(info.strings + info.args[kernel->first_arg + i].type_name) < size);
   }
}

static void
fuzz_kernel_binary(uint8_t *data, size_t size)
{
   struct kernel_binary binary;

   if (kernel_binary_parse(&binary, 1, data, size))
      require((const uint8_t *)binary.nir.data + binary.nir.size <= data + size);
}

/* The first half is the strings. One record has them as its format, and the rest as arguments. */
static void
fuzz_printf(uint8_t *data, size_t size)
{
   const struct printf_strings strings = {0, {data, size / 2}};
   const size_t count = 4 + size / 2 / sizeof(uint32_t);
   uint32_t *words = calloc(count, sizeof(uint32_t));
   FILE *out = fopen("/dev/null", "w");

   require(words && out);
   words[0] = count * sizeof(uint32_t);
   words[1] = 1 << 8 | 64;
   memcpy(&words[4], data + size / 2, (count - 4) * sizeof(uint32_t));
   printf_records(out, words, count, &strings, 1);
   printf_records(out, words + 4, count - 4, &strings, 1);
   fclose(out);
   free(words);
}

static void
fuzz_spirv(uint8_t *data, size_t size)
{
   const uint32_t header[SPIRV_HEADER_WORDS] = {SpvMagicNumber, 0x10000, 0, MAX_FUZZED_IDS};
   struct blob spirv, reply;
   struct module_info info;

   blob_init(&spirv);
   blob_init(&reply);
   blob_write_bytes(&spirv, header, sizeof(header));
   blob_write_bytes(&spirv, data, size & ~(size_t)3);

   struct spirv_module *module = spirv_module_create((struct bytes){spirv.data, spirv.size});
   if (!module->error && module->data_size <= MAX_FUZZED_DATA && spirv_check_executable(module) &&
       spirv_inspect(module, &reply))
      module_info_parse(&info, reply.data, reply.size);
   else
      require(module->error || module->data_size > MAX_FUZZED_DATA);

   ralloc_free(module);
   blob_finish(&reply);
   blob_finish(&spirv);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
   static void (*const parsers[FUZZ_PARSER_COUNT])(uint8_t * data, size_t size) = {
      [FUZZ_OPTIONS] = fuzz_options,         [FUZZ_BINARY] = fuzz_binary,
      [FUZZ_CACHE_ENTRY] = fuzz_cache_entry, [FUZZ_MESSAGE] = fuzz_message,
      [FUZZ_MODULE_INFO] = fuzz_module_info, [FUZZ_KERNEL_BINARY] = fuzz_kernel_binary,
      [FUZZ_PRINTF] = fuzz_printf,           [FUZZ_SPIRV] = fuzz_spirv,
   };
   if (size < 2)
      return 0;

   /* Aligned, as messages and cache entries are, and with nothing after it. */
   uint8_t *copy = malloc(size - 1);
   require(copy);
   memcpy(copy, data + 1, size - 1);
   parsers[data[0] % FUZZ_PARSER_COUNT](copy, size - 1);
   free(copy);
   return 0;
}
