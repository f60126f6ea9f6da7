/* SPDX-License-Identifier: MIT */

/* The client of trefoil-compiler, the program that holds all that needs LLVM.
 *
 * The helper is started by the first job and kept. It is no child of the application, has its own
 * session, and ends when the application does. A job that crashes it fails, and the next one starts
 * another. Any thread may run jobs; a few run side by side.
 */

#ifndef TREFOIL_HELPER_H
#define TREFOIL_HELPER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum helper_job {
   /* The requests and replies of these four are in util/compile_job.h. */
   HELPER_JOB_COMPILE,
   HELPER_JOB_LINK,
   HELPER_JOB_INSPECT,
   HELPER_JOB_LOWER,
   /* NIR to machine code: simd_compile(). */
   HELPER_JOB_CODEGEN,
   HELPER_JOB_COUNT,
};

struct helper_reply {
   /* The job's result; after a failure, a terminated message, or NULL if memory ran out. The caller
    * frees it in both cases.
    */
   void *data;
   size_t size;
};

/* Runs one job and waits for it. If TREFOIL_DEBUG is set, what the job wrote to its stderr is
 * copied to ours.
 */
bool helper_run(enum helper_job job, const void *request, size_t size, struct helper_reply *reply);

/* The helper's file: beside this library in a build tree, otherwise in libexecdir. */
const char *helper_path(void);

/* On the wire, each request and each reply is a header and then `size` bytes. */
struct helper_header {
   /* An enum helper_job in a request. In a reply, whether the job succeeded. */
   uint64_t code;
   uint64_t size;
};

#define HELPER_SOCKET_FD   3
#define HELPER_MAX_MESSAGE (UINT64_C(1) << 30)

bool helper_send(int socket, uint64_t code, const void *data, size_t size);

/* The message's data is followed by a NUL. The caller frees it. */
bool helper_receive(int socket, uint64_t *code, struct helper_reply *message);

#endif
