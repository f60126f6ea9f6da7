/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_BUILD_LOG_H
#define TREFOIL_CORE_BUILD_LOG_H

#include "util/macros.h"

/* A log is a string from malloc(), or NULL while it is empty. Without memory the text is lost. */
void log_append(char **log, const char *format, ...) PRINTFLIKE(2, 3);

/* `return log_error(log, CL_INVALID_BINARY, "its checksum is wrong");` */
#define log_error(log, code, format, ...) \
   (log_append(log, "error: " format "\n", ##__VA_ARGS__), (code))

#endif
