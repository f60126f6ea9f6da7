/* SPDX-License-Identifier: MIT */

/* The cases of the features program, which is otherwise the overhead program. */

#include "overhead.h"

const struct overhead_case *const case_lists[] = {transfer_cases, pipe_cases, command_cases,
                                                  program_cases, NULL};
