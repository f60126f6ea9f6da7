/* SPDX-License-Identifier: MIT */

/* The platform, devices, contexts and queues as objects. */

#include <stdio.h>
#include <string.h>

#include <CL/cl_icd.h>

#include "tests/harness/fixture.h"

TEST(the_dispatch_table_has_no_empty_slot)
{
   const void *const *slots = *(const void *const *const *)fixture_get()->platform;

   for (unsigned i = 0; i < sizeof(cl_icd_dispatch) / sizeof(*slots); i++)
      CHECK_MSG(slots[i], "slot %u", i);
}

TEST(every_core_query_has_an_answer_of_the_size_it_reports)
{
   cl_device_id device = fixture_get()->device;
   static char value[8192];

   for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
        name++) {
      /* The specification leaves these numbers unused. */
      if (name >= 0x106a && name <= 0x106e)
         continue;

      size_t size;
      CHECK_MSG(!clGetDeviceInfo(device, name, 0, NULL, &size), "0x%x", name);
      CHECK_CL(clGetDeviceInfo(device, name, size, value, NULL));
      if (size)
         CHECK_EQ(clGetDeviceInfo(device, name, size - 1, value, NULL), CL_INVALID_VALUE);
   }
   CHECK_EQ(clGetDeviceInfo(device, 0xfff, sizeof(value), value, NULL), CL_INVALID_VALUE);
}

TEST(names_are_those_that_applications_rely_on)
{
   const struct fixture *f = fixture_get();
   char text[256];

   CHECK_CL(clGetPlatformInfo(f->platform, CL_PLATFORM_NAME, sizeof(text), text, NULL));
   CHECK_STR(text, "Trefoil");
   CHECK_CL(clGetDeviceInfo(f->device, CL_DEVICE_VERSION, sizeof(text), text, NULL));
   CHECK(!strncmp(text, "OpenCL 3.", 9) && !strstr(text, "Mesa"));
   CHECK_CL(clGetDeviceInfo(f->device, CL_DRIVER_VERSION, sizeof(text), text, NULL));
   CHECK(strstr(text, "build") && !strstr(text, "unknown"));
}

