/* SPDX-License-Identifier: MIT */

/* A build tool: turns library.cl, and what it takes from libclc, into C that holds one serialised,
 * inlined and optimised shader for each function.
 */

#include <stdio.h>

#include "compiler/clc/clc.h"
#include "compiler/clc/nir_clc_helpers.h"
#include "nir_builder.h"
#include "nir_serialize.h"
#include "nir_spirv.h"
#include "util/blob.h"
#include "util/os_file.h"
#include "util/u_dynarray.h"

#include "library.h"
#include "util/compat.h"

/* Lowers nothing: that is for each device to ask. */
static const nir_shader_compiler_options nir_options = {.has_rotate32 = true,
                                                        IF_MESA_26(.has_ldexp = true)};

static void
print_message(void *data, const char *message)
{
   fputs(message, stderr);
}

static bool
compile_source(const char *path, struct clc_binary *spirv)
{
   char *source = os_read_file(path, NULL);
   if (!source) {
      perror(path);
      return false;
   }

   const char *flags[] = {"-Werror"};
   const struct clc_compile_args args = {
      .source = {path, source},
      .args = flags,
      .num_args = ARRAY_SIZE(flags),
      .features = {.fp64 = true, .int64 = true},
      .allowed_spirv_extensions = (const char *[]){NULL},
      .address_bits = 64,
   };
   const struct clc_logger logger = {.error = print_message, .warning = print_message};
   bool compiled = clc_compile_c_to_spirv(&args, &logger, spirv, NULL);
   free(source);
   return compiled;
}

static nir_shader *
translate(const struct clc_binary *spirv)
{
   struct spirv_to_nir_options options = {
      .environment = NIR_SPIRV_OPENCL,
      .create_library = true,
      .shared_addr_format = nir_address_format_32bit_offset_as_64bit,
      .temp_addr_format = nir_address_format_32bit_offset_as_64bit,
      .global_addr_format = nir_address_format_64bit_global,
      .constant_addr_format = nir_address_format_64bit_global,
   };
   nir_shader *libclc = nir_load_libclc_shader(64, NULL, &options, &nir_options, false);
   if (!libclc) {
      fputs("cannot load libclc\n", stderr);
      return NULL;
   }

   options.clc_shader = libclc;
   nir_shader *library = spirv_to_nir(spirv->data, spirv->size / sizeof(uint32_t), NULL, 0,
                                      MESA_SHADER_KERNEL, NULL, &options, &nir_options);
   if (library)
      nir_link_shader_functions(library, libclc);
   ralloc_free(libclc);
   return library;
}

static bool
mark_exact(nir_builder *b, nir_alu_instr *alu, void *data)
{
   compat_alu_restrict(alu, true);
   return true;
}

static bool
apply_branch_mark(nir_builder *b, nir_instr *instr, void *data)
{
   if (instr->type != nir_instr_type_call ||
       strcmp(nir_instr_as_call(instr)->callee->name, "keep_branch") != 0)
      return false;

   nir_cf_node_as_if(instr->block->cf_node.parent)->control = nir_selection_control_dont_flatten;
   nir_instr_remove(instr);
   return true;
}

static void
optimize(nir_shader *shader)
{
   bool progress;
   do {
      progress = false;
      NIR_PASS(progress, shader, nir_opt_deref);
      NIR_PASS(progress, shader, nir_lower_vars_to_ssa);
      NIR_PASS(progress, shader, nir_opt_copy_prop);
      NIR_PASS(progress, shader, nir_opt_constant_folding);
      NIR_PASS(progress, shader, nir_opt_dead_cf);
      NIR_PASS(progress, shader, nir_opt_remove_phis);
      NIR_PASS(progress, shader, nir_opt_if, 0);
      NIR_PASS(progress, shader, compat_opt_peephole_select, UINT_MAX, false, true);
      NIR_PASS(progress, shader, nir_opt_algebraic);
      NIR_PASS(progress, shader, nir_opt_undef);
      NIR_PASS(progress, shader, nir_opt_cse);
      NIR_PASS(progress, shader, nir_opt_dce);
   } while (progress);
   NIR_PASS(_, shader, nir_remove_dead_variables, nir_var_function_temp | nir_var_mem_constant,
            NULL);
}

static void
serialize_function(struct blob *blob, const nir_function *function)
{
   nir_shader *shader = compat_kernel_create(&nir_options);
   shader->info.cs.ptr_size = 64;
   library_copy_body(nir_function_clone(shader, function), function->impl);
   nir_serialize(blob, shader, false);
   ralloc_free(shader);
}

static int
compare_names(const void *a, const void *b)
{
   return strcmp((*(nir_function *const *)a)->name, (*(nir_function *const *)b)->name);
}

static void
write_library(FILE *out, nir_shader *library)
{
   struct util_dynarray functions;
   util_dynarray_init(&functions, library);
   nir_foreach_function_with_impl (function, impl, library) {
      if (function->is_exported && !strncmp(function->name, LIBRARY_PREFIX, strlen(LIBRARY_PREFIX)))
         util_dynarray_append_typed(&functions, nir_function *, function);
   }
   unsigned count = util_dynarray_num_elements(&functions, nir_function *);
   assert(functions.data);
   qsort(functions.data, count, sizeof(nir_function *), compare_names);

   struct blob data;
   blob_init(&data);
   fputs("#include \"nir/builtins/library.h\"\n", out);
   fprintf(out, "const unsigned library_entry_count = %u;\n", count);
   fputs("const struct library_entry library_entries[] = {\n", out);
   util_dynarray_foreach (&functions, nir_function *, function) {
      blob_align(&data, 8);
      size_t offset = data.size;
      serialize_function(&data, *function);
      fprintf(out, "   { \"%s\", %zu, %zu },\n", (*function)->name, offset, data.size - offset);
   }

   fputs("};\nalignas(8) const char library_data[] = \"", out);
   for (size_t i = 0; i < data.size; i++)
      fprintf(out, i % 32 ? "\\%o" : "\"\n\"\\%o", data.data[i]);
   fputs("\";\n", out);
   blob_finish(&data);
}

int
main(int argc, char **argv)
{
   if (argc != 2) {
      fprintf(stderr, "usage: %s library.cl > library.c\n", argv[0]);
      return 2;
   }

   struct clc_binary spirv;
   if (!compile_source(argv[1], &spirv))
      return 1;

   glsl_type_singleton_init_or_ref();
   nir_shader *library = translate(&spirv);
   clc_free_spirv(&spirv);
   if (!library)
      return 1;

   NIR_PASS(_, library, nir_lower_variable_initializers, nir_var_function_temp);
   NIR_PASS(_, library, nir_lower_returns);
   NIR_PASS(_, library, nir_shader_alu_pass, mark_exact, nir_metadata_all, NULL);
   NIR_PASS(_, library, nir_shader_instructions_pass, apply_branch_mark, nir_metadata_none, NULL);
   optimize(library);
   NIR_PASS(_, library, nir_inline_functions);
   optimize(library);

   write_library(stdout, library);
   ralloc_free(library);
   glsl_type_singleton_decref();
   return fflush(stdout) ? 1 : 0;
}
