/* SPDX-License-Identifier: MIT */

#include "core/spirv_support.h"

#include "core/build_log.h"
#include "nir/spirv_module.h"

void
spirv_support_get(const struct device *device, struct spirv_support *support)
{
   const struct device_features *f = &device->features;
   const bool double_atomics = f->float_atomics && f->fp64 && f->int64_atomics;
   const struct {
      SpvCapability capability;
      bool offered;
      const char *extension; /* named at the first capability that needs it */
   } offers[] = {
      {SpvCapabilityAddresses, true},
      {SpvCapabilityLinkage, true},
      {SpvCapabilityKernel, true, "SPV_KHR_no_integer_wrap_decoration"},
      {SpvCapabilityVector16, true},
      {SpvCapabilityInt8, true},
      {SpvCapabilityInt16, true},
      {SpvCapabilityInt64, true},
      {SpvCapabilityFloat16Buffer, true},
      {SpvCapabilityFloat16, f->fp16},
      {SpvCapabilityFloat64, f->fp64},
      {SpvCapabilityInt64Atomics, f->int64_atomics},
      {SpvCapabilityImageBasic, f->images},
      {SpvCapabilityImage1D, f->images},
      {SpvCapabilityImageBuffer, f->images},
      {SpvCapabilitySampled1D, f->images},
      {SpvCapabilitySampledBuffer, f->images},
      {SpvCapabilityLiteralSampler, f->images},
      {SpvCapabilityImageReadWrite, f->read_write_images},
      {SpvCapabilityGenericPointer, f->generic_address_space},
      {SpvCapabilityPipes, f->pipes},
      {SpvCapabilityDeviceEnqueue, f->device_enqueue},
      {SpvCapabilityGroups, f->subgroups || f->work_group_collectives},
      {SpvCapabilitySubgroupDispatch, f->subgroups},
      {SpvCapabilityGroupNonUniform, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformVote, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformArithmetic, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformBallot, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformShuffle, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformShuffleRelative, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformClustered, f->subgroup_extensions},
      {SpvCapabilityGroupNonUniformRotateKHR, f->subgroup_extensions, "SPV_KHR_subgroup_rotate"},
      {SpvCapabilityExpectAssumeKHR, true, "SPV_KHR_expect_assume"},
      {SpvCapabilityBitInstructions, true, "SPV_KHR_bit_instructions"},
      {SpvCapabilityDotProduct, true, "SPV_KHR_integer_dot_product"},
      {SpvCapabilityDotProductInput4x8Bit, true},
      {SpvCapabilityDotProductInput4x8BitPacked, true},
      {SpvCapabilityAtomicFloat32AddEXT, f->float_atomics, "SPV_EXT_shader_atomic_float_add"},
      {SpvCapabilityAtomicFloat32MinMaxEXT, f->float_atomics,
       "SPV_EXT_shader_atomic_float_min_max"},
      {SpvCapabilityAtomicFloat64AddEXT, double_atomics},
      {SpvCapabilityAtomicFloat64MinMaxEXT, double_atomics},
   };
   static_assert(ARRAY_SIZE(offers) <= ARRAY_SIZE(support->capabilities), "too many capabilities");

   support->num_capabilities = support->num_extensions = 0;
   for (unsigned i = 0; i < ARRAY_SIZE(offers); i++) {
      if (offers[i].offered)
         support->capabilities[support->num_capabilities++] = offers[i].capability;
      if (offers[i].offered && offers[i].extension)
         support->extensions[support->num_extensions++] = offers[i].extension;
   }
}

static bool
has_capability(const struct spirv_support *support, uint32_t capability)
{
   for (unsigned i = 0; i < support->num_capabilities; i++) {
      if (support->capabilities[i] == capability)
         return true;
   }
   return false;
}

cl_int
spirv_support_check(const struct device *device, const struct module *module, char **log)
{
   const uint32_t *end = module->words + module->size / sizeof(uint32_t);
   struct spirv_support support;

   if (module->words[1] > SPIRV_NEWEST_VERSION) {
      return log_error(log, CL_BUILD_PROGRAM_FAILURE, "the device does not support SPIR-V %u.%u",
                       module->words[1] >> 16, module->words[1] >> 8 & 0xff);
   }

   spirv_support_get(device, &support);
   for (const uint32_t *w = module->words + SPIRV_HEADER_WORDS;
        end - w >= 2 && spirv_op(w) == SpvOpCapability; w += 2) {
      if (!has_capability(&support, w[1])) {
         return log_error(log, CL_BUILD_PROGRAM_FAILURE,
                          "the device does not support SPIR-V capability %u", w[1]);
      }
   }
   return CL_SUCCESS;
}
