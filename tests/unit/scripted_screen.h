/* SPDX-License-Identifier: MIT */

/* A Gallium driver that does nothing until the test says so. It is the platform's first device in
 * all unit tests, and the real CPU driver is the second. Work on buffers is done at once, but a
 * fence signals only when the test signals it.
 */

#ifndef TREFOIL_TESTS_SCRIPTED_SCREEN_H
#define TREFOIL_TESTS_SCRIPTED_SCREEN_H

#include <stdbool.h>
#include <stdint.h>

struct script {
   /* Set before the first OpenCL call. */
   bool no_timestamp_queries;
   unsigned timestamp_bits;

   /* Set at any time. */
   bool signal_at_once;
   bool signal_on_wait; /* a wait with a time-out signals its fence */
   bool reset;
   uint64_t clock_offset; /* the device's clock is the host's plus this */

   /* Fences are numbered from 1 in the order of their flushes. Those up to this have signalled. */
   unsigned signalled;

   /* What the frontend has done. */
   unsigned contexts;
   unsigned flushes; /* that asked for a fence */
   unsigned blocking_waits;
   unsigned queries_written;
   unsigned queries_read;
   unsigned live_fences;
};

extern struct script script;

/* Signals every fence so far. */
void script_signal_all(void);

#endif
