/* SPDX-License-Identifier: MIT */

/* A note is lines of text: SPIRV_KERNEL_NOTE, the kernel's name, its attributes, and under
 * -cl-kernel-arg-info each argument's name, type and qualifiers.
 */

#include <llvm-c/Core.h>

#include "nir/spirv_module.h"
#include "llvm/jobs.h"

struct node {
   unsigned count;
   LLVMValueRef *operands;
};

static struct node
read_node(void *memory, LLVMValueRef function, const char *name)
{
   LLVMContextRef context = LLVMGetModuleContext(LLVMGetGlobalParent(function));
   const unsigned kind = LLVMGetMDKindIDInContext(context, name, strlen(name));
   struct node node = {0};
   size_t count;
   LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);

   for (unsigned i = 0; i < count; i++) {
      if (LLVMValueMetadataEntriesGetKind(entries, i) != kind)
         continue;

      LLVMValueRef value =
         LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
      node.count = LLVMGetMDNodeNumOperands(value);
      node.operands = ralloc_array(memory, LLVMValueRef, node.count);
      LLVMGetMDNodeOperands(value, node.operands);
   }
   LLVMDisposeValueMetadataEntries(entries);
   return node;
}

static void
append_size(char **note, LLVMValueRef function, const char *name)
{
   const struct node node = read_node(*note, function, name);

   for (unsigned i = 0; i < node.count; i++) {
      ralloc_asprintf_append(note, "%s%s%llu%s", i ? "" : name, i ? "," : "(",
                             LLVMConstIntGetZExtValue(node.operands[i]),
                             i + 1 == node.count ? ") " : "");
   }
}

static const char *
scalar_name(LLVMTypeRef type)
{
   switch (LLVMGetTypeKind(type)) {
   case LLVMHalfTypeKind:
      return "half";
   case LLVMFloatTypeKind:
      return "float";
   case LLVMDoubleTypeKind:
      return "double";
   case LLVMIntegerTypeKind: {
      const unsigned bits = LLVMGetIntTypeWidth(type);
      return bits <= 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
   }
   default:
      return "";
   }
}

static void
append_type_hint(char **note, LLVMValueRef function)
{
   const struct node node = read_node(*note, function, "vec_type_hint");
   if (node.count != 2)
      return;

   LLVMTypeRef type = LLVMTypeOf(node.operands[0]);
   const bool is_vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
   LLVMTypeRef scalar = is_vector ? LLVMGetElementType(type) : type;
   const bool is_unsigned =
      LLVMGetTypeKind(scalar) == LLVMIntegerTypeKind && !LLVMConstIntGetZExtValue(node.operands[1]);

   ralloc_asprintf_append(note, "vec_type_hint(%s%s%.0u) ", is_unsigned ? "u" : "",
                          scalar_name(scalar), is_vector ? LLVMGetVectorSize(type) : 0);
}

static void
append_args(char **note, LLVMValueRef function)
{
   const struct node columns[] = {
      read_node(*note, function, "kernel_arg_name"),
      read_node(*note, function, "kernel_arg_type"),
      read_node(*note, function, "kernel_arg_type_qual"),
   };

   for (unsigned arg = 0; arg < MIN3(columns[0].count, columns[1].count, columns[2].count); arg++) {
      for (unsigned i = 0; i < ARRAY_SIZE(columns); i++) {
         unsigned length;
         const char *text = LLVMGetMDString(columns[i].operands[arg], &length);
         ralloc_asprintf_append(note, "%.*s\n", (int)length, text ? text : "");
      }
   }
}

void
kernel_notes_collect(LLVMModuleRef module, struct blob *notes)
{
   for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
      if (LLVMIsDeclaration(f) || LLVMGetFunctionCallConv(f) != LLVMSPIRKERNELCallConv)
         continue;

      size_t length;
      char *note = ralloc_asprintf(NULL, SPIRV_KERNEL_NOTE "%s\n", LLVMGetValueName2(f, &length));
      append_type_hint(&note, f);
      append_size(&note, f, "work_group_size_hint");
      append_size(&note, f, "reqd_work_group_size");
      append_size(&note, f, "intel_reqd_sub_group_size");

      char *last = note + strlen(note) - 1;
      if (*last == ' ')
         *last = '\0';
      ralloc_strcat(&note, "\n");

      append_args(&note, f);
      blob_write_string(notes, note);
      ralloc_free(note);
   }
}

static bool
precedes_debug_section(SpvOp op)
{
   return op == SpvOpCapability || op == SpvOpExtension || op == SpvOpExtInstImport ||
          op == SpvOpMemoryModel || op == SpvOpEntryPoint || op == SpvOpExecutionMode ||
          op == SpvOpExecutionModeId;
}

void
kernel_notes_insert(struct bytes spirv, const struct blob *notes, struct blob *result)
{
   const uint32_t *words = spirv.data;
   const uint32_t *end = words + spirv.size / sizeof(*words);
   const uint32_t *w = words + SPIRV_HEADER_WORDS;
   uint32_t bound = words[3];

   while (w < end && precedes_debug_section(spirv_op(w)))
      w += spirv_length(w);
   blob_write_bytes(result, words, (w - words) * sizeof(*w));

   for (size_t at = 0, size; at < notes->size; at += size) {
      const char *note = (const char *)notes->data + at;
      size = strlen(note) + 1;

      const size_t length = 2 + DIV_ROUND_UP(size, sizeof(*w));
      if (length > UINT16_MAX)
         continue;

      blob_write_uint32(result, SpvOpString | length << SpvWordCountShift);
      blob_write_uint32(result, bound++);
      blob_write_string(result, note);
      blob_align(result, sizeof(*w));
   }

   blob_write_bytes(result, w, (end - w) * sizeof(*w));
   blob_overwrite_uint32(result, 3 * sizeof(*w), bound);
}
