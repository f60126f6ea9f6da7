/* SPDX-License-Identifier: MIT */

#include <stdlib.h>

#include "api/program.h"

static cl_int
report_creation(const struct program *program, cl_int error, const char *name)
{
   switch (error) {
   case CL_SUCCESS:
      return error;
   case CL_INVALID_PROGRAM_EXECUTABLE:
      return api_error(program, error, "the program has no executable");
   case CL_INVALID_KERNEL_NAME:
      return api_error(program, error, "the program has no kernel '%s'", name);
   case CL_INVALID_KERNEL_DEFINITION:
      return api_error(program, error, "kernel '%s' differs between devices", name);
   default:
      return api_out_of_memory(program);
   }
}

CL_API_ENTRY cl_kernel CL_API_CALL
clCreateKernel(cl_program handle, const char *kernel_name, cl_int *errcode_ret)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   struct kernel *kernel = NULL;
   cl_int error;

   if (!program)
      error = api_invalid(CL_INVALID_PROGRAM, "program");
   else if (!kernel_name)
      error = api_error(program, CL_INVALID_VALUE, "kernel_name is NULL");
   else
      error = report_creation(program, kernel_create(program, kernel_name, &kernel), kernel_name);
   return api_result(kernel, error, errcode_ret);
}

/* Kernels that differ between devices are left out. */
static cl_int
create_all(struct program *program, const struct executable *executable, struct kernel **kernels,
           cl_uint *count)
{
   for (unsigned i = 0; i < executable->info.num_named_kernels; i++) {
      const char *name = executable->kernels[i].name;
      const cl_int error = kernel_create(program, name, &kernels[*count]);
      if (error && error != CL_INVALID_KERNEL_DEFINITION)
         return report_creation(program, error, name);
      *count += !error;
   }
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clCreateKernelsInProgram(cl_program handle, cl_uint num_kernels, cl_kernel *kernels,
                         cl_uint *num_kernels_ret)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");

   simple_mtx_lock(&program->lock);
   struct executable *executable = api_any_executable(program);
   if (executable)
      object_ref(&executable->base);
   simple_mtx_unlock(&program->lock);
   if (!executable)
      return report_creation(program, CL_INVALID_PROGRAM_EXECUTABLE, NULL);

   struct kernel **made = calloc(executable->info.num_named_kernels + 1, sizeof(struct kernel *));
   cl_uint count = 0;
   cl_int error = made ? create_all(program, executable, made, &count) : api_out_of_memory(program);
   if (!error && kernels && num_kernels < count)
      error = api_error(program, CL_INVALID_VALUE, "the program has %u kernels", count);

   for (cl_uint i = 0; i < count; i++) {
      if (!error && kernels)
         kernels[i] = kernel_to_handle(made[i]);
      else
         object_unref(&made[i]->base);
   }
   if (!error && num_kernels_ret)
      *num_kernels_ret = count;

   free(made);
   object_unref(&executable->base);
   return error;
}

CL_API_ENTRY cl_kernel CL_API_CALL
clCloneKernel(cl_kernel handle, cl_int *errcode_ret)
{
   API_ENTER();
   const struct kernel *source = kernel_from_handle(handle);
   if (!source)
      return api_result(NULL, api_invalid(CL_INVALID_KERNEL, "source_kernel"), errcode_ret);

   struct kernel *kernel = kernel_clone(source);
   return api_result(kernel, kernel ? CL_SUCCESS : api_out_of_memory(source), errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainKernel(cl_kernel kernel)
{
   API_ENTER();
   return api_retain(kernel, OBJECT_KERNEL);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseKernel(cl_kernel kernel)
{
   API_ENTER();
   return api_release(kernel, OBJECT_KERNEL);
}
