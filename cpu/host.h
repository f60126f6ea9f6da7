/* SPDX-License-Identifier: MIT */

#ifndef CPU_HOST_H
#define CPU_HOST_H

#include <stdint.h>

#include "llvm/simd/abi.h"

#define CPU_MAX_UNITS 8192

/* The processor, and the share of the machine that this process may use. */
struct cpu_host {
   char name[64];
   const char *vendor;
   unsigned vendor_id;
   unsigned clock_mhz;
   enum simd_isa isa;
   unsigned num_units;
   uint64_t memory_size;
};

/* Detected on the first call. */
const struct cpu_host *cpu_host_get(void);

struct cpu_cgroup_limits {
   /* Both are UINT64_MAX if there is no limit. */
   uint64_t num_cpus;
   uint64_t memory_size;
};

/* `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup. */
struct cpu_cgroup_limits cpu_read_cgroup_limits(const char *membership, const char *mount);

#endif
