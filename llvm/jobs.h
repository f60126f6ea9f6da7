/* SPDX-License-Identifier: MIT */

/* The helper's jobs. util/compile_job.h has their requests and replies. On failure *error is a
 * message for the caller to free.
 */

#ifndef TREFOIL_LLVM_JOBS_H
#define TREFOIL_LLVM_JOBS_H

#include <time.h>

#include <llvm-c/Types.h>

#include "util/compile_job.h"

struct clc_compile_args;
struct set;

/* clc keeps embedded headers in a folder below the temporary one, in memory. Ours cannot exist, so
 * nothing on disk can stand in for them.
 */
#define VIRTUAL_ROOT "/dev/null/trefoil"

bool job_compile(const void *request, size_t size, struct blob *reply, char **error);
bool job_link(const void *request, size_t size, struct blob *reply, char **error);
bool job_inspect(const void *request, size_t size, struct blob *reply, char **error);
bool job_lower(const void *request, size_t size, struct blob *reply, char **error);

/* A clc_msg_callback that appends to a ralloc string, given its address. */
void job_log(void *log, const char *message);

/* Sets *error to a copy of the message, and returns false. */
bool job_fail(char **error, const char *message);

/* Ends the reply to a compilation that began at `start`, by CLOCK_REALTIME_COARSE. */
void included_files_write(const struct clc_compile_args *args, struct set *files,
                          const struct timespec *start, struct blob *reply);

/* Makes clang's output small, and fit for the SPIR-V translator. */
void module_prepare(LLVMModuleRef module, bool whole_program);

/* Leaves no address of a function, and no call that the translator takes for device enqueue. */
void module_prepare_blocks(LLVMModuleRef module);

void module_split_long_arrays(LLVMModuleRef module);
void module_exchange_floats_as_integers(LLVMModuleRef module);

/* Describes each kernel's attributes and arguments, as text that SPIR-V has no place for. The
 * result is the notes one after another, each with its NUL.
 */
void kernel_notes_collect(LLVMModuleRef module, struct blob *notes);

/* Copies the SPIR-V module, with the notes as debug strings. */
void kernel_notes_insert(struct bytes spirv, const struct blob *notes, struct blob *result);

#endif
