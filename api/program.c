/* SPDX-License-Identifier: MIT */

#include "api/program.h"

#include <stdlib.h>

cl_int
api_check_devices(struct context *context, cl_uint num_devices, const cl_device_id *devices)
{
   if (!num_devices != !devices)
      return context_error(context, CL_INVALID_VALUE, "num_devices and device_list disagree");

   for (cl_uint i = 0; i < num_devices; i++) {
      if (!context_has_device(context, device_from_handle(devices[i])))
         return context_error(context, CL_INVALID_DEVICE, "device_list[%u] is not the context's",
                              i);
   }
   return CL_SUCCESS;
}

static cl_program
publish(struct program *program, cl_int error, cl_int *errcode_ret)
{
   if (error && program)
      object_unref(&program->base);
   return api_result(program, error, errcode_ret);
}

/* Lengths often count the final NUL, and each string may be a file with a byte-order mark. */
static struct bytes
source_piece(const char **strings, const size_t *lengths, cl_uint index)
{
   const char *text = strings[index];
   const size_t size = lengths && lengths[index] ? strnlen(text, lengths[index]) : strlen(text);
   const size_t mark = strlen(BYTE_ORDER_MARK);

   if (index > 0 && size >= mark && memcmp(text, BYTE_ORDER_MARK, mark) == 0)
      return (struct bytes){text + mark, size - mark};
   return (struct bytes){text, size};
}

static cl_int
create_with_source(struct context *context, cl_uint count, const char **strings,
                   const size_t *lengths, struct program **result)
{
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!count || !strings)
      return api_error(context, CL_INVALID_VALUE, "there are no strings");

   size_t size = 1;
   for (cl_uint i = 0; i < count; i++) {
      if (!strings[i])
         return api_error(context, CL_INVALID_VALUE, "strings[%u] is NULL", i);
      size += source_piece(strings, lengths, i).size;
   }

   struct program *program = *result =
      program_create(context, PROGRAM_FROM_SOURCE, context->devices, context->num_devices);
   if (!program || !(program->source = malloc(size)))
      return api_out_of_memory(context);

   char *end = program->source;
   for (cl_uint i = 0; i < count; i++) {
      const struct bytes piece = source_piece(strings, lengths, i);
      end = mempcpy(end, piece.data, piece.size);
   }
   *end = '\0';
   return CL_SUCCESS;
}

CL_API_ENTRY cl_program CL_API_CALL
clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                          const size_t *lengths, cl_int *errcode_ret)
{
   API_ENTER();
   struct program *program = NULL;
   const cl_int error =
      create_with_source(context_from_handle(context), count, strings, lengths, &program);
   return publish(program, error, errcode_ret);
}

static cl_int
create_with_il(struct context *context, struct bytes il, struct program **result)
{
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!il.data || !il.size)
      return api_error(context, CL_INVALID_VALUE, "il is NULL or empty");

   *result = program_create(context, PROGRAM_FROM_IL, context->devices, context->num_devices);
   if (!*result)
      return api_out_of_memory(context);

   char *log = NULL;
   const cl_int error = program_set_il(*result, il, &log);
   if (error)
      context_report(context, error, "%s", log ? log : "out of host memory");
   free(log);
   return error;
}

CL_API_ENTRY cl_program CL_API_CALL
clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret)
{
   API_ENTER();
   struct program *program = NULL;
   const cl_int error =
      create_with_il(context_from_handle(context), (struct bytes){il, length}, &program);
   return publish(program, error, errcode_ret);
}

static cl_int
load_binary(struct program *program, cl_uint index, struct bytes binary)
{
   if (!binary.data || !binary.size)
      return api_error(program, CL_INVALID_VALUE, "binaries[%u] is NULL or empty", index);

   char *log = NULL;
   const cl_int error = module_load(binary, &program->builds[index].module, &log);
   if (error) {
      context_report(program->base.context, error, "binaries[%u]: %s", index,
                     log ? log : "out of host memory");
   }
   free(log);
   return error;
}

static cl_int
check_explicit_devices(struct context *context, cl_uint num_devices, const cl_device_id *devices)
{
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!num_devices)
      return api_error(context, CL_INVALID_VALUE, "num_devices is 0");
   return api_check_devices(context, num_devices, devices);
}

CL_API_ENTRY cl_program CL_API_CALL
clCreateProgramWithBinary(cl_context handle, cl_uint num_devices, const cl_device_id *device_list,
                          const size_t *lengths, const unsigned char **binaries,
                          cl_int *binary_status, cl_int *errcode_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   cl_int error = check_explicit_devices(context, num_devices, device_list);
   if (error)
      return publish(NULL, error, errcode_ret);
   if (!lengths || !binaries) {
      return publish(NULL, api_error(context, CL_INVALID_VALUE, "lengths or binaries is NULL"),
                     errcode_ret);
   }

   struct program *program = program_create(context, PROGRAM_FROM_BINARY,
                                            (struct device *const *)device_list, num_devices);
   if (!program)
      return publish(NULL, api_out_of_memory(context), errcode_ret);

   for (cl_uint i = 0; i < num_devices; i++) {
      const cl_int status = load_binary(program, i, (struct bytes){binaries[i], lengths[i]});
      if (binary_status)
         binary_status[i] = status;
      if (!error || status == CL_INVALID_VALUE)
         error = status;
   }
   return publish(program, error, errcode_ret);
}

CL_API_ENTRY cl_program CL_API_CALL
clCreateProgramWithBuiltInKernels(cl_context handle, cl_uint num_devices,
                                  const cl_device_id *device_list, const char *kernel_names,
                                  cl_int *errcode_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   cl_int error = check_explicit_devices(context, num_devices, device_list);
   if (!error)
      error = api_error(context, CL_INVALID_VALUE, "the devices have no built-in kernels");
   return publish(NULL, error, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainProgram(cl_program program)
{
   API_ENTER();
   return api_retain(program, OBJECT_PROGRAM);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseProgram(cl_program program)
{
   API_ENTER();
   return api_release(program, OBJECT_PROGRAM);
}

CL_API_ENTRY cl_int CL_API_CALL
clSetProgramReleaseCallback(cl_program handle, void(CL_CALLBACK *pfn_notify)(cl_program, void *),
                            void *user_data)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");
   return api_error(program, CL_INVALID_OPERATION, "no device has program-scope destructors");
}

CL_API_ENTRY cl_int CL_API_CALL
clSetProgramSpecializationConstant(cl_program handle, cl_uint spec_id, size_t spec_size,
                                   const void *spec_value)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");
   if (!program->il)
      return api_error(program, CL_INVALID_PROGRAM, "the program was not made from IL");

   const struct bytes value = {spec_value, spec_value ? spec_size : 0};
   const cl_int error = program_specialise(program, spec_id, value);
   if (error == CL_INVALID_SPEC_ID)
      return api_error(program, error, "there is no specialisation constant %u", spec_id);
   if (error == CL_INVALID_VALUE)
      return api_error(program, error, "spec_value is NULL, or spec_size is not the constant's");
   return error ? api_out_of_memory(program) : CL_SUCCESS;
}
