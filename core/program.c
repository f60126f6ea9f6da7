/* SPDX-License-Identifier: MIT */

#include "core/program.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/spirv/spirv.h"
#include "util/u_math.h"

#include "core/build_log.h"
#include "core/spirv_support.h"

static void
build_finish(struct build *build)
{
   if (build->executable)
      object_unref(&build->executable->base);
   module_unref(build->module);
   free(build->options);
   free(build->log);
}

static void
program_destroy(struct object *object)
{
   struct program *program = (struct program *)object;

   for (unsigned i = 0; i < program->num_builds; i++)
      build_finish(&program->builds[i]);

   module_unref(program->il);
   free(program->il_storage);
   free(program->specialised);
   free(program->source);
   simple_mtx_destroy(&program->lock);
   free(program);
}

struct program *
program_create(struct context *context, enum program_origin origin, struct device *const *devices,
               unsigned num_devices)
{
   struct program *program = calloc(1, sizeof(*program) + num_devices * sizeof(struct build));
   if (!program)
      return NULL;

   object_init(&program->base, OBJECT_PROGRAM, context, program_destroy);
   simple_mtx_init(&program->lock, mtx_plain);
   program->origin = origin;
   program->num_builds = num_devices;
   for (unsigned i = 0; i < num_devices; i++)
      program->builds[i] = (struct build){.device = devices[i], .status = CL_BUILD_NONE};
   return program;
}

struct build *
program_find_build(struct program *program, const struct device *device)
{
   for (; device; device = device->parent) {
      for (unsigned i = 0; i < program->num_builds; i++) {
         if (program->builds[i].device == device)
            return &program->builds[i];
      }
   }
   return NULL;
}

cl_int
program_set_il(struct program *program, struct bytes il, char **log)
{
   if (il.size > MAX_SPIRV_SIZE)
      return log_error(log, CL_INVALID_VALUE, "the IL is longer than %zu MiB",
                       MAX_SPIRV_SIZE >> 20);

   program->il = module_create(il, CL_PROGRAM_BINARY_TYPE_NONE, 0);
   if (!program->il)
      return CL_OUT_OF_HOST_MEMORY;

   const cl_int error =
      module_inspect(program->il, INSPECT_VALIDATE, &program->il_info, &program->il_storage, log);
   return error == CL_BUILD_PROGRAM_FAILURE ? CL_INVALID_VALUE : error;
}

static cl_int
set_constant(struct program *program, const struct spec_constant *constant, struct bytes value)
{
   const size_t words = constant->size ? 3 + DIV_ROUND_UP(constant->size, sizeof(uint32_t)) : 1;
   if (value.size != MAX2(constant->size, 1) ||
       constant->word + words > program->il->size / sizeof(uint32_t))
      return CL_INVALID_VALUE;

   if (!program->specialised) {
      program->specialised = malloc(program->il->size);
      if (!program->specialised)
         return CL_OUT_OF_HOST_MEMORY;
      memcpy(program->specialised, program->il->words, program->il->size);
   }

   uint32_t *w = &program->specialised[constant->word];
   if (constant->size) {
      w[3] = 0;
      memcpy(&w[3], value.data, value.size);
   } else {
      const SpvOp op =
         *(const uint8_t *)value.data ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
      w[0] = (w[0] & ~SpvOpCodeMask) | op;
   }
   return CL_SUCCESS;
}

cl_int
program_specialise(struct program *program, uint32_t id, struct bytes value)
{
   const struct module_info *info = &program->il_info;
   cl_int error = CL_INVALID_SPEC_ID;

   simple_mtx_lock(&program->lock);
   for (uint32_t i = 0; i < info->num_spec_constants; i++) {
      if (info->spec_constants[i].id == id)
         error = set_constant(program, &info->spec_constants[i], value);
   }
   simple_mtx_unlock(&program->lock);
   return error;
}

