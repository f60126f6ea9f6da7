/* SPDX-License-Identifier: MIT */

/* Builds run on the calling thread, and call back before they return. */

#include <stdlib.h>

#include "api/program.h"

#define REPORTED_LOG_SIZE 800

typedef void(CL_CALLBACK *build_notify_func)(cl_program program, void *user_data);

struct build_call {
   cl_uint num_devices;
   const cl_device_id *devices;
   build_notify_func notify;
   void *user_data;
};

static cl_int
check_call(struct context *context, const struct build_call *call)
{
   if (!call->notify && call->user_data)
      return context_error(context, CL_INVALID_VALUE, "there is user_data but no pfn_notify");
   return api_check_devices(context, call->num_devices, call->devices);
}

static cl_int
error_for_steps(cl_int error, enum build_step steps)
{
   if (steps == (STEP_COMPILE | STEP_LINK))
      return error;
   if (error == CL_BUILD_PROGRAM_FAILURE)
      return steps == STEP_COMPILE ? CL_COMPILE_PROGRAM_FAILURE : CL_LINK_PROGRAM_FAILURE;
   if (error == CL_INVALID_BUILD_OPTIONS)
      return steps == STEP_COMPILE ? CL_INVALID_COMPILER_OPTIONS : CL_INVALID_LINKER_OPTIONS;
   return error;
}

static void
report_failure(struct program *program, const bool *selected, cl_int error)
{
   char reason[REPORTED_LOG_SIZE] = "out of memory";

   simple_mtx_lock(&program->lock);
   for (unsigned i = program->num_builds; i-- > 0;) {
      const struct build *build = &program->builds[i];
      if (selected[i] && build->status == CL_BUILD_ERROR && build->log) {
         const char *line = strstr(build->log, "error: ");
         while (line && line > build->log && line[-1] != '\n')
            line--;
         line = line ? line : build->log;
         snprintf(reason, sizeof(reason), "%.*s", (int)strcspn(line, "\n"), line);
      }
   }
   simple_mtx_unlock(&program->lock);
   context_report(program->base.context, error, "%s", reason);
}

static cl_int
run(struct program *program, const struct build_request *request, const struct build_call *call)
{
   const cl_int error = error_for_steps(program_build(program, request), request->steps);
   if (error == CL_INVALID_OPERATION)
      return api_error(program, error, "the program has kernels, or is being built");

   if (error)
      report_failure(program, request->selected, error);
   if (call->notify && error != CL_INVALID_LINKER_OPTIONS && error != CL_OUT_OF_HOST_MEMORY)
      call->notify(program_to_handle(program), call->user_data);
   return error;
}

/* A build for a device serves its sub-devices too. */
static void
select_with_sub_devices(const struct program *program, const struct device *device, bool *selected)
{
   for (unsigned i = 0; i < program->num_builds; i++) {
      for (const struct device *part = program->builds[i].device; part; part = part->parent)
         selected[i] |= part == device;
   }
}

static cl_int
run_on_listed_devices(struct program *program, struct build_request *request,
                      const struct build_call *call)
{
   bool *selected = calloc(program->num_builds, sizeof(bool));
   if (!selected)
      return api_out_of_memory(program);

   cl_int error = CL_SUCCESS;
   memset(selected, !call->num_devices, program->num_builds);
   for (cl_uint i = 0; !error && i < call->num_devices; i++) {
      const struct build *build = program_find_build(program, device_from_handle(call->devices[i]));
      if (build)
         select_with_sub_devices(program, build->device, selected);
      else
         error = api_error(program, CL_INVALID_DEVICE, "device_list[%u] is not the program's", i);
   }

   request->selected = selected;
   if (!error)
      error = run(program, request, call);
   free(selected);
   return error;
}

CL_API_ENTRY cl_int CL_API_CALL
clBuildProgram(cl_program handle, cl_uint num_devices, const cl_device_id *device_list,
               const char *options, build_notify_func pfn_notify, void *user_data)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");

   const struct build_call call = {num_devices, device_list, pfn_notify, user_data};
   const cl_int error = check_call(program->base.context, &call);
   if (error)
      return error;
   if (program->origin == PROGRAM_FROM_LINK)
      return api_error(program, CL_INVALID_OPERATION, "the program was made by clLinkProgram");

   struct build_request request = {.steps = STEP_COMPILE | STEP_LINK, .options = options};
   return run_on_listed_devices(program, &request, &call);
}

static cl_int
read_headers(struct program *program, cl_uint count, const cl_program *programs, const char **names,
             struct source_file *headers)
{
   for (cl_uint i = 0; i < count; i++) {
      const struct program *header = program_from_handle(programs[i]);
      if (!header)
         return api_error(program, CL_INVALID_PROGRAM, "input_headers[%u] is not a program", i);
      if (!header->source)
         return api_error(program, CL_INVALID_OPERATION, "input_headers[%u] has no source", i);
      if (!names[i])
         return api_error(program, CL_INVALID_VALUE, "header_include_names[%u] is NULL", i);
      headers[i] = (struct source_file){names[i], header->source};
   }
   return CL_SUCCESS;
}

