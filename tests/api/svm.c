/* SPDX-License-Identifier: MIT */

#include <string.h>

#include "tests/harness/fixture.h"

static struct fixture *
svm_fixture(void)
{
   if (!fixture_device_value(CL_DEVICE_SVM_CAPABILITIES))
      test_skip("the device has no SVM");
   return fixture_get();
}

TEST(allocation_checks_its_arguments)
{
   cl_context context = svm_fixture()->context;

   CHECK(!clSVMAlloc(context, 0, 0, 0));
   CHECK(!clSVMAlloc(context, 0, SIZE_MAX, 0));
   CHECK(!clSVMAlloc(context, 0, 16, 3));
   CHECK(!clSVMAlloc(context, CL_MEM_SVM_ATOMICS, 16, 0));

   for (size_t size = 1; size <= 16 << 20; size *= 64) {
      char *pointer = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, size, 1024);
      CHECK(pointer && (uintptr_t)pointer % 1024 == 0);
      pointer[size - 1] = 1;
      clSVMFree(context, pointer);
   }
}

TEST(a_kernel_follows_the_hosts_pointers)
{
   struct node {
      struct node *next;
      cl_long value;
   } on_stack = {NULL, 2};

   struct fixture *f = svm_fixture();
   struct node *head = clSVMAlloc(f->context, CL_MEM_SVM_FINE_GRAIN_BUFFER, sizeof(*head), 0);
   cl_kernel kernel = fixture_kernel(CL_SOURCE(
                                        struct node {
                                           global struct node *next;
                                           long value;
                                        };
                                        kernel void k(global struct node * n) {
                                           for (; n; n = n->next)
                                              n->value *= 10;
                                        }),
                                     NULL);

   *head = (struct node){&on_stack, 1};
   CHECK_CL(clSetKernelArgSVMPointer(kernel, 0, head));
   fixture_launch(kernel, 1, 0);
   CHECK_CL(clFinish(f->queue));
   CHECK_EQ(head->value, 10);
   CHECK_EQ(on_stack.value, 20);
}

static void CL_CALLBACK
check_and_free(cl_command_queue queue, cl_uint count, void **pointers, void *last_byte)
{
   CHECK_EQ(count, 1);
   *(char *)last_byte = ((char *)pointers[0])[(1 << 20) - 1];
   clSVMFree(fixture_get()->context, pointers[0]);
}

TEST(commands_run_in_order)
{
   enum {
      SIZE = 1 << 20
   };
   struct fixture *f = svm_fixture();
   char *a = clSVMAlloc(f->context, 0, SIZE, 0), last_byte = 0;
   void *b = clSVMAlloc(f->context, 0, SIZE, 0);

   CHECK_CL(clEnqueueSVMMemFill(f->queue, a, "xy", 2, SIZE, 0, NULL, NULL));
   CHECK_EQ(clEnqueueSVMMemcpy(f->queue, false, a + 1, a, 2, 0, NULL, NULL), CL_MEM_COPY_OVERLAP);
   CHECK_CL(clEnqueueSVMMemcpy(f->queue, false, b, a, SIZE, 0, NULL, NULL));
   CHECK_CL(clEnqueueSVMFree(f->queue, 1, &b, check_and_free, &last_byte, 0, NULL, NULL));
   CHECK_CL(clFinish(f->queue));
   CHECK_EQ(last_byte, 'y');
}
