/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_API_PROGRAM_H
#define TREFOIL_API_PROGRAM_H

#include "api/api.h"
#include "core/grid.h"
#include "core/kernel.h"

/* cl_ext_buffer_device_address is newer than Mesa's copy of the headers. */
#ifndef CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT
#define CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT 0x5002

CL_API_ENTRY cl_int CL_API_CALL clSetKernelArgDevicePointerEXT(cl_kernel kernel, cl_uint index,
                                                               cl_ulong address);
#endif

/* Checks that the list is NULL just when it is empty, and that its devices are the context's. */
cl_int api_check_devices(struct context *context, cl_uint num_devices, const cl_device_id *devices);

/* With the program's lock held: any one of its executables, or NULL. */
struct executable *api_any_executable(const struct program *program);

/* Checks the kernel too, which may be NULL. */
cl_int api_check_arg_index(const struct kernel *kernel, cl_uint index);

/* The kernel on the device, ready to run. */
cl_int api_prepare_kernel(const struct kernel *kernel, const struct device *device,
                          struct kernel_code **code);

cl_int api_make_nd_range(struct queue *queue, cl_kernel handle, cl_uint work_dim,
                         const size_t *global_offset, const size_t *global_size,
                         const size_t *local_size, struct hard_event **command);

#endif
