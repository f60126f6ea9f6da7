/* SPDX-License-Identifier: MIT */

/* The checks that entry points for memory objects share. */

#ifndef TREFOIL_API_MEMORY_H
#define TREFOIL_API_MEMORY_H

#include "api/api.h"
#include "core/transfer.h"

/* Newer than Mesa's copy of the Khronos headers. */
#ifndef cl_ext_buffer_device_address
#define CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT 0x5000
#define CL_MEM_DEVICE_ADDRESS_EXT         0x5001
#endif

#define MEM_KERNEL_ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)
#define MEM_HOST_PTR_FLAGS      (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR)
#define MEM_HOST_ACCESS_FLAGS \
   (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)

/* Checks that the flags are known and agree with each other. */
cl_int api_check_memory_flags(struct context *context, cl_mem_flags flags);

/* For a root: also checks the flags against host_ptr, and adds the default access. */
cl_int api_root_flags(struct context *context, cl_mem_flags *flags, const void *host_ptr);

/* For a view: also checks the flags against the parent's, and adds what they inherit. */
cl_int api_view_flags(const struct memory *parent, cl_mem_flags *flags);

/* Whether some device of the context has a bool member of struct device_features. */
#define context_has_feature(context, name) \
   api_any_device_has(context, offsetof(struct device_features, name))
bool api_any_device_has(const struct context *context, size_t feature_offset);

/* What OpenCL calls the slice pitch of an image that is laid out like this. */
size_t api_slice_pitch(const struct memory *image, struct layout layout);

/* The largest allocation that some device of the context takes. */
uint64_t api_max_alloc_size(const struct context *context);

/* Ends a call that creates a memory object, and releases the object after an error. */
cl_mem api_memory_result(struct memory *memory, cl_int error, cl_int *errcode_ret);

/* These find a command's argument, which messages call `name`. */
cl_int api_find_memory(struct queue *queue, cl_mem handle, const char *name,
                       struct memory **memory);
cl_int api_find_buffer_range(struct queue *queue, cl_mem handle, const char *name, size_t offset,
                             size_t size, struct place *place);
cl_int api_find_image_region(struct queue *queue, cl_mem handle, const char *name,
                             const size_t *origin, const size_t *pixels, struct place *place,
                             struct region *region);

cl_int api_check_map_flags(struct queue *queue, cl_map_flags flags);
cl_int api_check_migration(struct queue *queue, cl_uint count, const void *list,
                           cl_mem_migration_flags flags);
cl_int api_check_host_access(const struct memory *memory, bool reads, bool writes);
cl_int api_check_pattern(struct queue *queue, const void *pattern, size_t pattern_size,
                         size_t offset, size_t size);

/* Submits a read of the object into host memory, or a write from there. */
cl_int api_submit_host_transfer(const struct enqueue *enqueue, cl_command_type type, bool is_read,
                                const struct place *object, const struct place *host,
                                struct region region, bool blocking);

/* Refuses a copy that overlaps itself. */
cl_int api_make_copy(struct queue *queue, cl_command_type type, const struct place *dst,
                     const struct place *src, struct region region, struct hard_event **command);

/* Gives the result of a transfer_create_*() as that of an api_make_*(). */
static inline cl_int
api_made(struct queue *queue, struct hard_event *made, struct hard_event **command)
{
   *command = made;
   return made ? CL_SUCCESS : api_out_of_memory(queue);
}

#endif
