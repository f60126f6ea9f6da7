/* SPDX-License-Identifier: MIT */

/* Turns blocks and device-side enqueue into plain kernels, and calls of nir/builtins/enqueue.cl.
 * Otherwise the translator would make instructions of them that vtn lacks.
 */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <llvm-c/Core.h>

#define XXH_INLINE_ALL
#include "util/xxhash.h"

#include "nir/builtins.h"
#include "util/device_work.h"
#include "llvm/compat.h"
#include "llvm/jobs.h"

#define MAX_NAME 96

/* A block has the address of its function only to be enqueued. The id stands in for that. */
static void
replace_address(LLVMValueRef function, uint64_t id)
{
   LLVMTypeRef int64 = LLVMInt64TypeInContext(LLVMGetTypeContext(LLVMTypeOf(function)));

   for (LLVMUseRef next, use = LLVMGetFirstUse(function); use; use = next) {
      LLVMValueRef user = LLVMGetUser(use);
      next = LLVMGetNextUse(use);
      if (!LLVMIsAConstantExpr(user))
         continue;

      LLVMTypeRef type = LLVMTypeOf(user);
      if (LLVMGetConstOpcode(user) == LLVMBitCast)
         replace_address(user, id);
      else
         LLVMReplaceAllUsesWith(user, LLVMConstIntToPtr(LLVMConstInt(int64, id, false), type));
   }
}

static void
prepare_block(LLVMValueRef function, const char *name)
{
   if (LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv) {
      replace_address(function, 0);
      return;
   }

   const uint64_t id = XXH64(name, strlen(name), 0) | 1;
   char kernel_name[MAX_NAME];
   snprintf(kernel_name, sizeof(kernel_name), BLOCK_KERNEL_PREFIX "%016" PRIx64, id);
   LLVMSetValueName2(function, kernel_name, strlen(kernel_name));
   LLVMSetLinkage(function, LLVMExternalLinkage);
   replace_address(function, id);
}

static void
redirect_builtin(LLVMValueRef function, const char *name)
{
   char *plain = (char *)name + 2;
   const size_t length = name[1] == 'Z' ? strtoul(name + 2, &plain, 10) : MAX_NAME;
   const bool is_range = strncmp(plain, "ndrange_", strlen("ndrange_")) == 0;

   char symbol[MAX_NAME];
   snprintf(symbol, sizeof(symbol),
            is_range ? BUILTINS_IMPORT_PREFIX "%.*s_%u" : BUILTINS_IMPORT_PREFIX "%.*s",
            (int)MIN2(length, MAX_NAME), plain, LLVMCountParams(function) - 1);
   if (builtins_define(symbol))
      LLVMSetValueName2(function, symbol, strlen(symbol));
}

static LLVMValueRef
call_null_queue(LLVMModuleRef module, LLVMValueRef caller, LLVMTypeRef queue)
{
   const char *name = BUILTINS_IMPORT_PREFIX "null_queue";
   LLVMTypeRef type = LLVMFunctionType(queue, NULL, 0, false);
   LLVMValueRef function = LLVMGetNamedFunction(module, name);
   if (!function)
      function = LLVMAddFunction(module, name, type);

   LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(caller));
   while (LLVMIsAAllocaInst(first))
      first = LLVMGetNextInstruction(first);

   LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
   LLVMPositionBuilderBefore(builder, first);
   LLVMValueRef call = LLVMBuildCall2(builder, type, function, NULL, 0, "");
   LLVMDisposeBuilder(builder);
   return call;
}

/* The translator aborts on a queue that is a null constant. */
static void
replace_null_queues(LLVMModuleRef module)
{
   LLVMTypeRef queue = compat_queue_type(LLVMGetModuleContext(module));
   if (!queue)
      return;

   for (LLVMUseRef next, use = LLVMGetFirstUse(LLVMConstNull(queue)); use; use = next) {
      LLVMValueRef user = LLVMGetUser(use);
      next = LLVMGetNextUse(use);
      for (int i = 0; LLVMIsAInstruction(user) && i < LLVMGetNumOperands(user); i++) {
         if (LLVMGetOperandUse(user, i) == use) {
            LLVMValueRef caller = LLVMGetBasicBlockParent(LLVMGetInstructionParent(user));
            LLVMSetOperand(user, i, call_null_queue(module, caller, queue));
         }
      }
   }
}

void
module_prepare_blocks(LLVMModuleRef module)
{
   replace_null_queues(module);
   for (LLVMValueRef f = LLVMGetFirstFunction(module); f; f = LLVMGetNextFunction(f)) {
      size_t length;
      const char *name = LLVMGetValueName2(f, &length);

      if (LLVMIsDeclaration(f) && length > 2 && name[0] == '_')
         redirect_builtin(f, name);
      else if (strstr(name, "_block_invoke") &&
               (name[0] == '_' || LLVMGetLinkage(f) == LLVMInternalLinkage))
         prepare_block(f, name);
   }
}
