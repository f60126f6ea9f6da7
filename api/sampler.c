/* SPDX-License-Identifier: MIT */

#include "core/sampler.h"

#include "api/memory.h"

static cl_int
create_sampler(struct context *context, cl_ulong normalized, cl_ulong addressing, cl_ulong filter,
               struct sampler **sampler)
{
   if (!context_has_feature(context, images))
      return context_error(context, CL_INVALID_OPERATION, "no device of the context has images");
   if (normalized > CL_TRUE)
      return context_error(context, CL_INVALID_VALUE, "normalized_coords is not a cl_bool");
   if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT)
      return context_error(context, CL_INVALID_VALUE, "the addressing mode is unknown");
   if (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR)
      return context_error(context, CL_INVALID_VALUE, "the filter mode is unknown");

   *sampler = sampler_create(context, (struct sampler_modes){normalized, addressing, filter});
   return *sampler ? CL_SUCCESS : api_out_of_memory(context);
}

CL_API_ENTRY cl_sampler CL_API_CALL
clCreateSampler(cl_context context_handle, cl_bool normalized_coords,
                cl_addressing_mode addressing_mode, cl_filter_mode filter_mode, cl_int *errcode_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(context_handle);
   struct sampler *sampler = NULL;

   const cl_int error =
      context ? create_sampler(context, normalized_coords, addressing_mode, filter_mode, &sampler)
              : api_invalid(CL_INVALID_CONTEXT, "context");
   return api_result(sampler, error, errcode_ret);
}

static cl_int
create_from_properties(struct context *context, const cl_sampler_properties *properties,
                       struct sampler **sampler)
{
   /* In the order of their names, which are consecutive. */
   cl_sampler_properties values[] = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
   unsigned length = 0, seen = 0;

   for (; properties && properties[length]; length += 2) {
      const cl_sampler_properties i = properties[length] - CL_SAMPLER_NORMALIZED_COORDS;

      if (i >= ARRAY_SIZE(values) || (seen & BITFIELD_BIT(i))) {
         return context_error(context, CL_INVALID_VALUE, "property 0x%llx is unknown or repeated",
                              (unsigned long long)properties[length]);
      }
      seen |= BITFIELD_BIT(i);
      values[i] = properties[length + 1];
   }

   const cl_int error = create_sampler(context, values[0], values[1], values[2], sampler);
   if (!error && properties) {
      (*sampler)->num_properties = length + 1;
      memcpy((*sampler)->properties, properties, length * sizeof(*properties));
   }
   return error;
}

CL_API_ENTRY cl_sampler CL_API_CALL
clCreateSamplerWithProperties(cl_context context_handle,
                              const cl_sampler_properties *sampler_properties, cl_int *errcode_ret)
{
   API_ENTER();
   struct context *context = context_from_handle(context_handle);
   struct sampler *sampler = NULL;

   const cl_int error = context ? create_from_properties(context, sampler_properties, &sampler)
                                : api_invalid(CL_INVALID_CONTEXT, "context");
   return api_result(sampler, error, errcode_ret);
}

CL_API_ENTRY cl_int CL_API_CALL
clRetainSampler(cl_sampler sampler)
{
   API_ENTER();
   return api_retain(sampler, OBJECT_SAMPLER);
}

CL_API_ENTRY cl_int CL_API_CALL
clReleaseSampler(cl_sampler sampler)
{
   API_ENTER();
   return api_release(sampler, OBJECT_SAMPLER);
}

CL_API_ENTRY cl_int CL_API_CALL
clGetSamplerInfo(cl_sampler handle, cl_sampler_info param_name, size_t param_value_size,
                 void *param_value, size_t *param_value_size_ret)
{
   API_ENTER();
   const struct sampler *sampler = sampler_from_handle(handle);
   if (!sampler)
      return api_invalid(CL_INVALID_SAMPLER, "sampler");

   struct context *context = sampler->base.context;
   const struct info info = {context, param_value_size, param_value, param_value_size_ret};

   switch (param_name) {
   case CL_SAMPLER_REFERENCE_COUNT:
      return info_ref_count(&info, &sampler->base);
   case CL_SAMPLER_CONTEXT:
      return info_value(&info, cl_context, context_to_handle(context));
   case CL_SAMPLER_NORMALIZED_COORDS:
      return info_value(&info, cl_bool, sampler->modes.normalized);
   case CL_SAMPLER_ADDRESSING_MODE:
      return info_value(&info, cl_addressing_mode, sampler->modes.addressing);
   case CL_SAMPLER_FILTER_MODE:
      return info_value(&info, cl_filter_mode, sampler->modes.filter);
   case CL_SAMPLER_PROPERTIES:
      return info_array(&info, sampler->properties, sampler->num_properties);
   default:
      return info_unknown(&info, param_name);
   }
}
