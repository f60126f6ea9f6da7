/* SPDX-License-Identifier: MIT */

/* clGetDeviceInfo. Most answers are a number: each group of queries below returns one with its
 * size, or a size of zero for a query that is not its own.
 */

#include "util/pipe_layout.h"
#include "util/u_endian.h"

#include "api/platform.h"
#include "core/device_queue.h"
#include "core/spirv_support.h"

/* Newer than Mesa's copy of the headers. */
#ifndef CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR
#define CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR 0x129A
#endif

#ifndef CL_DEVICE_SPIRV_EXTENSIONS_KHR
#define CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR 0x12B9
#define CL_DEVICE_SPIRV_EXTENSIONS_KHR                0x12BA
#define CL_DEVICE_SPIRV_CAPABILITIES_KHR              0x12BB
#endif

#define PIPE_MAX_ARGS 16

struct number {
   size_t size;
   uint64_t value;
};

#define NUMBER(type, value) ((struct number){sizeof(type), value})
#define NO_NUMBER           ((struct number){0})

static cl_version
numeric_version(unsigned version)
{
   return CL_MAKE_VERSION(version / 100, version / 10 % 10, 0);
}

static struct number
identity_number(const struct device *device, cl_device_info name)
{
   switch (name) {
   case CL_DEVICE_TYPE:
      return NUMBER(cl_device_type, device->type);
   case CL_DEVICE_VENDOR_ID:
      return NUMBER(cl_uint, device->identity.vendor_id);
   case CL_DEVICE_NUMERIC_VERSION:
      return NUMBER(cl_version, numeric_version(device->root->version));
   case CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR:
      return NUMBER(cl_version, CL_MAKE_VERSION(1, 2, 0));
   case CL_DEVICE_AVAILABLE:
   case CL_DEVICE_COMPILER_AVAILABLE:
   case CL_DEVICE_LINKER_AVAILABLE:
   case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
      return NUMBER(cl_bool, true);
   case CL_DEVICE_ENDIAN_LITTLE:
      return NUMBER(cl_bool, UTIL_ARCH_LITTLE_ENDIAN);
   case CL_DEVICE_REFERENCE_COUNT:
      return NUMBER(cl_uint, p_atomic_read(&device->base.api_refs));
   case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
      return NUMBER(cl_uint, device_can_partition(device) ? device->limits.compute_units : 0);
   case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
      return NUMBER(cl_device_affinity_domain, 0);
   case CL_DEVICE_LUID_VALID_KHR:
   case CL_DEVICE_NODE_MASK_KHR:
      return device->features.uuid ? NUMBER(cl_uint, 0) : NO_NUMBER;
   default:
      return NO_NUMBER;
   }
}

static struct number
execution_number(const struct device *device, cl_device_info name)
{
   const struct device_limits *limits = &device->limits;
   const struct device_features *f = &device->features;

   switch (name) {
   case CL_DEVICE_MAX_COMPUTE_UNITS:
      return NUMBER(cl_uint, limits->compute_units);
   case CL_DEVICE_MAX_CLOCK_FREQUENCY:
      return NUMBER(cl_uint, limits->clock_mhz);
   case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
      return NUMBER(cl_uint, ARRAY_SIZE(limits->max_block));
   case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return NUMBER(size_t, limits->max_work_group_size);
   case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return NUMBER(size_t, MAX2(limits->subgroup_sizes & -limits->subgroup_sizes, 1));
   case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return NUMBER(cl_uint, f->subgroups ? limits->max_subgroups : 0);
   case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return NUMBER(cl_bool, false);
   case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
      return NUMBER(cl_bool, f->non_uniform_work_groups);
   case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
      return NUMBER(cl_bool, f->work_group_collectives);
   case CL_DEVICE_EXECUTION_CAPABILITIES:
      return NUMBER(cl_bitfield, CL_EXEC_KERNEL | (f->native_kernels ? CL_EXEC_NATIVE_KERNEL : 0));
   case CL_DEVICE_MAX_PARAMETER_SIZE:
      return NUMBER(size_t, limits->max_parameter_size);
   case CL_DEVICE_PRINTF_BUFFER_SIZE:
      return NUMBER(size_t, limits->printf_buffer_size);
   default:
      return NO_NUMBER;
   }
}

