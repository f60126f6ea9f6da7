/* SPDX-License-Identifier: MIT */

#include "simd.h"

#include <llvm-c/Analysis.h>

#include "compiler/nir/nir_serialize.h"
#include "emit.h"
#include "flatten.h"
#include "machine.h"
#include "plan.h"

struct job {
   void *memory;
   struct simd_request request;
   struct gang gang;
   enum scalar_code scalars;
   nir_shader_compiler_options options;
   nir_shader *nir;
   LLVMTargetMachineRef machine;
   LLVMModuleRef module;

   struct simd_code code;
   struct util_dynarray image;
   char *listing;
   char *error;
};

static bool
fail(struct job *job, const char *what, const char *detail)
{
   if (asprintf(&job->error, "the CPU code generator %s %s", what, detail) < 0)
      job->error = NULL;
   return false;
}

static void
choose_layout(struct job *job)
{
   struct plan plan = plan_choose(job->memory, job->nir, &job->request);

   job->nir = plan.nir;
   job->gang = plan.gang;
   job->scalars = plan.cost.has_scalar_loop                         ? SCALARS_IN_LOOPS
                  : gang_is_solo(&plan.gang) && plan.gang.has_rival ? SCALARS_IN_A_ROW
                                                                    : SCALARS_STAY;
   job->code = (struct simd_code){
      .width = gang_width(&plan.gang),
      .cost = plan.cost.size,
      .has_loops = plan.cost.has_loops,
      .merges_groups = plan.gang.merges_groups,
      .transposed = plan.transposed,
      .has_rival = plan.gang.has_rival && !plan.transposed,
      .longest_run = plan_longest_run(&plan),
   };
}

static bool
translate(struct job *job)
{
   if (job->request.debug & SIMD_DEBUG_NIR)
      ralloc_strcat(&job->listing, nir_shader_as_str(job->nir, job->nir));

   struct emitted emitted = emit_kernel(job->module, job->nir, &job->gang);
   if (emitted.unsupported)
      return fail(job, "cannot translate", emitted.unsupported);

   job->code.workspace_size = emitted.workspace_size;
   job->code.num_gathers = emitted.num_gathers;
   job->code.has_tally = emitted.has_tally;
   assert(!LLVMVerifyModule(job->module, LLVMPrintMessageAction, NULL));

   machine_optimize(job->gang.isa, job->module, job->scalars);
   return true;
}

static void
list_code(struct job *job)
{
   if (job->request.debug & SIMD_DEBUG_IR) {
      char *text = LLVMPrintModuleToString(job->module);
      ralloc_strcat(&job->listing, text);
      LLVMDisposeMessage(text);
   }

   if (job->request.debug & SIMD_DEBUG_ASM) {
      LLVMModuleRef copy = LLVMCloneModule(job->module);
      LLVMMemoryBufferRef text = machine_emit(job->machine, copy, LLVMAssemblyFile);

      ralloc_asprintf_append(&job->listing, "# %u lanes, %u slices, along %c\n", job->gang.lanes,
                             job->gang.slices, job->code.transposed ? 'y' : 'x');
      if (text)
         ralloc_strncat(&job->listing, LLVMGetBufferStart(text), LLVMGetBufferSize(text));
      LLVMDisposeMemoryBuffer(text);
      LLVMDisposeModule(copy);
   }
}

static bool
assemble(struct job *job)
{
   list_code(job);

   LLVMMemoryBufferRef object = machine_emit(job->machine, job->module, LLVMObjectFile);
   if (!object)
      return fail(job, "cannot write", "an object file");

   const char *missing =
      flatten_object(LLVMGetBufferStart(object), ENTRY_POINT, &job->image, &job->code.entry);
   bool ok = !missing || fail(job, "cannot resolve", missing);

   LLVMDisposeMemoryBuffer(object);
   return ok;
}

static bool
compile(struct job *job)
{
   job->machine = machine_get(job->request.isa);
   if (!job->machine)
      return fail(job, "does not know", "this processor");

   choose_layout(job);

   LLVMContextRef context = LLVMContextCreate();
   LLVMContextSetDiscardValueNames(context, true);
   job->module = machine_create_module(job->machine, context);

   bool ok = translate(job) && assemble(job);

   LLVMDisposeModule(job->module);
   LLVMContextDispose(context);
   return ok;
}

static bool
read_request(struct job *job, const void *request, size_t size)
{
   struct blob_reader reader;
   blob_reader_init(&reader, request, size);
   blob_copy_bytes(&reader, &job->request, sizeof(job->request));
   if (reader.overrun || job->request.isa > SIMD_ISA_AVX512)
      return fail(job, "cannot read", "its request");

   blob_reader_init(&reader, reader.current, size - sizeof(job->request));
   job->options = simd_nir_options_for(job->request.isa);
   job->nir = nir_deserialize(job->memory, &job->options, &reader);
   job->listing = ralloc_strdup(job->memory, "");
   util_dynarray_init(&job->image, job->memory);
   return true;
}

bool
simd_compile(const void *request, size_t size, struct blob *reply, char **error)
{
   struct job job = {.memory = ralloc_context(NULL)};

   glsl_type_singleton_init_or_ref();
   bool ok = read_request(&job, request, size) && compile(&job);

   if (ok) {
      job.code.image_size = job.image.size;
      job.code.listing_size = strlen(job.listing);
      blob_write_bytes(reply, &job.code, sizeof(job.code));
      blob_write_bytes(reply, job.image.data, job.image.size);
      blob_write_bytes(reply, job.listing, job.code.listing_size);
   }

   ralloc_free(job.memory);
   glsl_type_singleton_decref();
   *error = job.error;
   return ok;
}
