/* SPDX-License-Identifier: MIT */

#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "util/blob.h"

/* Compiles a struct simd_request to a struct simd_code (see abi.h). On failure
 * *error is a message for the caller to free.
 */
bool simd_compile(const void *request, size_t size, struct blob *reply, char **error);
