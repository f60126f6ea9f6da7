/* SPDX-License-Identifier: MIT */

/* Dumps: the raw outputs of a case, one after the other in FOLDER/NAME.bin. */

#ifndef DUMP_H
#define DUMP_H

#include "launch.h"

void dump_write(struct launch *l, const char *folder, const char *name);

/* Fails the case unless its outputs match the dump within tolerance. */
void dump_check(struct launch *l, const char *folder, const char *name);

#endif
