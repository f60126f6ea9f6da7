/* SPDX-License-Identifier: MIT */

/* Fails each allocation of a scenario in turn, in the frontend and in both drivers. Every call must
 * then succeed or report a lack of memory, results must be right, and nothing may leak. The linker
 * sends this program's allocations here.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "util/u_atomic.h"

#include "scripted_screen.h"
#include "tests/harness/fixture.h"

/* The number of allocations until one fails, if it is above zero. */
static int countdown;
static int num_live;

/* NIR does not survive a failed allocation, so it is spared. */
static _Thread_local bool in_nir;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);
void *__real_aligned_alloc(size_t align, size_t size),
   *__wrap_aligned_alloc(size_t align, size_t size);
int __real_posix_memalign(void **out, size_t align, size_t size);
int __wrap_posix_memalign(void **out, size_t align, size_t size);
void __real_free(void *memory), __wrap_free(void *memory);
char *__wrap_strdup(const char *text);
void *__real_nir_deserialize(void *context, const void *options, void *reader);
void *__wrap_nir_deserialize(void *context, const void *options, void *reader);
void __real_nir_serialize(void *blob, const void *nir, bool strip);
void __wrap_nir_serialize(void *blob, const void *nir, bool strip);

static bool
may_allocate(bool is_new)
{
   if (!in_nir && p_atomic_read(&countdown) > 0 && p_atomic_dec_zero(&countdown))
      return false;
   p_atomic_add(&num_live, is_new);
   return true;
}

void *
__wrap_malloc(size_t size)
{
   return may_allocate(true) ? __real_malloc(size) : NULL;
}

void *
__wrap_calloc(size_t count, size_t size)
{
   return may_allocate(true) ? __real_calloc(count, size) : NULL;
}

void *
__wrap_realloc(void *old, size_t size)
{
   return may_allocate(!old) ? __real_realloc(old, size) : NULL;
}

void *
__wrap_aligned_alloc(size_t align, size_t size)
{
   return may_allocate(true) ? __real_aligned_alloc(align, size) : NULL;
}

int
__wrap_posix_memalign(void **out, size_t align, size_t size)
{
   return may_allocate(true) ? __real_posix_memalign(out, align, size) : ENOMEM;
}

void
__wrap_free(void *memory)
{
   p_atomic_add(&num_live, memory ? -1 : 0);
   __real_free(memory);
}