static struct number
queue_number(const struct device *device, cl_device_info name)
{
   const bool enqueues = device->features.device_enqueue;

   switch (name) {
   case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
      return NUMBER(size_t, device->limits.timer_resolution);
   case CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR:
      return NUMBER(cl_bitfield, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR);
   case CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR:
   case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
      return NUMBER(cl_bitfield, QUEUE_HOST_PROPERTIES);
   case CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR:
      return NUMBER(cl_bitfield, 0);
   case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
      return NUMBER(cl_bitfield, enqueues ? QUEUE_HOST_PROPERTIES : 0);
   case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
      return NUMBER(cl_bitfield,
                    enqueues ? CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT : 0);
   case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
      return NUMBER(cl_uint, enqueues ? DEVICE_QUEUE_PREFERRED_SIZE : 0);
   case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
      return NUMBER(cl_uint, enqueues ? DEVICE_QUEUE_MAX_SIZE : 0);
   case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
      return NUMBER(cl_uint, enqueues ? DEVICE_QUEUE_MAX_COUNT : 0);
   case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
      return NUMBER(cl_uint, enqueues ? DEVICE_WORK_MAX_EVENTS : 0);
   default:
      return NO_NUMBER;
   }
}

static struct number
memory_number(const struct device *device, cl_device_info name)
{
   const struct device_limits *limits = &device->limits;
   const struct device_features *f = &device->features;

   switch (name) {
   case CL_DEVICE_ADDRESS_BITS:
      return NUMBER(cl_uint, limits->address_bits);
   case CL_DEVICE_GLOBAL_MEM_SIZE:
      return NUMBER(cl_ulong, limits->global_mem_size);
   case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return NUMBER(cl_ulong, limits->max_alloc_size);
   case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
      return NUMBER(cl_device_mem_cache_type, limits->cache_size ? CL_READ_WRITE_CACHE : CL_NONE);
   case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
      return NUMBER(cl_ulong, limits->cache_size);
   case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
      return NUMBER(cl_uint, limits->cache_line_size);
   case CL_DEVICE_LOCAL_MEM_TYPE:
      return NUMBER(cl_device_local_mem_type, device->caps.host_addresses ? CL_GLOBAL : CL_LOCAL);
   case CL_DEVICE_LOCAL_MEM_SIZE:
      return NUMBER(cl_ulong, limits->local_mem_size);
   case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return NUMBER(cl_ulong, limits->constant_buffer_size);
   case CL_DEVICE_MAX_CONSTANT_ARGS:
      return NUMBER(cl_uint, limits->max_constant_args);
   case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return NUMBER(cl_uint, DEVICE_BASE_ALIGNMENT * UINT64_C(8));
   case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
      return NUMBER(cl_uint, DEVICE_BASE_ALIGNMENT);
   case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
      return NUMBER(cl_bool, false);
   case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return NUMBER(cl_bool, f->unified_memory);
   case CL_DEVICE_SVM_CAPABILITIES:
      return NUMBER(cl_bitfield, f->svm);
   case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
      return NUMBER(cl_bool, f->generic_address_space);
   case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
   case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
      return NUMBER(size_t, f->program_scope_variables ? limits->max_global_variable_size : 0);
   case CL_DEVICE_PIPE_SUPPORT:
      return NUMBER(cl_bool, f->pipes);
   case CL_DEVICE_MAX_PIPE_ARGS:
      return NUMBER(cl_uint, f->pipes ? PIPE_MAX_ARGS : 0);
   case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
      return NUMBER(cl_uint, f->pipes);
   case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
      return NUMBER(cl_uint, f->pipes ? PIPE_MAX_PACKET_SIZE : 0);
   default:
      return NO_NUMBER;
   }
}

static struct number
image_number(const struct device *device, cl_device_info name)
{
   const struct device_limits *limits = &device->limits;
   const struct device_features *f = &device->features;

   switch (name) {
   case CL_DEVICE_IMAGE_SUPPORT:
      return NUMBER(cl_bool, f->images);
   case CL_DEVICE_MAX_SAMPLERS:
      return NUMBER(cl_uint, limits->max_samplers);
   case CL_DEVICE_MAX_READ_IMAGE_ARGS:
      return NUMBER(cl_uint, limits->max_read_images);
   case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
      return NUMBER(cl_uint, limits->max_write_images);
   case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
      return NUMBER(cl_uint, f->read_write_images ? limits->max_write_images : 0);
   case CL_DEVICE_IMAGE2D_MAX_WIDTH:
   case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
      return NUMBER(size_t, limits->image_2d_size);
   case CL_DEVICE_IMAGE3D_MAX_WIDTH:
   case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
   case CL_DEVICE_IMAGE3D_MAX_DEPTH:
      return NUMBER(size_t, limits->image_3d_size);
   case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
      return NUMBER(size_t, limits->image_array_size);
   case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
      return NUMBER(size_t, limits->image_buffer_size);
   case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
      return NUMBER(cl_uint, f->image_2d_from_buffer ? limits->image_pitch_alignment : 0);
   case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
      return NUMBER(cl_uint, f->image_2d_from_buffer ? limits->image_base_alignment : 0);
   default:
      return NO_NUMBER;
   }
}