CL_API_ENTRY cl_int CL_API_CALL
clCompileProgram(cl_program handle, cl_uint num_devices, const cl_device_id *device_list,
                 const char *options, cl_uint num_input_headers, const cl_program *input_headers,
                 const char **header_include_names, build_notify_func pfn_notify, void *user_data)
{
   API_ENTER();
   struct program *program = program_from_handle(handle);
   if (!program)
      return api_invalid(CL_INVALID_PROGRAM, "program");

   const struct build_call call = {num_devices, device_list, pfn_notify, user_data};
   cl_int error = check_call(program->base.context, &call);
   if (error)
      return error;
   if (!num_input_headers != !input_headers || !num_input_headers != !header_include_names)
      return api_error(program, CL_INVALID_VALUE, "num_input_headers and its lists disagree");
   if (!program->source && !program->il)
      return api_error(program, CL_INVALID_OPERATION, "the program has neither source nor IL");

   struct source_file *headers = calloc(MAX2(num_input_headers, 1), sizeof(*headers));
   if (!headers)
      return api_out_of_memory(program);

   struct build_request request = {
      .steps = STEP_COMPILE,
      .options = options,
      .headers = headers,
      .num_headers = program->source ? num_input_headers : 0,
   };
   error = read_headers(program, request.num_headers, input_headers, header_include_names, headers);
   if (!error)
      error = run_on_listed_devices(program, &request, &call);
   free(headers);
   return error;
}

/* Gives a reference to the program's object or library for the device, or NULL. */
static cl_int
take_link_input(struct program *input, const struct device *device, struct module **module)
{
   const struct build *build = program_find_build(input, device);
   if (!build)
      return CL_SUCCESS;

   simple_mtx_lock(&input->lock);
   const bool busy = build->status == CL_BUILD_IN_PROGRESS;
   if (!busy && build->module && build->module->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
      *module = module_ref(build->module);
   simple_mtx_unlock(&input->lock);

   return busy ? api_error(input, CL_INVALID_OPERATION, "an input program is being built")
               : CL_SUCCESS;
}

/* A device is linked if all inputs are compiled for it, and left out if none is. */
static cl_int
gather_link_inputs(struct program *program, const cl_program *inputs, cl_uint num_inputs,
                   struct module **modules, bool *selected)
{
   bool any = false;

   for (unsigned b = 0; b < program->num_builds; b++) {
      cl_uint found = 0;
      for (cl_uint i = 0; i < num_inputs; i++, modules++) {
         const cl_int error =
            take_link_input(program_from_handle(inputs[i]), program->builds[b].device, modules);
         if (error)
            return error;
         found += *modules != NULL;
      }
      if (found && found != num_inputs) {
         return api_error(program, CL_INVALID_OPERATION,
                          "only some input programs are compiled for a device");
      }
      any |= selected[b] = found;
   }

   return any ? CL_SUCCESS
              : api_error(program, CL_INVALID_OPERATION, "no input is an object or a library");
}

static cl_int
link_inputs(struct program *program, const char *options, const cl_program *inputs,
            cl_uint num_inputs, const struct build_call *call)
{
   const size_t num_modules = (size_t)program->num_builds * num_inputs;
   struct module **modules = calloc(num_modules, sizeof(struct module *));
   bool *selected = calloc(program->num_builds, sizeof(bool));
   cl_int error = modules && selected
                     ? gather_link_inputs(program, inputs, num_inputs, modules, selected)
                     : api_out_of_memory(program);

   const struct build_request request = {
      .steps = STEP_LINK,
      .options = options,
      .selected = selected,
      .inputs = modules,
      .num_inputs = num_inputs,
   };
   if (!error)
      error = run(program, &request, call);

   for (size_t i = 0; modules && i < num_modules; i++)
      module_unref(modules[i]);
   free(modules);
   free(selected);
   return error;
}

static cl_int
check_link(struct context *context, const struct build_call *call, cl_uint num_inputs,
           const cl_program *inputs)
{
   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!num_inputs || !inputs)
      return api_error(context, CL_INVALID_VALUE, "there are no input programs");

   for (cl_uint i = 0; i < num_inputs; i++) {
      if (!program_from_handle(inputs[i]))
         return api_error(context, CL_INVALID_PROGRAM, "input_programs[%u] is not a program", i);
   }
   return check_call(context, call);
}

CL_API_ENTRY cl_program CL_API_CALL
clLinkProgram(cl_context handle, cl_uint num_devices, const cl_device_id *device_list,
              const char *options, cl_uint num_input_programs, const cl_program *input_programs,
              build_notify_func pfn_notify, void *user_data, cl_int *errcode_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(handle);
   const struct build_call call = {num_devices, device_list, pfn_notify, user_data};
   cl_int error = check_link(context, &call, num_input_programs, input_programs);
   if (error)
      return api_result(NULL, error, errcode_ret);

   struct program *program =
      program_create(context, PROGRAM_FROM_LINK,
                     num_devices ? (struct device *const *)device_list : context->devices,
                     num_devices ? num_devices : context->num_devices);
   if (!program)
      return api_result(NULL, api_out_of_memory(context), errcode_ret);

   error = link_inputs(program, options, input_programs, num_input_programs, &call);
   if (errcode_ret)
      *errcode_ret = error;

   /* A link that ran and failed has a log to read. */
   if (!error || error == CL_LINK_PROGRAM_FAILURE)
      return program_to_handle(program);
   object_unref(&program->base);
   return NULL;
}