char *
__wrap_strdup(const char *text)
{
   char *copy = __wrap_malloc(strlen(text) + 1);
   return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void *
__wrap_nir_deserialize(void *context, const void *options, void *reader)
{
   in_nir = true;
   void *nir = __real_nir_deserialize(context, options, reader);
   in_nir = false;
   return nir;
}

void
__wrap_nir_serialize(void *blob, const void *nir, bool strip)
{
   in_nir = true;
   __real_nir_serialize(blob, nir, strip);
   in_nir = false;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#define MAX_OBJECTS 32
#define SIZE        256

typedef cl_int (*release_func)(void *handle);

/* What a scenario has made, and whether any of its calls has failed. */
static struct {
   struct {
      void *handle;
      release_func release;
   } objects[MAX_OBJECTS];
   unsigned num_objects;
   bool failed;
} run;

static cl_device_id devices[2];
static cl_int error;

static bool
ok(cl_int code)
{
   const bool lack_of_memory = code == CL_OUT_OF_HOST_MEMORY || code == CL_MAP_FAILURE ||
                               code == CL_OUT_OF_RESOURCES ||
                               code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                               code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
   CHECK_MSG(!code || lack_of_memory, "error %d", code);
   run.failed |= code != CL_SUCCESS;
   return !run.failed;
}

/* Takes the result of a call that was given &error. */
static void *
keep(void *handle, release_func release)
{
   CHECK_EQ(!handle, error != CL_SUCCESS);
   ok(error);
   if (handle) {
      run.objects[run.num_objects].handle = handle;
      run.objects[run.num_objects++].release = release;
   }
   return handle;
}

#define KEEP(handle, release) keep(handle, (release_func)(release))

static cl_context
make_context(void)
{
   return KEEP(clCreateContext(NULL, 2, devices, NULL, NULL, &error), clReleaseContext);
}

static cl_command_queue
make_queue(cl_context context, unsigned device, cl_bitfield flags)
{
   return run.failed ? NULL
                     : KEEP(clCreateCommandQueue(context, devices[device], flags, &error),
                            clReleaseCommandQueue);
}

static cl_mem
make_buffer(cl_context context, cl_mem_flags flags, void *data)
{
   return run.failed ? NULL
                     : KEEP(clCreateBuffer(context, flags, SIZE, data, &error), clReleaseMemObject);
}

/* Keeps the event that an enqueue has given, if it has. */
static bool
enqueued(cl_int code, const cl_event *event)
{
   error = code;
   KEEP(code ? NULL : *event, clReleaseEvent);
   return !run.failed;
}

static void CL_CALLBACK
ignore_event(cl_event event, cl_int status, void *data)
{
}

static void CL_CALLBACK
ignore_context(cl_context context, void *data)
{
}

static void
events_scenario(void)
{
   cl_context context = make_context();
   cl_command_queue a = make_queue(context, 0, CL_QUEUE_PROFILING_ENABLE);
   cl_command_queue b = make_queue(context, 1, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
   cl_event e[4];
   cl_ulong time;

   if (run.failed || !ok(clSetContextDestructorCallback(context, ignore_context, NULL)))
      return;
   e[0] = KEEP(clCreateUserEvent(context, &error), clReleaseEvent);

   if (!run.failed && enqueued(clEnqueueMarkerWithWaitList(a, 1, e, &e[1]), &e[1]) &&
       enqueued(clEnqueueBarrierWithWaitList(b, 2, e, &e[2]), &e[2]) &&
       enqueued(clEnqueueMarkerWithWaitList(a, 3, e, &e[3]), &e[3]) &&
       ok(clSetEventCallback(e[0], CL_COMPLETE, ignore_event, NULL)) &&
       ok(clSetUserEventStatus(e[0], CL_COMPLETE)) && ok(clFinish(a)))
      CHECK_CL(clGetEventProfilingInfo(e[3], CL_PROFILING_COMMAND_END, 8, &time, NULL));
}

/* The data crosses between the devices twice. */
static void
transfers_scenario(void)
{
   static char data[SIZE] = "0123456789", result[SIZE];
   const cl_buffer_region upper = {SIZE / 2, SIZE / 2};
   cl_context context = make_context();
   cl_command_queue gpu = make_queue(context, 0, 0), cpu = make_queue(context, 1, 0);
   cl_mem from = make_buffer(context, CL_MEM_COPY_HOST_PTR, data);
   cl_mem to = make_buffer(context, 0, NULL);
   cl_event e[3];

   if (run.failed)
      return;
   cl_mem part = KEEP(clCreateSubBuffer(to, 0, CL_BUFFER_CREATE_TYPE_REGION, &upper, &error),
                      clReleaseMemObject);

   if (run.failed || !enqueued(clEnqueueCopyBuffer(gpu, from, part, 0, 0, 16, 0, NULL, e), e) ||
       !enqueued(clEnqueueFillBuffer(cpu, part, "x", 1, 1, 2, 1, e, &e[1]), &e[1]) ||
       !enqueued(clEnqueueWriteBuffer(gpu, part, false, 4, 2, "yz", 1, &e[1], &e[2]), &e[2]) ||
       !ok(clEnqueueReadBuffer(gpu, to, true, 0, SIZE, result, 1, &e[2], NULL)))
      return;
   CHECK_STR(result + SIZE / 2, "0xx3yz6789");

   char *map = clEnqueueMapBuffer(gpu, part, true, CL_MAP_READ, 0, 16, 0, NULL, NULL, &error);
   if (ok(error)) {
      CHECK_STR(map, "0xx3yz6789");
      ok(clEnqueueUnmapMemObject(gpu, part, map, 0, NULL, NULL));
   }
}

static void
images_scenario(void)
{
   static const cl_uint pixels[4] = {1, 2, 3, 4};
   const cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
   const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_width = 2, .image_height = 2};
   const size_t origin[3] = {0}, region[3] = {2, 2, 1};
   cl_context context = make_context();
   cl_command_queue queue = make_queue(context, 1, 0);
   cl_mem buffer = make_buffer(context, 0, NULL);
   cl_uint result[4];
   cl_event copied;

   if (run.failed)
      return;
   KEEP(clCreateSampler(context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error),
        clReleaseSampler);
   cl_mem image =
      KEEP(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &desc, (void *)pixels, &error),
           clReleaseMemObject);

   if (!run.failed &&
       enqueued(
          clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, 0, NULL, &copied),
          &copied) &&
       ok(clEnqueueReadBuffer(queue, buffer, true, 0, sizeof(result), result, 1, &copied, NULL)))
      CHECK_MEM(result, pixels, sizeof(pixels));
}

