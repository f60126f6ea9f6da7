/* SPDX-License-Identifier: MIT */

#ifndef TREFOIL_CORE_TIMESTAMP_H
#define TREFOIL_CORE_TIMESTAMP_H

#include <stdint.h>

struct timestamps {
   uint64_t queued, submit, start, end;
   struct pipe_query *start_query, *end_query;
};

#endif
