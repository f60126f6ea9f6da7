/* SPDX-License-Identifier: MIT */

/* What most API tests need. Every function fails the test on an error.
 *
 *    struct fixture *f = fixture_get();
 *    cl_kernel k = fixture_kernel(CL_SOURCE(kernel void k(global int *p) {
 *       p[get_global_id(0)] = 1;
 *    }), NULL);
 *    cl_mem buffer = fixture_buffer(sizeof(data), NULL);
 *    SET_ARG(k, 0, buffer);
 *    fixture_launch(k, 64, 0);
 *    fixture_read(buffer, data, sizeof(data));
 */

#ifndef TREFOIL_FIXTURE_H
#define TREFOIL_FIXTURE_H

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "util/macros.h"

#include "test.h"

#define CHECK_CL(call) test_check_eq(TEST_PLACE(#call), call, CL_SUCCESS)

/* Turns unquoted OpenCL C, without preprocessor lines, into a string. */
#define CL_SOURCE(...) #__VA_ARGS__

/* The value is a variable of the argument's own type. */
#define SET_ARG(kernel, index, value) \
   CHECK_CL(clSetKernelArg(kernel, index, sizeof(__typeof__(value)), &(value)))

struct fixture {
   cl_platform_id platform;
   cl_device_id device;
   cl_context context;
   cl_command_queue queue; /* in order, without profiling */
};

/* The first device of the first platform. Set up on the first call. */
struct fixture *fixture_get(void);

/* Lists the CPU device beside the one under test, or skips. Call it before any OpenCL function. */
void fixture_add_cpu_device(void);

struct fixture_devices {
   cl_context context;
   unsigned count;
   cl_command_queue queues[8];
   cl_kernel kernel;
};

/* A context of every device, with a queue for each and the only kernel in the source. */
struct fixture_devices fixture_all_devices(const char *source);

/* Whether TREFOIL_DEVICES is this name: "cpu", "llvmpipe" or "zink". */
bool fixture_device_is(const char *name);

/* A device query whose answer is an integer of any width, or a bit field. */
uint64_t fixture_device_value(cl_device_info query);

bool fixture_has_extension(const char *name);

/* Skips the test unless the device has the extension. */
void fixture_require_extension(const char *name);

cl_command_queue fixture_queue(cl_command_queue_properties properties);

/* A built program. Options may be NULL. */
cl_program fixture_program(const char *source, const char *options);

/* To be freed by the caller. */
char *fixture_build_log(cl_program program);

/* The only kernel in the source. */
cl_kernel fixture_kernel(const char *source, const char *options);

/* A read-write buffer that holds a copy of the data, or zeros if it is NULL. */
cl_mem fixture_buffer(size_t size, const void *data);

/* A launch in one dimension; a local size of 0 leaves it to the device. */
void fixture_launch(cl_kernel kernel, size_t global_size, size_t local_size);

/* Blocking transfers at the start of the buffer. */
void fixture_read(cl_mem buffer, void *data, size_t size);
void fixture_write(cl_mem buffer, const void *data, size_t size);

#endif