static void
command_buffer_scenario(void)
{
   cl_context context = make_context();
   cl_command_queue queue = make_queue(context, 0, 0);
   cl_mem buffer = make_buffer(context, 0, NULL);
   char result[4];
   cl_event replayed;

   if (run.failed)
      return;
   cl_command_buffer_khr commands =
      KEEP(clCreateCommandBufferKHR(1, &queue, NULL, &error), clReleaseCommandBufferKHR);

   if (!run.failed &&
       ok(clCommandFillBufferKHR(commands, NULL, NULL, buffer, "abc", 4, 0, 4, 0, NULL, NULL,
                                 NULL)) &&
       ok(clFinalizeCommandBufferKHR(commands)) &&
       enqueued(clEnqueueCommandBufferKHR(0, NULL, commands, 0, NULL, &replayed), &replayed) &&
       ok(clEnqueueReadBuffer(queue, buffer, true, 0, 4, result, 1, &replayed, NULL)))
      CHECK_STR(result, "abc");
}

static cl_program
reload_binary(cl_context context, cl_program program)
{
   static unsigned char binary[1 << 14];
   const unsigned char *pointer = binary;
   size_t size;

   if (!ok(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, NULL)))
      return NULL;
   CHECK(size <= sizeof(binary));
   if (!ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(pointer), &pointer, NULL)))
      return NULL;
   return KEEP(clCreateProgramWithBinary(context, 1, &devices[1], &size, &pointer, NULL, &error),
               clReleaseProgram);
}

/* Each stage comes from the cache, unless reading that fails. */
static void
programs_scenario(void)
{
   const char *source = "constant int table[] = {3, 5, 7, 9, 11, 13};"
                        "kernel void k(global int *p) { *p = table[get_global_size(0) + N]; }";
   const size_t one = 1;
   cl_context context =
      KEEP(clCreateContext(NULL, 1, &devices[1], NULL, NULL, &error), clReleaseContext);
   cl_command_queue queue = make_queue(context, 1, 0);
   cl_mem buffer = make_buffer(context, 0, NULL);
   cl_event launched;
   cl_int result;

   if (run.failed)
      return;
   cl_program program =
      KEEP(clCreateProgramWithSource(context, 1, &source, NULL, &error), clReleaseProgram);
   if (run.failed || !ok(clBuildProgram(program, 0, NULL, "-D N=2", NULL, NULL)))
      return;

   program = reload_binary(context, program);
   if (run.failed || !ok(clBuildProgram(program, 0, NULL, NULL, NULL, NULL)))
      return;

   cl_kernel kernel = KEEP(clCreateKernel(program, "k", &error), clReleaseKernel);
   if (run.failed || !ok(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer)))
      return;

   kernel = KEEP(clCloneKernel(kernel, &error), clReleaseKernel);
   if (!run.failed &&
       enqueued(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, NULL, 0, NULL, &launched),
                &launched) &&
       ok(clEnqueueReadBuffer(queue, buffer, true, 0, sizeof(result), &result, 1, &launched, NULL)))
      CHECK_EQ(result, 9);
}

/* Returns whether the failure was reached. */
static bool
run_once(void (*scenario)(void), int failing)
{
   memset(&run, 0, sizeof(run));
   p_atomic_set(&countdown, failing);
   scenario();
   while (run.num_objects--)
      CHECK_CL(run.objects[run.num_objects].release(run.objects[run.num_objects].handle));

   const bool reached = failing && p_atomic_xchg(&countdown, 0) == 0;
   CHECK(reached || !run.failed);
   return reached;
}

static unsigned
fail_each_allocation(void (*scenario)(void))
{
   int failing = 1;
   while (run_once(scenario, failing))
      failing++;
   return failing - 1;
}

static void
check_scenario(void (*scenario)(void))
{
   script.signal_at_once = true;
   CHECK_CL(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 2, devices, NULL));

   /* The first rounds also fill what devices keep for good: channels, queries and staging. */
   unsigned count = fail_each_allocation(scenario);
   count += fail_each_allocation(scenario);
   const int kept = p_atomic_read(&num_live);

   count += fail_each_allocation(scenario);
   CHECK_EQ(p_atomic_read(&num_live), kept);
   CHECK(count > 10);
   printf("%u allocations failed\n", count);
}

TEST(events)
{
   check_scenario(events_scenario);
}

TEST(transfers)
{
   check_scenario(transfers_scenario);
}

TEST(images)
{
   check_scenario(images_scenario);
}

TEST(programs)
{
   CHECK_CL(clGetDeviceIDs(NULL, CL_DEVICE_TYPE_ALL, 2, devices, NULL));
   run_once(programs_scenario, 0);
   check_scenario(programs_scenario);
}

TEST(command_buffers)
{
   check_scenario(command_buffer_scenario);
}
