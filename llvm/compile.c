/* SPDX-License-Identifier: MIT */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clc.h"
#include "util/hash_table.h"
#include "util/ralloc.h"
#include "util/set.h"

#include "llvm/jobs.h"

/* The source is beside the embedded headers, so that they are found first. */
#define VIRTUAL_FOLDER VIRTUAL_ROOT "/openclon12"

static const char *const fixed_arguments[] = {
   /* Only when optimising does clang emit the bodies of C99's inline functions. */
   "-O1",
   "-disable-llvm-passes",
   "-disable-lifetime-markers",
   "-relaxed-aliasing",
   "-ffp-contract=on",
   "-ferror-limit",
   "50",
   ("-I" VIRTUAL_FOLDER),
};

static const char *const spirv_extensions[] = {
   "SPV_EXT_shader_atomic_float_add",
   "SPV_EXT_shader_atomic_float_min_max",
   "SPV_EXT_shader_atomic_float16_add",
   "SPV_KHR_bit_instructions",
   "SPV_KHR_expect_assume",
   "SPV_KHR_integer_dot_product",
   "SPV_KHR_no_integer_wrap_decoration",
   "SPV_KHR_subgroup_rotate",
   NULL,
};

struct compilation {
   uint32_t flags;
   struct blob notes;
};

static void
process_module(void *module, void *data)
{
   struct compilation *compilation = data;

   module_prepare_blocks(module);
   kernel_notes_collect(module, &compilation->notes);
   module_prepare(module, compilation->flags & COMPILE_WHOLE_PROGRAM);
}

static const char *
read_text(struct blob_reader *reader)
{
   const char *text = blob_read_string(reader);

   return text ? text : "";
}

static uint32_t
read_count(struct blob_reader *reader)
{
   const uint32_t count = blob_read_uint32(reader);

   reader->overrun |= count > reader->end - reader->current;
   return reader->overrun ? 0 : count;
}

static void
read_source(void *memory, struct blob_reader *reader, uint32_t flags, struct clc_compile_args *args)
{
   const char *source = read_text(reader);

   /* After clang's header, which knows no later version. */
   const char *version = flags & COMPILE_OPENCL_C_3_1
                            ? "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n"
                            : "";

   if (strncmp(source, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
      source += strlen(BYTE_ORDER_MARK);
   args->source.name = VIRTUAL_FOLDER "/<source>.cl";
   args->source.value = ralloc_asprintf(memory, "%s#line 1 \"input.cl\"\n%s\n", version, source);
}

static void
read_arguments(void *memory, struct blob_reader *reader, struct clc_compile_args *args)
{
   args->num_args = ARRAY_SIZE(fixed_arguments) + read_count(reader);

   const char **arguments = ralloc_array(memory, const char *, args->num_args);
   for (unsigned i = 0; i < args->num_args; i++)
      arguments[i] = i < ARRAY_SIZE(fixed_arguments) ? fixed_arguments[i] : read_text(reader);
   args->args = arguments;
}

/* Of several headers with one name, the first counts. */
static void
read_headers(void *memory, struct blob_reader *reader, struct clc_compile_args *args)
{
   const uint32_t count = read_count(reader);
   struct clc_named_value *headers = ralloc_array(memory, struct clc_named_value, count);
   struct set *names = _mesa_set_create(memory, _mesa_hash_string, _mesa_key_string_equal);

   for (unsigned i = 0; i < count; i++) {
      struct clc_named_value *header = &headers[args->num_headers];
      header->name = read_text(reader);
      header->value = read_text(reader);

      bool seen;
      _mesa_set_search_or_add(names, header->name, &seen);
      args->num_headers += !seen;
   }
   args->headers = headers;
}

static bool
run_clc(void *memory, struct clc_compile_args *args, uint32_t flags, struct blob *reply,
        char **error)
{
   struct compilation compilation = {.flags = flags};
   char *log = ralloc_strdup(memory, "");
   const struct clc_logger logger = {&log, job_log, job_log};
   struct set *files = _mesa_set_create(memory, _mesa_hash_string, _mesa_key_string_equal);
   struct clc_binary spirv;
   struct timespec start;

   clock_gettime(CLOCK_REALTIME_COARSE, &start);
   blob_init(&compilation.notes);
   args->process_module = process_module;
   args->process_module_data = &compilation;

   const bool compiled = clc_compile_c_to_spirv(args, &logger, &spirv, files);
   if (compiled) {
      struct blob noted;
      blob_init(&noted);
      kernel_notes_insert((struct bytes){spirv.data, spirv.size}, &compilation.notes, &noted);
      clc_free_spirv(&spirv);

      blob_write_string(reply, log);
      blob_write_counted(reply, noted.data, noted.size);
      included_files_write(args, files, &start, reply);
      reply->out_of_memory |= noted.out_of_memory || compilation.notes.out_of_memory;
      blob_finish(&noted);
   }
   blob_finish(&compilation.notes);
   return compiled || job_fail(error, log);
}

bool
job_compile(const void *request, size_t size, struct blob *reply, char **error)
{
   struct blob_reader reader;
   blob_reader_init(&reader, request, size);

   const uint32_t flags = blob_read_uint32(&reader);
   struct clc_compile_args args = {
      .spirv_version = CLC_SPIRV_VERSION_1_4,
      .features = {.int64 = true, .images = flags & COMPILE_IMAGES},
      .allowed_spirv_extensions = spirv_extensions,
      .address_bits = 64,
   };

   void *memory = ralloc_context(NULL);
   read_source(memory, &reader, flags, &args);
   read_arguments(memory, &reader, &args);
   read_headers(memory, &reader, &args);
   const char *folder = read_text(&reader);
   setenv("TMPDIR", VIRTUAL_ROOT, true);

   bool compiled;
   if (reader.overrun)
      compiled = job_fail(error, "error: the compiler's request is malformed\n");
   else if (chdir(folder) != 0 && chdir("/") != 0)
      compiled = job_fail(error, "error: the compiler has no working directory\n");
   else
      compiled = run_clc(memory, &args, flags, reply, error);

   ralloc_free(memory);
   return compiled;
}
