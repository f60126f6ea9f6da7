/* SPDX-License-Identifier: MIT */

/* The memory commands that a command buffer can record. Each takes its clEnqueue* call's
 * arguments, and checks them.
 */

#ifndef TREFOIL_API_TRANSFER_H
#define TREFOIL_API_TRANSFER_H

#include "api/api.h"

cl_int api_make_copy_buffer(struct queue *queue, cl_mem src_buffer, cl_mem dst_buffer,
                            size_t src_offset, size_t dst_offset, size_t size,
                            struct hard_event **command);
cl_int api_make_copy_buffer_rect(struct queue *queue, cl_mem src_buffer, cl_mem dst_buffer,
                                 const size_t *src_origin, const size_t *dst_origin,
                                 const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
                                 size_t dst_row_pitch, size_t dst_slice_pitch,
                                 struct hard_event **command);
cl_int api_make_fill_buffer(struct queue *queue, cl_mem buffer, const void *pattern,
                            size_t pattern_size, size_t offset, size_t size,
                            struct hard_event **command);

cl_int api_make_copy_image(struct queue *queue, cl_mem src_image, cl_mem dst_image,
                           const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                           struct hard_event **command);
cl_int api_make_copy_image_to_buffer(struct queue *queue, cl_mem src_image, cl_mem dst_buffer,
                                     const size_t *src_origin, const size_t *region,
                                     size_t dst_offset, struct hard_event **command);
cl_int api_make_copy_buffer_to_image(struct queue *queue, cl_mem src_buffer, cl_mem dst_image,
                                     size_t src_offset, const size_t *dst_origin,
                                     const size_t *region, struct hard_event **command);
cl_int api_make_fill_image(struct queue *queue, cl_mem image, const void *fill_color,
                           const size_t *origin, const size_t *region, struct hard_event **command);

cl_int api_make_svm_copy(struct queue *queue, void *dst_ptr, const void *src_ptr, size_t size,
                         struct hard_event **command);
cl_int api_make_svm_fill(struct queue *queue, void *svm_ptr, const void *pattern,
                         size_t pattern_size, size_t size, struct hard_event **command);

#endif
