/* SPDX-License-Identifier: MIT */

#include "overhead.h"

const struct overhead_case *const case_lists[] = {launch_cases, event_cases, memory_cases,
                                                  bulk_cases, NULL};
