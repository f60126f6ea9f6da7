/* SPDX-License-Identifier: MIT */

/* Memory that kernels reach by address: shared virtual memory, and buffers' device addresses. */

#ifndef TREFOIL_CORE_SVM_H
#define TREFOIL_CORE_SVM_H

#include "core/memory.h"
#include "core/queue.h"

/* Returns NULL when out of memory. */
void *svm_alloc(size_t size, size_t alignment);

/* Returns false if svm_alloc() did not give the pointer. */
bool svm_free(void *pointer);

/* The size of the allocation that holds the address, or 0 if svm_alloc() did not make one. */
size_t svm_allocation_size(const void *pointer);

/* How many bytes of that allocation lie from the address on. */
size_t svm_bytes_from(const void *pointer);

typedef void(CL_CALLBACK *svm_free_func)(cl_command_queue queue, cl_uint count, void **pointers,
                                         void *user_data);

/* Without a function, the command calls svm_free(). Returns NULL when out of memory. */
struct hard_event *svm_create_free_command(struct queue *queue, void *const *pointers,
                                           unsigned count, svm_free_func func, void *user_data);

/* Allocates a new root buffer on all its devices, and makes its addresses known. */
cl_int buffer_publish_device_addresses(struct memory *root);
void buffer_forget_device_addresses(struct memory *memory);

#endif
