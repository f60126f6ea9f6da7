/* SPDX-License-Identifier: MIT */

#include "api/program.h"

/* Queries run with the program's lock held, so their errors reach the context afterwards. */
static cl_int
report_query(const struct program *program, cl_int error, cl_uint name)
{
   if (error == CL_INVALID_PROGRAM_EXECUTABLE)
      return api_error(program, error, "the program has no executable");
   if (error)
      return api_error(program, error, "query 0x%x is unknown, or its value does not fit", name);
   return CL_SUCCESS;
}

struct executable *
api_any_executable(const struct program *program)
{
   for (unsigned i = 0; i < program->num_builds; i++) {
      if (program->builds[i].status == CL_BUILD_SUCCESS && program->builds[i].executable)
         return program->builds[i].executable;
   }
   return NULL;
}

static cl_int
info_kernel_names(const struct info *info, const struct executable *executable)
{
   size_t size = !executable->info.num_named_kernels;
   for (unsigned i = 0; i < executable->info.num_named_kernels; i++)
      size += strlen(executable->kernels[i].name) + 1;

   const cl_int error = info_reserve(info, size);
   if (error || !info->value)
      return error;

   char *end = info->value;
   for (unsigned i = 0; i < executable->info.num_named_kernels; i++) {
      end = stpcpy(end, executable->kernels[i].name);
      *end++ = ';';
   }
   ((char *)info->value)[size - 1] = '\0';
   return CL_SUCCESS;
}

/* The three arrays have elements of one size. */
static cl_int
info_per_device(const struct info *info, const struct program *program, cl_program_info name)
{
   const cl_int error = info_reserve(info, program->num_builds * sizeof(size_t));

   for (unsigned i = 0; !error && info->value && i < program->num_builds; i++) {
      const struct build *build = &program->builds[i];

      if (name == CL_PROGRAM_DEVICES)
         ((cl_device_id *)info->value)[i] = device_to_handle(build->device);
      else if (name == CL_PROGRAM_BINARY_SIZES)
         ((size_t *)info->value)[i] = build->module ? module_binary_size(build->module) : 0;
      else if (build->module && ((unsigned char **)info->value)[i])
         module_save(build->module, ((unsigned char **)info->value)[i]);
   }
   return error;
}

static cl_int
query_program(const struct info *info, const struct program *program, cl_program_info name)
{
   const struct executable *executable = api_any_executable(program);

   switch (name) {
   case CL_PROGRAM_REFERENCE_COUNT:
      return info_ref_count(info, &program->base);
   case CL_PROGRAM_CONTEXT:
      return info_value(info, cl_context, context_to_handle(program->base.context));
   case CL_PROGRAM_NUM_DEVICES:
      return info_value(info, cl_uint, program->num_builds);
   case CL_PROGRAM_DEVICES:
   case CL_PROGRAM_BINARY_SIZES:
   case CL_PROGRAM_BINARIES:
      return info_per_device(info, program, name);
   case CL_PROGRAM_SOURCE:
      return info_string(info, program->source ? program->source : "");
   case CL_PROGRAM_IL:
      return program->il ? info_bytes(info, program->il->words, program->il->size)
                         : info_reserve(info, 0);
   case CL_PROGRAM_NUM_KERNELS:
      return executable ? info_value(info, size_t, executable->info.num_named_kernels)
                        : CL_INVALID_PROGRAM_EXECUTABLE;
   case CL_PROGRAM_KERNEL_NAMES:
      return executable ? info_kernel_names(info, executable) : CL_INVALID_PROGRAM_EXECUTABLE;
   case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
   case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      return info_value(info, cl_bool, CL_FALSE);
   default:
      return CL_INVALID_VALUE;
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clGetProgramInfo(cl_program handle, cl_program_info name, size_t size, void *value,
                 size_t *size_ret)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");

   simple_mtx_lock(&program->lock);
   const cl_int error = query_program(&(struct info){NULL, size, value, size_ret}, program, name);
   simple_mtx_unlock(&program->lock);
   return report_query(program, error, name);
}

static cl_int
query_build(const struct info *info, const struct build *build, cl_program_build_info name)
{
   switch (name) {
   case CL_PROGRAM_BUILD_STATUS:
      return info_value(info, cl_build_status, build->status);
   case CL_PROGRAM_BUILD_OPTIONS:
      return info_string(info, build->options ? build->options : "");
   case CL_PROGRAM_BUILD_LOG:
      return info_string(info, build->log ? build->log : "");
   case CL_PROGRAM_BINARY_TYPE:
      return info_value(info, cl_program_binary_type,
                        build->module ? build->module->type : CL_PROGRAM_BINARY_TYPE_NONE);
   case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE: {
      const bool counts = build->executable && build->device->features.program_scope_variables;
      return info_value(info, size_t, counts ? build->executable->info.data_size : 0);
   }
   default:
      return CL_INVALID_VALUE;
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clGetProgramBuildInfo(cl_program handle, cl_device_id device, cl_program_build_info name,
                      size_t size, void *value, size_t *size_ret)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");

   const struct build *build = program_find_build(program, device_from_handle(device));
   if (!build)
      return api_error(program, CL_INVALID_DEVICE, "device is not one of the program's");

   simple_mtx_lock(&program->lock);
   const cl_int error = query_build(&(struct info){NULL, size, value, size_ret}, build, name);
   simple_mtx_unlock(&program->lock);
   return report_query(program, error, name);
}