static cl_int
make_il_module(struct program *program, const struct build_options *options,
               cl_program_binary_type type, struct build *build)
{
   const cl_int error = spirv_support_check(build->device, program->il, &build->log);
   if (error)
      return error;

   const uint32_t flags =
      options->module_flags | (options->uniform_groups ? 0 : MODULE_NON_UNIFORM_GROUPS);

   simple_mtx_lock(&program->lock);
   const uint32_t *words = program->specialised ? program->specialised : program->il->words;
   build->module = module_create((struct bytes){words, program->il->size}, type, flags);
   simple_mtx_unlock(&program->lock);
   return build->module ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static cl_int
make_module(struct program *program, const struct build_request *request, unsigned index,
            const struct build_options *options, struct build *build)
{
   const struct compile_input input = {
      .source = program->source,
      .headers = request->headers,
      .num_headers = request->num_headers,
      .type = request->steps & STEP_LINK ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE
                                         : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
   };

   if (request->steps == STEP_LINK) {
      return module_link(&request->inputs[(size_t)index * request->num_inputs], request->num_inputs,
                         options, &build->module, &build->log);
   }

   switch (program->origin) {
   case PROGRAM_FROM_SOURCE:
      return module_compile(&input, options, build->device, &build->module, &build->log);
   case PROGRAM_FROM_IL:
      return make_il_module(program, options, input.type, build);
   default:
      break;
   }

   /* A binary keeps the options that it was compiled with. */
   const struct module *saved = program->builds[index].module;
   if (!saved)
      return log_error(&build->log, CL_INVALID_BINARY, "the program has no binary for the device");

   build->module = module_create(module_spirv(saved), input.type, saved->flags);
   return build->module ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static cl_int
run_build(struct program *program, const struct build_request *request, unsigned index,
          struct build *build)
{
   if (request->options && !(build->options = strdup(request->options)))
      return CL_OUT_OF_HOST_MEMORY;

   struct build_options options;
   cl_int error = build_options_parse(&options, request->options, request->steps, &build->log);
   if (!error)
      error = make_module(program, request, index, &options, build);
   build_options_finish(&options);

   if (!error && build->module->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
      error = executable_create(program->base.context, build->device, build->module,
                                &build->executable, &build->log);
   }
   return error;
}

static cl_int
replace_build(struct program *program, const struct build_request *request, unsigned index)
{
   struct build *current = &program->builds[index];
   struct build build = {.device = current->device};
   const cl_int error = run_build(program, request, index, &build);

   build.status = error ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
   if (error) {
      const bool is_only_copy = !program->source && !program->il && current->module;
      module_unref(build.module);
      build.module = is_only_copy ? module_ref(current->module) : NULL;
   }

   simple_mtx_lock(&program->lock);
   struct build old = *current;
   current->status = build.status;
   current->options = build.options;
   current->log = build.log;
   current->module = build.module;
   current->executable = build.executable;
   simple_mtx_unlock(&program->lock);

   build_finish(&old);
   return error;
}

static bool
claim_builds(struct program *program, const bool *selected)
{
   simple_mtx_lock(&program->lock);
   bool available = !program->num_kernels;
   for (unsigned i = 0; i < program->num_builds; i++)
      available &= !selected[i] || program->builds[i].status != CL_BUILD_IN_PROGRESS;

   for (unsigned i = 0; available && i < program->num_builds; i++) {
      if (selected[i])
         program->builds[i].status = CL_BUILD_IN_PROGRESS;
   }
   simple_mtx_unlock(&program->lock);
   return available;
}

cl_int
program_build(struct program *program, const struct build_request *request)
{
   if (!claim_builds(program, request->selected))
      return CL_INVALID_OPERATION;

   cl_int first_error = CL_SUCCESS;
   for (unsigned i = 0; i < program->num_builds; i++) {
      const cl_int error = request->selected[i] ? replace_build(program, request, i) : CL_SUCCESS;
      if (!first_error)
         first_error = error;
   }
   return first_error;
}
