/* SPDX-License-Identifier: MIT */

#include "api/memory.h"
#include "util/pipe_layout.h"

static cl_int
create_pipe(struct context *context, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
            const cl_pipe_properties *properties, struct memory **pipe)
{
   const cl_mem_flags only_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
   const uint64_t size = sizeof(struct pipe_header) + (uint64_t)packet_size * max_packets;

   if (!context)
      return api_invalid(CL_INVALID_CONTEXT, "context");
   if (!context_has_feature(context, pipes))
      return context_error(context, CL_INVALID_OPERATION, "no device of the context has pipes");
   if (flags & ~only_flags)
      return context_error(context, CL_INVALID_VALUE, "flags has bits that a pipe cannot have");
   if (properties)
      return context_error(context, CL_INVALID_VALUE, "properties is not NULL");
   if (!packet_size || packet_size > PIPE_MAX_PACKET_SIZE || !max_packets) {
      return context_error(context, CL_INVALID_PIPE_SIZE,
                           "a pipe cannot have %u packets of %u bytes", max_packets, packet_size);
   }
   if (size > api_max_alloc_size(context)) {
      return context_error(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                           "the pipe is larger than CL_DEVICE_MAX_MEM_ALLOC_SIZE");
   }

   *pipe = memory_create(context, CL_MEM_OBJECT_PIPE, only_flags, size);
   return *pipe ? memory_init_pipe(*pipe, packet_size, max_packets) : api_out_of_memory(context);
}

CL_API_ENTRY cl_mem CL_API_CALL
clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size,
             cl_uint pipe_max_packets, const cl_pipe_properties *properties, cl_int *errcode_ret)
{
   API_ENTER();
   struct memory *pipe = NULL;
   const cl_int error = create_pipe(context_from_handle(context), flags, pipe_packet_size,
                                    pipe_max_packets, properties, &pipe);
   return api_memory_result(pipe, error, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetPipeInfo(cl_mem handle, cl_pipe_info param_name, size_t param_value_size, void *param_value,
              size_t *param_value_size_ret)
{
   API_ENTER();
   const struct memory *pipe = memory_from_handle(handle);
   if (!pipe)
      return api_invalid(CL_INVALID_MEM_OBJECT, "pipe");
   if (pipe->type != CL_MEM_OBJECT_PIPE)
      return api_error(pipe, CL_INVALID_MEM_OBJECT, "pipe is not a pipe");

   const struct info info = {pipe->base.context, param_value_size, param_value,
                             param_value_size_ret};

   switch (param_name) {
   case CL_PIPE_PACKET_SIZE:
      return info_value(&info, cl_uint, pipe->pipe.packet_size);
   case CL_PIPE_MAX_PACKETS:
      return info_value(&info, cl_uint, pipe->pipe.max_packets);
   case CL_PIPE_PROPERTIES:
      return info_reserve(&info, 0);
   default:
      return info_unknown(&info, param_name);
   }
}
