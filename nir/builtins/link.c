/* SPDX-License-Identifier: MIT */

/* Calls into the library, and gives them their bodies. */

#include "nir_serialize.h"
#include "util/blob.h"

#include "nir/passes.h"

#include "library.h"
#include "private.h"
#include "util/compat.h"

#define MAX_NAME 96

nir_function *
builtins_declare(nir_shader *shader, const char *name, bool has_result, nir_def **args,
                 unsigned num_args)
{
   nir_function *function = nir_function_create(shader, name);
   function->num_params = has_result + num_args;
   function->params = rzalloc_array(shader, nir_parameter, function->num_params);
   for (unsigned i = 0; i < function->num_params; i++) {
      nir_def *arg = i < has_result ? NULL : args[i - has_result];
      function->params[i].num_components = arg ? arg->num_components : 1;
      function->params[i].bit_size = arg ? arg->bit_size : nir_get_ptr_bitsize(shader);
   }
   return function;
}

nir_def *
builtins_call_function(nir_builder *b, nir_function *function, const struct glsl_type *result,
                       nir_def **args, unsigned num_args)
{
   nir_call_instr *call = nir_call_instr_create(b->shader, function);
   nir_src *param = call->params;
   nir_deref_instr *slot = NULL;
   if (result) {
      slot = nir_build_deref_var(b, nir_local_variable_create(b->impl, result, NULL));
      *param++ = nir_src_for_ssa(&slot->def);
   }
   for (unsigned i = 0; i < num_args; i++)
      *param++ = nir_src_for_ssa(args[i]);
   nir_builder_instr_insert(b, &call->instr);
   return slot ? nir_load_deref(b, slot) : NULL;
}

nir_def *
builtins_call(nir_builder *b, const char *name, unsigned bit_size, const struct glsl_type *result,
              nir_def **args, unsigned num_args)
{
   char symbol[MAX_NAME];
   snprintf(symbol, sizeof(symbol), LIBRARY_PREFIX "%s_f%u", name, bit_size);
   nir_function *function = nir_shader_get_function_for_name(b->shader, symbol);
   if (!function || function->num_params != num_args + 1)
      function = builtins_declare(b->shader, symbol, true, args, num_args);
   return builtins_call_function(b, function, result, args, num_args);
}

static int
compare_entry(const void *name, const void *entry)
{
   return strcmp(name, ((const struct library_entry *)entry)->name);
}

static const struct library_entry *
find_symbol(const char *symbol)
{
   return bsearch(symbol, library_entries, library_entry_count, sizeof(library_entries[0]),
                  compare_entry);
}

static const struct library_entry *
find_import(const char *mangled)
{
   if (strncmp(mangled, BUILTINS_IMPORT_PREFIX, strlen(BUILTINS_IMPORT_PREFIX)) == 0)
      return find_symbol(mangled);
   if (strncmp(mangled, "_Z", 2) != 0)
      return NULL;

   char *name, symbol[MAX_NAME];
   unsigned long length = strtoul(mangled + 2, &name, 10);
   snprintf(symbol, sizeof(symbol), BUILTINS_IMPORT_PREFIX "%.*s", (int)MIN2(length, MAX_NAME),
            name);
   return find_symbol(symbol);
}

bool
builtins_define(const char *mangled_name)
{
   return find_import(mangled_name);
}

static const struct library_entry *
find_entry(const char *name, const nir_shader_compiler_options *options)
{
   bool splits_fma = strstr(name, "_f64") ? options->lower_ffma64 : options->lower_ffma32;
   const char *forms[] = {
      "",
      splits_fma ? "_without_fma" : "_with_fma",
      compat_has_ldexp(options) ? "_with_ldexp" : "_without_ldexp",
   };

   const struct library_entry *entry = find_import(name);
   for (unsigned i = 0; i < ARRAY_SIZE(forms) && !entry; i++) {
      char symbol[MAX_NAME];
      snprintf(symbol, sizeof(symbol), "%s%s", name, forms[i]);
      entry = find_symbol(symbol);
   }
   return entry;
}

static bool
same_parameters(const nir_function *a, const nir_function *b)
{
   bool same = a->num_params == b->num_params;
   for (unsigned i = 0; same && i < a->num_params; i++) {
      same = a->params[i].num_components == b->params[i].num_components &&
             a->params[i].bit_size == b->params[i].bit_size;
   }
   return same;
}

static bool
define_device_work(nir_function *function)
{
   nir_builder b = nir_builder_at(nir_after_impl(nir_function_impl_create(function)));
   nir_deref_instr *result = nir_build_deref_cast(&b, nir_load_param(&b, 0), nir_var_function_temp,
                                                  glsl_uint64_t_type(), 0);
   nir_store_deref(&b, result, kernel_load_hidden(&b, device_work, 1), 1);
   return true;
}

static bool
link_from_library(nir_function *function)
{
   if (strcmp(function->name, LIBRARY_PREFIX "device_work") == 0)
      return define_device_work(function);

   const nir_shader_compiler_options *options = function->shader->options;
   const struct library_entry *entry = find_entry(function->name, options);
   if (!entry)
      return false;

   struct blob_reader reader;
   blob_reader_init(&reader, library_data + entry->offset, entry->size);
   nir_shader *stored = nir_deserialize(NULL, options, &reader);
   const nir_function *definition = nir_shader_get_function_for_name(stored, entry->name);
   if (same_parameters(function, definition))
      library_copy_body(function, definition->impl);
   ralloc_free(stored);
   return function->impl;
}

bool
builtins_link(nir_shader *shader)
{
   bool progress = builtins_lower_conversions(shader);
   progress |= builtins_pair_sines(shader);

   /* What a body calls is declared at the end of the list, so one walk finds it all. */
   nir_foreach_function (function, shader) {
      if (!function->impl && function->name)
         progress |= link_from_library(function);
   }
   return progress;
}
