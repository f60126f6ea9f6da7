/* SPDX-License-Identifier: MIT */

#include "simd.h"

#include <llvm-c/Analysis.h>

#include "compiler/nir/nir_serialize.h"
#include "cost.h"
#include "emit.h"
#include "flatten.h"
#include "lower.h"
#include "machine.h"

struct job {
   void *memory;
   struct simd_request request;
   struct gang gang;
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

static struct cost
plan(struct gang *gang, nir_shader *nir, const struct simd_request *request)
{
   gang_init(gang, nir, request);
   simd_prepare(nir, gang);
   gang_choose_width(gang, nir);
   return gang_estimate(gang, nir);
}

/* Many kernels have x count the rows of their matrices, so that neighbours in y are close. */
static void
try_lanes_along_y(struct job *job, nir_shader *nir, struct cost *cost)
{
   struct simd_request request = job->request;
   const struct simd_key *key = &job->request.key;
   struct gang gang;

   for (unsigned i = 0; i < 2; i++) {
      request.key.block[i] = key->block[!i];
      request.key.extents[i] = key->extents[!i];
   }
   NIR_PASS(_, nir, simd_transpose_ids);
   struct cost transposed = plan(&gang, nir, &request);

   if (gang_cycles_per_item(&gang, transposed) < 0.85f * gang_cycles_per_item(&job->gang, *cost)) {
      job->code.transposed = true;
      job->gang = gang;
      job->nir = nir;
      *cost = transposed;
   }
}

static void
choose_layout(struct job *job)
{
   const struct simd_key *key = &job->request.key;
   struct simd_traits traits = simd_traits_of(job->nir);
   bool may_transpose = traits.reads_y && !traits.has_subgroups &&
                        key->extents[1] == SIMD_EXTENT_LONG &&
                        !simd_uses_intrinsic(job->nir, nir_intrinsic_load_local_invocation_index);
   nir_shader *copy = may_transpose ? nir_shader_clone(job->memory, job->nir) : NULL;

   struct cost cost = plan(&job->gang, job->nir, &job->request);
   if (copy && (cost.has_gathers || job->gang.lanes == 1 || key->extents[0] >= SIMD_EXTENT_SHORT))
      try_lanes_along_y(job, copy, &cost);

   job->code.width = gang_width(&job->gang);
   job->code.cost = cost.size;
   job->code.has_loops = cost.has_loops;
   job->code.merges_groups = job->gang.merges_groups;

   /* Gathers find their lines again in the next row, if that comes soon. */
   job->code.longest_run = cost.has_gathers && traits.reads_y ? SIMD_MAX_GANG : INT32_MAX / 2;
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
   assert(!LLVMVerifyModule(job->module, LLVMPrintMessageAction, NULL));

   machine_optimize(job->machine, job->module, gang_is_solo(&job->gang) && job->code.has_loops);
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
   job->nir = nir_deserialize(job->memory, &simd_nir_options, &reader);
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