static cl_device_atomic_capabilities
atomic_capabilities(const struct device_features *f)
{
   const cl_device_atomic_capabilities c11 =
      CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
      CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

   return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
          (f->c11_atomics ? c11 : 0);
}

static struct number
float_atomics(const struct device_features *f, bool has_type)
{
   const cl_bitfield all = CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT |
                           CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT |
                           CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT;

   return f->float_atomics ? NUMBER(cl_bitfield, has_type ? all : 0) : NO_NUMBER;
}

static struct number
atomic_number(const struct device *device, cl_device_info name)
{
   const struct device_features *f = &device->features;

   switch (name) {
   case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return NUMBER(cl_bitfield, atomic_capabilities(f));
   case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return NUMBER(cl_bitfield, atomic_capabilities(f) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                    (f->c11_atomics ? CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM : 0));
   case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
   case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
   case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
      return NUMBER(cl_uint, 0);
   case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT:
      return float_atomics(f, true);
   case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:
      return float_atomics(f, f->fp64 && f->int64_atomics);
   case CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT:
      return float_atomics(f, false);
   default:
      return NO_NUMBER;
   }
}

static struct number
arithmetic_number(const struct device *device, cl_device_info name)
{
   const struct device_features *f = &device->features;
   const cl_device_fp_config basic = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
   const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_FMA;
   const bool ieee_fp32 = device->caps.ieee_fp32;

   switch (name) {
   case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return NUMBER(cl_bitfield, CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR |
                                    CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR);
   case CL_DEVICE_SINGLE_FP_CONFIG:
      return NUMBER(cl_bitfield,
                    basic | (ieee_fp32 ? ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0));
   case CL_DEVICE_DOUBLE_FP_CONFIG:
      return NUMBER(cl_bitfield,
                    f->fp64 ? basic | ieee | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF : 0);
   case CL_DEVICE_HALF_FP_CONFIG:
      return NUMBER(cl_bitfield, f->fp16 ? basic | (ieee_fp32 ? ieee : 0) : 0);

   /* Every driver makes work-items its lanes, so scalar code is as fast as any. */
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
      return NUMBER(cl_uint, 1);
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
      return NUMBER(cl_uint, f->fp64);
   case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
   case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
      return NUMBER(cl_uint, f->fp16);
   default:
      return NO_NUMBER;
   }
}

static struct number
find_number(const struct device *device, cl_device_info name)
{
   static struct number (*const groups[])(const struct device *, cl_device_info) = {
      identity_number, execution_number, queue_number,      memory_number,
      image_number,    atomic_number,    arithmetic_number,
   };

   struct number number = NO_NUMBER;
   for (unsigned i = 0; i < ARRAY_SIZE(groups) && !number.size; i++)
      number = groups[i](device, name);
   return number;
}

static cl_int
info_c_versions(const struct info *info, const struct device *device)
{
   static const unsigned known[] = {100, 110, 120, 200, 300, 310};
   cl_name_version versions[ARRAY_SIZE(known)];
   unsigned count = 0;

   for (unsigned i = 0; i < ARRAY_SIZE(known); i++) {
      if (device_has_opencl_c(device, known[i]))
         versions[count++] = (cl_name_version){numeric_version(known[i]), "OpenCL C"};
   }
   return info_array(info, versions, count);
}

static cl_int
info_spirv_support(const struct info *info, const struct device *device, cl_device_info name)
{
   struct spirv_support support;

   spirv_support_get(device, &support);
   if (name == CL_DEVICE_SPIRV_EXTENSIONS_KHR)
      return info_array(info, support.extensions, support.num_extensions);
   return info_array(info, support.capabilities, support.num_capabilities);
}

