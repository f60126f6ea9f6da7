/* SPDX-License-Identifier: MIT */

#include "nir/spirv_module.h"

#include <stdio.h>

#include "util/bitset.h"

/* From 1.4 on, vtn ignores the variables that an entry point does not list, and linking leaves
 * those lists incomplete.
 */
#define LAST_VERSION_WITHOUT_LISTS 0x10300

static void
emit_string(struct util_dynarray *out, const char *string)
{
   const size_t count = strlen(string) / sizeof(uint32_t) + 1;
   uint32_t *words = util_dynarray_grow(out, uint32_t, count);

   words[count - 1] = 0;
   memcpy(words, string, strlen(string) + 1);
}

/* Sets the length of the instruction that starts at this byte and runs to the end. */
static void
end_instruction(struct util_dynarray *out, size_t start)
{
   uint32_t *w = (uint32_t *)((char *)out->data + start);

   *w = spirv_op(w) | (out->size - start) / sizeof(*w) << SpvWordCountShift;
}

static void
emit_entry_point(const struct spirv_module *module, const uint32_t *entry_point,
                 struct util_dynarray *out)
{
   const size_t start = out->size;

   spirv_emit_words(out, entry_point, 3);
   emit_string(out, (const char *)&entry_point[3]);
   spirv_foreach_global (w, module) {
      if (spirv_op(w) == SpvOpVariable &&
          (w[3] == SpvStorageClassInput || spirv_id(module, w[2])->decorations.builtin))
         spirv_emit_words(out, &w[2], 1);
   }
   end_instruction(out, start);
}

static void
emit_name(struct util_dynarray *out, uint32_t id, const char *name)
{
   const size_t start = out->size;

   spirv_emit_words(out, (const uint32_t[]){SpvOpName, id}, 2);
   emit_string(out, name);
   end_instruction(out, start);
}

/* Only what is found by name later on has one. */
static void
emit_names(const struct spirv_module *module, const BITSET_WORD *called, struct util_dynarray *out)
{
   for (uint32_t id = 1; id < module->bound; id++) {
      const struct spirv_id *entry = &module->ids[id];

      if (entry->in_program_data) {
         char name[sizeof(SPIRV_NAME_PROGRAM_DATA) + 10];
         snprintf(name, sizeof(name), SPIRV_NAME_PROGRAM_DATA "%u", entry->data_offset);
         emit_name(out, id, name);
      } else if (entry->decorations.builtin == SpvBuiltInEnqueuedWorkgroupSize) {
         emit_name(out, id, SPIRV_NAME_ENQUEUED_SIZE);
      } else if (entry->decorations.builtin == SpvBuiltInNumEnqueuedSubgroups) {
         emit_name(out, id, SPIRV_NAME_ENQUEUED_SUBGROUPS);
      } else if (entry->decorations.builtin == SpvBuiltInSubgroupSize) {
         emit_name(out, id, SPIRV_NAME_OWN_SUBGROUP_SIZE);
      } else if (spirv_op(entry->def) == SpvOpTypeStruct && entry->name &&
                 strncmp(entry->name, SPIRV_NAME_UNION, strlen(SPIRV_NAME_UNION)) == 0) {
         emit_name(out, id, SPIRV_NAME_UNION);
      } else if (BITSET_TEST(called, id)) {
         emit_name(out, id, entry->decorations.imported ? entry->decorations.linkage_name : "user");
      }
   }
}

static void
emit_variable(const struct spirv_module *module, const uint32_t *w, struct util_dynarray *out)
{
   const size_t start = out->size;

   /* The translator gives local variables an undefined initialiser, which vtn refuses. */
   const bool drop_initialiser =
      spirv_id(module, w[2])->in_program_data || w[3] == SpvStorageClassWorkgroup;

   spirv_emit_words(out, w, drop_initialiser ? 4 : spirv_length(w));

   /* The first compilers to SPIR-V kept built-in variables among the constants. */
   if (spirv_id(module, w[2])->decorations.builtin)
      *util_dynarray_element(out, uint32_t, start / sizeof(*w) + 3) = SpvStorageClassInput;
   end_instruction(out, start);
}

