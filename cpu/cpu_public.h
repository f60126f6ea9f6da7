/* SPDX-License-Identifier: MIT */

#ifndef CPU_PUBLIC_H
#define CPU_PUBLIC_H

struct pipe_screen;

/* The compute-only Gallium driver for the host's processor. Starts no thread
 * and compiles nothing until there is work.
 */
struct pipe_screen *cpu_screen_create(void);

#endif
