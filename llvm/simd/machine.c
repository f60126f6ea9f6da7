/* SPDX-License-Identifier: MIT */

#include "machine.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "bit_selects.h"
#include "util/detect_arch.h"
#include "widen_masks.h"
#include "llvm/compat.h"

/* NIR has inlined and unrolled, and the emitter has vectorised. */
static const char passes[] = "function(sroa,early-cse<memssa>,simplifycfg," COMPAT_INSTCOMBINE ","
                             "loop-mssa(licm),gvn,adce,simplifycfg," COMPAT_INSTCOMBINE ")";

static const char loop_passes[] =
   "function(jump-threading,simplifycfg,loop-mssa(licm,loop-rotate,licm),"
   "loop(indvars)," COMPAT_INSTCOMBINE ",loop-vectorize," COMPAT_INSTCOMBINE ","
   "simplifycfg)";

static LLVMTargetMachineRef
create_machine(enum simd_isa isa)
{
   /* Named by their features, since LLVM may not know the processor itself. */
   static const char *const x86_features[] = {
      [SIMD_ISA_BASELINE] = "",
      [SIMD_ISA_SSE41] = "+sse4.1",
      [SIMD_ISA_AVX2] = "+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt,+popcnt,+prfchw,+fast-gather",
      [SIMD_ISA_AVX512] = "+avx512f,+avx512cd,+avx512bw,+avx512dq,+avx512vl,+bmi,+bmi2,+lzcnt,"
                          "+popcnt,+prfchw,+fast-gather",
   };

   /* Arithmetic that sinks past the branches of later accesses keeps all their results live. A
    * kernel's conditions follow its data, so more branches only mispredict. The search for scalar
    * code to move to mask registers is quadratic.
    */
   static const char *const options[] = {
      "trefoil",
      "-instcombine-code-sinking=false",
      "-disable-machine-sink",
      "-jump-is-expensive",
#if DETECT_ARCH_X86_64
      "-disable-x86-domain-reassignment",
#endif
   };
   static bool has_options;
   if (!has_options)
      LLVMParseCommandLineOptions(ARRAY_SIZE(options), options, NULL);
   has_options = true;

   LLVMInitializeNativeTarget();
   LLVMInitializeNativeAsmPrinter();

   char *triple = LLVMGetDefaultTargetTriple(), *message = NULL;
   LLVMTargetMachineRef machine = NULL;
   LLVMTargetRef target;

   if (!LLVMGetTargetFromTriple(triple, &target, &message)) {
      machine = LLVMCreateTargetMachine(target, triple, DETECT_ARCH_X86_64 ? "x86-64" : "generic",
                                        DETECT_ARCH_X86_64 ? x86_features[isa] : "-outline-atomics",
                                        LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
   }

   LLVMDisposeMessage(message);
   LLVMDisposeMessage(triple);
   return machine;
}

LLVMTargetMachineRef
machine_get(enum simd_isa isa)
{
   static LLVMTargetMachineRef machines[SIMD_ISA_AVX512 + 1];

   if (!machines[isa])
      machines[isa] = create_machine(isa);
   return machines[isa];
}

LLVMModuleRef
machine_create_module(LLVMTargetMachineRef machine, LLVMContextRef context)
{
   LLVMModuleRef module = LLVMModuleCreateWithNameInContext("kernel", context);
   LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
   char *triple = LLVMGetTargetMachineTriple(machine);

   LLVMSetModuleDataLayout(module, layout);
   LLVMSetTarget(module, triple);

   LLVMDisposeMessage(triple);
   LLVMDisposeTargetData(layout);
   return module;
}

static void
set_attribute(LLVMValueRef function, const char *name, const char *value)
{
   LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
   LLVMAddAttributeAtIndex(
      function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context, name, strlen(name), value, strlen(value)));
}

static void
run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *pipeline)
{
   LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();

   ASSERTED LLVMErrorRef error = LLVMRunPasses(module, pipeline, machine, options);
   assert(!error);
   LLVMDisposePassBuilderOptions(options);
}

/* Where it can, the pass gathers components that a shuffle would pick far sooner. */
static void
vectorize_straight_code(enum simd_isa isa, LLVMModuleRef module)
{
   static const char features[] = "target-features";
   LLVMValueRef kernel = LLVMGetFirstFunction(module);

   if (isa >= SIMD_ISA_AVX2)
      set_attribute(kernel, features, "+avx2,+fma,-fast-gather");
   run_passes(machine_get(isa), module, "function(slp-vectorizer," COMPAT_INSTCOMBINE ")");
   LLVMRemoveStringAttributeAtIndex(kernel, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                                    features, strlen(features));
}

void
machine_optimize(enum simd_isa isa, LLVMModuleRef module, enum scalar_code scalars)
{
   LLVMTargetMachineRef machine = machine_get(isa);
   LLVMValueRef kernel = LLVMGetFirstFunction(module);
   if (DETECT_ARCH_X86_64) {
      set_attribute(kernel, "tune-cpu", "icelake-server");
      set_attribute(kernel, "prefer-vector-width", "512");
      set_attribute(kernel, "min-legal-vector-width", "512");
   }

   machine_promote_variables(kernel);
   assert(!LLVMVerifyFunction(kernel, LLVMPrintMessageAction));
   run_passes(machine, module, passes);
   if (scalars == SCALARS_IN_LOOPS)
      run_passes(machine, module, loop_passes);
   if (scalars != SCALARS_STAY)
      vectorize_straight_code(isa, module);

   if (isa == SIMD_ISA_AVX512) {
      fence_bit_selects(kernel);
   } else {
      widen_masks(kernel);
      run_passes(machine, module, "adce");
   }
}

LLVMMemoryBufferRef
machine_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, LLVMCodeGenFileType type)
{
   LLVMMemoryBufferRef output = NULL;
   char *message = NULL;

   if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, type, &message, &output))
      output = NULL;
   LLVMDisposeMessage(message);
   return output;
}
