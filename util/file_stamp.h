/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_UTIL_FILE_STAMP_H
#define TREFOIL_UTIL_FILE_STAMP_H

#include <stdbool.h>

#include "util/mesa-blake3.h"

/* A hash of a file's contents, or zeros if there is no such file. */
struct file_stamp {
   blake3_hash hash;
};

/* Returns false if the path names something that cannot be read twice, or at all. */
bool file_stamp_take(const char *path, struct file_stamp *stamp);

#endif
