/* SPDX-License-Identifier: MIT */

/* What kernels write for printf, in 32-bit words. The buffer starts with a count of the bytes that
 * follow, and then has one record for each call:
 *
 *    the record's size in bytes, then the format and each argument as a value.
 *
 * A value is a word that gives its shape, then a word for each component, or two if they are 64
 * bits wide. Strings are their addresses, which the host looks up in the kernel's constants.
 */

#ifndef TREFOIL_UTIL_PRINTF_BUFFER_H
#define TREFOIL_UTIL_PRINTF_BUFFER_H

/* Records take more room than their text, so this is well above what devices advertise. */
#define PRINTF_CAPACITY (8 << 20)

/* A record that does not fit is written all the same, to spare kernels a branch. */
#define PRINTF_MAX_RECORD  (32 << 10)
#define PRINTF_BUFFER_SIZE (4 + PRINTF_CAPACITY + PRINTF_MAX_RECORD)

#define PRINTF_SHAPE(components, bits) ((components) << 8 | (bits))
#define PRINTF_SHAPE_COMPONENTS(shape) ((shape) >> 8)
#define PRINTF_SHAPE_BITS(shape)       ((shape)&0xff)

#endif
