/* SPDX-License-Identifier: MIT */

/* Links an object file with itself, so that the driver only has to map it. */

#pragma once

#include <stdint.h>

#include "util/u_dynarray.h"

/* Appends the image that struct simd_code describes to the empty array.
 * Returns NULL, or the name of what could not be resolved.
 */
const char *flatten_object(const void *object, const char *entry_name, struct util_dynarray *image,
                           uint32_t *entry);
