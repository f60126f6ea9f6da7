/* SPDX-License-Identifier: MIT */

#include "core/build_log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void
log_append(char **log, const char *format, ...)
{
   va_list arguments;

   va_start(arguments, format);
   const int length = vsnprintf(NULL, 0, format, arguments);
   va_end(arguments);

   const size_t used = *log ? strlen(*log) : 0;
   char *grown = length > 0 ? realloc(*log, used + length + 1) : NULL;
   if (!grown)
      return;

   va_start(arguments, format);
   vsnprintf(grown + used, (size_t)length + 1, format, arguments);
   va_end(arguments);
   *log = grown;
}
