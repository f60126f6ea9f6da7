/* SPDX-License-Identifier: MIT */

/* Kernels are lowered when first used, so what would stop that is found here, at build time. */

#include "nir/builtins.h"
#include "nir/spirv_module.h"

#include "util/hash_table.h"
#include "util/set.h"

#define MAX_INLINED_INSTRUCTIONS 4000000

#define NOT_VISITED 0
#define IN_PROGRESS UINT64_MAX

static const char *
symbol_name(const struct spirv_id *symbol)
{
   if (symbol->decorations.linkage_name)
      return symbol->decorations.linkage_name;
   return symbol->name ? symbol->name : "(unnamed)";
}

static uint64_t
variable_size(const struct spirv_module *module, const uint32_t *w)
{
   return spirv_pointee(module, spirv_type_of(module, w))->size;
}

static bool
check_private_variables(struct spirv_module *module, const struct spirv_id *function)
{
   uint64_t size = 0;

   spirv_foreach (w, function->def, function->end) {
      size += spirv_op(w) == SpvOpVariable ? variable_size(module, w) : 0;
      if (size > MAX_PRIVATE_SIZE) {
         return spirv_fail(module, "function '%s' needs more than %u MiB of private memory",
                           symbol_name(function), MAX_PRIVATE_SIZE >> 20);
      }
   }
   return true;
}

static bool
check_global_variable(struct spirv_module *module, const uint32_t *w)
{
   const struct spirv_id *variable = spirv_id(module, w[2]);
   const bool is_local = w[3] == SpvStorageClassWorkgroup;
   const unsigned limit = is_local ? MAX_LOCAL_SIZE : MAX_CONSTANT_SIZE;

   if (w[3] != SpvStorageClassInput && !variable->decorations.builtin &&
       variable->decorations.imported)
      return spirv_fail(module, "undefined variable '%s'", symbol_name(variable));
   if (!variable->in_program_data && variable_size(module, w) > limit) {
      return spirv_fail(module, "variable '%s' needs more than %u MiB of %s memory",
                        symbol_name(variable), limit >> 20, is_local ? "local" : "constant");
   }
   return true;
}

/* Finds the function's size once all its calls are inlined. */
static bool
measure_function(struct spirv_module *module, uint32_t id, uint64_t *sizes)
{
   const struct spirv_id *function = spirv_id(module, id);

   if (spirv_op(function->def) != SpvOpFunction)
      return spirv_fail(module, "SPIR-V id %u is not a function", id);
   if (sizes[id] == IN_PROGRESS)
      return spirv_fail(module, "function '%s' is recursive", symbol_name(function));
   if (sizes[id] != NOT_VISITED)
      return true;
   if (function->decorations.imported && !builtins_define(symbol_name(function)))
      return spirv_fail(module, "undefined function '%s'", symbol_name(function));

   if (!check_private_variables(module, function))
      return false;

   uint64_t size = function->num_instructions;
   sizes[id] = IN_PROGRESS;
   for (uint32_t i = 0; i < function->num_calls; i++) {
      const uint32_t callee =
         *util_dynarray_element(&module->calls, uint32_t, function->first_call + i);
      if (!measure_function(module, callee, sizes))
         return false;
      size += sizes[callee];
   }
   sizes[id] = size;

   return size <= MAX_INLINED_INSTRUCTIONS ||
          spirv_fail(module,
                     "function '%s' has more than %u instructions once its calls are inlined",
                     symbol_name(function), MAX_INLINED_INSTRUCTIONS);
}

bool
spirv_check_executable(struct spirv_module *module)
{
   uint64_t *sizes = rzalloc_array(module, uint64_t, module->bound);

   spirv_foreach_global (w, module) {
      if (spirv_op(w) == SpvOpEntryPoint && !measure_function(module, w[2], sizes))
         return false;
      if (spirv_op(w) == SpvOpVariable && !check_global_variable(module, w))
         return false;
   }
   return true;
}

bool
spirv_check_exports(struct spirv_module *module)
{
   struct set *names = _mesa_set_create(module, _mesa_hash_string, _mesa_key_string_equal);

   for (uint32_t id = 1; id < module->bound; id++) {
      const struct spirv_id *function = &module->ids[id];
      bool seen = false;

      if (function->end && function->decorations.linkage_name && !function->decorations.imported)
         _mesa_set_search_or_add(names, function->decorations.linkage_name, &seen);
      if (seen)
         return spirv_fail(module, "function '%s' is defined twice", symbol_name(function));
   }
   return true;
}