static cl_int
language_info(const struct device *device, cl_device_info name, const struct info *info)
{
   static const cl_name_version ils[] = {
      {CL_MAKE_VERSION(1, 0, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 1, 0), "SPIR-V"},
      {CL_MAKE_VERSION(1, 2, 0), "SPIR-V"}, {CL_MAKE_VERSION(1, 3, 0), "SPIR-V"},
      {CL_MAKE_VERSION(1, 4, 0), "SPIR-V"},
   };

   switch (name) {
   case CL_DEVICE_OPENCL_C_VERSION:
      return info_string(info, "OpenCL C 1.2 ");
   case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return info_c_versions(info, device);
   case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
      return info_value(info, const char *, "OpenCL.std");
   case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
   case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
      return info_spirv_support(info, device, name);
   case CL_DEVICE_OPENCL_C_FEATURES:
      return info_array(info, device->c_features.names, device->c_features.count);
   case CL_DEVICE_EXTENSIONS:
      return info_names(info, &device->extensions);
   case CL_DEVICE_EXTENSIONS_WITH_VERSION:
      return info_array(info, device->extensions.names, device->extensions.count);
   case CL_DEVICE_IL_VERSION:
      return info_string(info, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4");
   case CL_DEVICE_ILS_WITH_VERSION:
      return info_array(info, ils, ARRAY_SIZE(ils));
   case CL_DEVICE_BUILT_IN_KERNELS:
      return info_string(info, "");
   case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
      return info_reserve(info, 0);
   default:
      return info_unknown(info, name);
   }
}

static cl_int
info_if(bool offered, const struct info *info, cl_device_info name, const void *data, size_t size)
{
   return offered ? info_bytes(info, data, size) : info_unknown(info, name);
}

static cl_int
identity_info(const struct device *device, cl_device_info name, const struct info *info)
{
   static const cl_device_partition_property partitions[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                             CL_DEVICE_PARTITION_BY_COUNTS};
   static const cl_uchar no_luid[CL_LUID_SIZE_KHR] = {0};
   const struct device_identity *id = &device->identity;

   switch (name) {
   case CL_DEVICE_NAME:
      return info_string(info, id->name);
   case CL_DEVICE_VENDOR:
      return info_string(info, id->vendor);
   case CL_DEVICE_PROFILE:
      return info_string(info,
                         device->features.embedded_profile ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
   case CL_DEVICE_VERSION:
      return info_string(info,
                         device->root->version == 300 ? "OpenCL 3.0 Trefoil" : API_VERSION_STRING);
   case CL_DRIVER_VERSION:
      return info_string(info, api_platform()->driver_version);
   case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
   case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return info_value(info, cl_device_integer_dot_product_acceleration_properties_khr, 0);
   case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
      /* Khronos has certified nothing. */
      return info_string(info, "v0000-01-01-00");
   case CL_DEVICE_PLATFORM:
      return info_value(info, cl_platform_id, platform_to_handle(api_platform()));
   case CL_DEVICE_PARENT_DEVICE:
      return info_value(info, cl_device_id, device_to_handle(device->parent));
   case CL_DEVICE_PARTITION_PROPERTIES:
      return device_can_partition(device) ? info_array(info, partitions, ARRAY_SIZE(partitions))
                                          : info_value(info, cl_device_partition_property, 0);
   case CL_DEVICE_PARTITION_TYPE:
      return info_array(info, device->partition, device->partition_length);
   case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return info_array(info, device->limits.max_block, ARRAY_SIZE(device->limits.max_block));
   case CL_DEVICE_UUID_KHR:
      return info_if(device->features.uuid, info, name, id->uuid, sizeof(id->uuid));
   case CL_DRIVER_UUID_KHR:
      return info_if(device->features.uuid, info, name, id->driver_uuid, sizeof(id->driver_uuid));
   case CL_DEVICE_LUID_KHR:
      return info_if(device->features.uuid, info, name, no_luid, sizeof(no_luid));
   case CL_DEVICE_PCI_BUS_INFO_KHR:
      return info_if(device->features.pci_bus_info, info, name, &id->pci, sizeof(id->pci));
   default:
      return language_info(device, name, info);
   }
}

CL_API_ENTRY cl_int CL_API_CALL
clGetDeviceInfo(cl_device_id handle, cl_device_info name, size_t size, void *value,
                size_t *size_ret)
{
   API_ENTER();
   const struct device *device = device_from_handle(handle);
   if (!device)
      return api_invalid(CL_INVALID_DEVICE, "device");

   const struct info info = {NULL, size, value, size_ret};
   const struct number number = find_number(device, name);
   if (number.size == sizeof(uint32_t))
      return info_value(&info, uint32_t, number.value);
   if (number.size == sizeof(uint64_t))
      return info_value(&info, uint64_t, number.value);
   return identity_info(device, name, &info);
}