TEST(only_a_device_with_too_few_images_has_the_embedded_profile)
{
   const bool embedded = fixture_device_value(CL_DEVICE_IMAGE_SUPPORT) &&
                         fixture_device_value(CL_DEVICE_MAX_READ_IMAGE_ARGS) < 128;
   char text[32];

   CHECK_CL(clGetDeviceInfo(fixture_get()->device, CL_DEVICE_PROFILE, sizeof(text), text, NULL));
   CHECK_STR(text, embedded ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
   CHECK_EQ(fixture_has_extension("cles_khr_int64"), embedded);
   fixture_program("#if defined(__EMBEDDED_PROFILE__) != WANT\n#error\n#endif\nkernel void k() {}",
                   embedded ? "-DWANT=1" : "-DWANT=0");
}

static void CL_CALLBACK
keep_message(const char *message, const void *info, size_t size, void *text)
{
   snprintf(text, 256, "%s", message);
}

TEST(the_context_hears_which_argument_was_wrong)
{
   char text[256] = "";
   cl_device_id device = fixture_get()->device;
   cl_context context = clCreateContext(NULL, 1, &device, keep_message, text, NULL);
   cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
   cl_event events[2] = {clCreateUserEvent(context, NULL), NULL};

   CHECK_EQ(clEnqueueBarrierWithWaitList(queue, 2, events, NULL), CL_INVALID_EVENT_WAIT_LIST);
   CHECK_CONTAINS(text, "clEnqueueBarrierWithWaitList: event_wait_list[1]");
}

static cl_int
context_error(const cl_context_properties *properties, void *user_data)
{
   cl_int error;
   CHECK(!clCreateContext(properties, 1, &fixture_get()->device, NULL, user_data, &error));
   return error;
}

static cl_int
queue_error(const cl_queue_properties *properties)
{
   const struct fixture *f = fixture_get();
   cl_int error;
   CHECK(!clCreateCommandQueueWithProperties(f->context, f->device, properties, &error));
   return error;
}

TEST(bad_properties_are_refused)
{
   const cl_context_properties platform = (cl_context_properties)fixture_get()->platform;
   const cl_context_properties twice[] = {CL_CONTEXT_PLATFORM, platform, CL_CONTEXT_PLATFORM,
                                          platform, 0};

   CHECK_EQ(context_error(twice, NULL), CL_INVALID_PROPERTY);
   CHECK_EQ(context_error((cl_context_properties[]){1, 1, 0}, NULL), CL_INVALID_PROPERTY);
   CHECK_EQ(context_error(NULL, "data"), CL_INVALID_VALUE);

   CHECK_EQ(queue_error((cl_queue_properties[]){1, 1, 0}), CL_INVALID_VALUE);
   CHECK_EQ(queue_error((cl_queue_properties[]){CL_QUEUE_SIZE, 1, 0}), CL_INVALID_VALUE);
   CHECK_EQ(queue_error((cl_queue_properties[]){CL_QUEUE_PROPERTIES, 1 << 20, 0}),
            CL_INVALID_VALUE);
}

static void CL_CALLBACK
append_letter(cl_context context, void *place)
{
   static char next = 'a';
   *(char *)place = next++;
}

TEST(a_context_outlives_its_objects_and_runs_destructors_newest_first)
{
   char order[3] = "--";
   cl_device_id device = fixture_get()->device;
   cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
   cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

   CHECK_CL(clSetContextDestructorCallback(context, append_letter, &order[0]));
   CHECK_CL(clSetContextDestructorCallback(context, append_letter, &order[1]));
   CHECK_CL(clReleaseContext(context));
   CHECK_EQ(clReleaseContext(context), CL_INVALID_CONTEXT);
   CHECK_STR(order, "--");

   CHECK_CL(clReleaseCommandQueue(queue));
   CHECK_STR(order, "ba");
}

struct native_args {
   int *cell;
   int amount;
};

static void CL_CALLBACK
native_add(void *data)
{
   const struct native_args *args = data;
   *args->cell += args->amount;
}

TEST(a_native_kernel_gets_its_buffers_and_a_copy_of_its_arguments)
{
   cl_command_queue queue = fixture_get()->queue;
   cl_event gate = clCreateUserEvent(fixture_get()->context, NULL);
   int value = 40;
   cl_mem buffer = fixture_buffer(sizeof(value), &value);
   struct native_args args = {.amount = 2};
   const void *place = &args.cell;

   const cl_int error = clEnqueueNativeKernel(queue, native_add, &args, sizeof(args), 1, &buffer,
                                              &place, 1, &gate, NULL);
   if (!(fixture_device_value(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL)) {
      CHECK_EQ(error, CL_INVALID_OPERATION);
      return;
   }

   CHECK_CL(error);
   args.amount = 0;
   CHECK_CL(clSetUserEventStatus(gate, CL_COMPLETE));
   fixture_read(buffer, &value, sizeof(value));
   CHECK_EQ(value, 42);

   place = &args + 1;
   CHECK_EQ(clEnqueueNativeKernel(queue, native_add, &args, sizeof(args), 1, &buffer, &place, 0,
                                  NULL, NULL),
            CL_INVALID_VALUE);
}

static const cl_device_partition_property two_parts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, 0, 0};

static cl_device_id
divisible_device(void)
{
   if (fixture_device_value(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2)
      test_skip("the device cannot be partitioned");
   return fixture_get()->device;
}

TEST(impossible_partitions)
{
   cl_device_id root = divisible_device(), parts[2];
   const cl_device_partition_property units = fixture_device_value(CL_DEVICE_MAX_COMPUTE_UNITS);
   const cl_device_partition_property too_many[] = {CL_DEVICE_PARTITION_BY_COUNTS, units + 1, 0, 0};
   const cl_device_partition_property too_large[] = {CL_DEVICE_PARTITION_EQUALLY, units + 1, 0};
   const cl_device_partition_property whole[] = {CL_DEVICE_PARTITION_EQUALLY, units, 0};

   CHECK_EQ(clCreateSubDevices(root, too_many, 2, parts, NULL), CL_INVALID_DEVICE_PARTITION_COUNT);
   CHECK_EQ(clCreateSubDevices(root, too_large, 2, parts, NULL), CL_INVALID_DEVICE_PARTITION_COUNT);
   CHECK_EQ(clCreateSubDevices(root, whole, 2, parts, NULL), CL_DEVICE_PARTITION_FAILED);
   CHECK_EQ(clCreateSubDevices(root, two_parts, 1, parts, NULL), CL_INVALID_VALUE);
}

TEST(sub_devices_share_buffers_and_programs)
{
   cl_device_id all[3] = {divisible_device()}, *parts = all + 1;
   CHECK_CL(clCreateSubDevices(all[0], two_parts, 2, parts, NULL));

   /* Built for the parent alone. */
   const char *source = CL_SOURCE(kernel void inc(global int *p) { ++*p; });
   cl_context context = clCreateContext(NULL, 3, all, NULL, NULL, NULL);
   cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
   CHECK_CL(clBuildProgram(program, 1, all, NULL, NULL, NULL));
   cl_kernel kernel = clCreateKernel(program, "inc", NULL);
   cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4, &(int){0}, NULL);
   SET_ARG(kernel, 0, buffer);

   for (int i = 0; i < 2; i++) {
      cl_command_queue queue = clCreateCommandQueue(context, parts[i], 0, NULL);
      int value;
      CHECK_CL(clReleaseDevice(parts[i]));
      CHECK_CL(clEnqueueTask(queue, kernel, 0, NULL, NULL));
      CHECK_CL(clEnqueueReadBuffer(queue, buffer, true, 0, 4, &value, 0, NULL, NULL));
      CHECK_EQ(value, i + 1);
   }
}