/* The translator compares and converts queues and events as the pointers that they are to clang. */
static void
emit_handle_type(uint32_t id, struct util_dynarray *out)
{
   const uint32_t byte = spirv_new_id(out);

   SPIRV_EMIT(out, SpvOpTypeInt, byte, 8, 0);
   SPIRV_EMIT(out, SpvOpTypePointer, id, SpvStorageClassCrossWorkgroup, byte);
}

static bool
is_dropped(const struct spirv_module *module, const uint32_t *w, const uint32_t *entry_point)
{
   switch (spirv_op(w)) {
   case SpvOpEntryPoint:
   case SpvOpName:
   case SpvOpMemberName:
      return true;
   case SpvOpCapability:
      return w[1] == SpvCapabilityLinkage || w[1] == SpvCapabilityPipes ||
             w[1] == SpvCapabilityBitInstructions || w[1] == SpvCapabilityDeviceEnqueue;
   case SpvOpExecutionMode:
   case SpvOpExecutionModeId:
      return w[1] != entry_point[2];
   default:
      return spirv_op_is_constant(spirv_op(w)) && spirv_id(module, w[2])->is_address;
   }
}

static void
mark_called(const struct spirv_module *module, uint32_t id, BITSET_WORD *called)
{
   const struct spirv_id *function = spirv_id(module, id);
   if (!function->end || BITSET_TEST(called, id))
      return;

   BITSET_SET(called, id);
   for (uint32_t i = 0; i < function->num_calls; i++) {
      mark_called(module,
                  *util_dynarray_element(&module->calls, uint32_t, function->first_call + i),
                  called);
   }
}

/* vtn finds a kernel's loops itself, and refuses the two merges that the translator can put in one
 * block.
 */
static void
emit_function(const struct spirv_module *module, const struct spirv_id *function,
              struct util_dynarray *globals, struct util_dynarray *code)
{
   spirv_foreach (w, function->def, function->end) {
      if (spirv_op(w) != SpvOpLoopMerge && !spirv_emit_ordered(module, w, globals, code))
         spirv_emit_words(code, w, spirv_length(w));
   }
}

void
spirv_extract_kernel(const struct spirv_module *module, const uint32_t *entry_point,
                     struct util_dynarray *words)
{
   BITSET_WORD *called = rzalloc_array(module, BITSET_WORD, BITSET_WORDS(module->bound));
   mark_called(module, entry_point[2], called);

   spirv_emit_words(words, module->words, SPIRV_HEADER_WORDS);
   *util_dynarray_element(words, uint32_t, 1) = MIN2(module->words[1], LAST_VERSION_WITHOUT_LISTS);

   spirv_foreach_global (w, module) {
      if (w == entry_point) {
         emit_entry_point(module, w, words);
         emit_names(module, called, words);
      } else if (spirv_op(w) == SpvOpVariable) {
         emit_variable(module, w, words);
      } else if (spirv_op(w) == SpvOpTypeQueue || spirv_op(w) == SpvOpTypeDeviceEvent) {
         emit_handle_type(w[1], words);
      } else if (spirv_op(w) == SpvOpTypePipe || spirv_op(w) == SpvOpTypeReserveId) {
         /* vtn knows neither, and the built-ins take both as numbers. */
         SPIRV_EMIT(words, SpvOpTypeInt, w[1], 64, 0);
      } else if (!is_dropped(module, w, entry_point)) {
         spirv_emit_words(words, w, spirv_length(w));
      }
   }

   struct util_dynarray code;
   util_dynarray_init(&code, called);

   unsigned id;
   BITSET_FOREACH_SET (id, called, module->bound)
      emit_function(module, &module->ids[id], words, &code);
   util_dynarray_append_dynarray(words, &code);
}
