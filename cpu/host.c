/* SPDX-License-Identifier: MIT */

/* util_get_cpu_caps() is not used here: on AMD processors it moves the calling thread to each core
 * in turn, which is slow and leaves the cores that an MPI rank is bound to.
 */

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "c11/threads.h"
#include "util/detect_arch.h"
#include "util/log.h"
#include "util/os_misc.h"
#include "util/u_debug.h"

#include "host.h"

static struct cpu_host host = {.name = "CPU", .vendor = "Unknown"};

static enum simd_isa
detect_isa(void)
{
#if DETECT_ARCH_X86_64
   __builtin_cpu_init();
   if (!__builtin_cpu_supports("sse4.1"))
      return SIMD_ISA_BASELINE;

   /* Every processor with these three has F16C and LZCNT. */
   if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
       !__builtin_cpu_supports("bmi2"))
      return SIMD_ISA_SSE41;

   if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512cd") ||
       !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq") ||
       !__builtin_cpu_supports("avx512vl"))
      return SIMD_ISA_AVX2;
   return SIMD_ISA_AVX512;
#else
   return SIMD_ISA_BASELINE;
#endif
}

static enum simd_isa
cap_isa(enum simd_isa isa)
{
   static const char *const names[] = {
      [SIMD_ISA_BASELINE] = "baseline",
      [SIMD_ISA_SSE41] = "sse4.1",
      [SIMD_ISA_AVX2] = "avx2",
      [SIMD_ISA_AVX512] = "avx512",
   };
   const char *wanted = os_get_option("TREFOIL_CPU_ISA");
   if (!wanted || !*wanted)
      return isa;

   for (enum simd_isa cap = 0; cap < ARRAY_SIZE(names); cap++) {
      if (strcmp(wanted, names[cap]) == 0)
         return MIN2(isa, cap);
   }
   mesa_logw("TREFOIL_CPU_ISA is ignored: it must be baseline, sse4.1, avx2 or avx512");
   return isa;
}

/* The process's mask, not that of a thread that the application has pinned. */
static unsigned
count_allowed_cpus(void)
{
   cpu_set_t mask[CPU_MAX_UNITS / CPU_SETSIZE];
   if (sched_getaffinity(getpid(), sizeof(mask), mask) != 0)
      return 1;
   return CPU_COUNT_S(sizeof(mask), mask);
}

static unsigned
choose_num_units(uint64_t quota)
{
   int64_t wanted = debug_get_num_option("TREFOIL_CPU_THREADS", 0);
   if (wanted > 0)
      return MIN2(wanted, CPU_MAX_UNITS);

   unsigned allowed = count_allowed_cpus();
   return MIN2(allowed, quota);
}

static void
set_vendor(const char *id)
{
   static const struct {
      const char *id, *name;
      unsigned pci_id;
   } vendors[] = {
      {"GenuineIntel", "GenuineIntel", 0x8086},
      {"AuthenticAMD", "AuthenticAMD", 0x1022},
      {"HygonGenuine", "HygonGenuine", 0x1d94},
      {"0x41", "ARM", 0x13b5},
      {"0x48", "HiSilicon", 0x19e5},
      {"0x4e", "NVIDIA", 0x10de},
      {"0x51", "Qualcomm", 0x17cb},
      {"0x61", "Apple", 0x106b},
      {"0xc0", "Ampere", 0x1def},
   };
   for (unsigned i = 0; i < ARRAY_SIZE(vendors); i++) {
      if (strcmp(id, vendors[i].id) == 0) {
         host.vendor = vendors[i].name;
         host.vendor_id = vendors[i].pci_id;
      }
   }
}

/* The first processor's entry alone: the kernel is slow to produce them all. */
static void
read_cpuinfo(void)
{
   FILE *file = fopen("/proc/cpuinfo", "re");
   if (!file)
      return;

   char line[4096];
   while (fgets(line, sizeof(line), file) && line[0] != '\n') {
      char *value = line;
      const char *key = strsep(&value, "\t:");
      if (!value)
         continue;
      value += strspn(value, "\t: ");
      value[strcspn(value, "\n")] = '\0';

      if (strcmp(key, "model name") == 0)
         snprintf(host.name, sizeof(host.name), "%s", value);
      else if (strcmp(key, "vendor_id") == 0 || strcmp(key, "CPU implementer") == 0)
         set_vendor(value);
      else if (strcmp(key, "cpu MHz") == 0)
         host.clock_mhz = strtoul(value, NULL, 10);
   }
   fclose(file);
}

static void
detect_host(void)
{
   struct cpu_cgroup_limits limits = cpu_read_cgroup_limits("/proc/self/cgroup", "/sys/fs/cgroup");
   host.isa = cap_isa(detect_isa());
   host.num_units = choose_num_units(limits.num_cpus);
   os_get_total_physical_memory(&host.memory_size);
   host.memory_size = MIN2(host.memory_size, limits.memory_size);
   read_cpuinfo();
}

const struct cpu_host *
cpu_host_get(void)
{
   static once_flag once = ONCE_FLAG_INIT;
   call_once(&once, detect_host);
   return &host;
}
