/* SPDX-License-Identifier: MIT */

/* The limits that containers and batch systems set, in either version of cgroups. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

/* Reads up to two numbers. What is missing, negative or "max" is UINT64_MAX. */
static void
read_numbers(const char *folder, const char *name, uint64_t numbers[2])
{
   numbers[0] = numbers[1] = UINT64_MAX;

   char path[PATH_MAX + 32], text[64];
   snprintf(path, sizeof(path), "%s/%s", folder, name);
   FILE *file = fopen(path, "re");
   if (!file)
      return;

   char *next = fgets(text, sizeof(text), file);
   fclose(file);
   for (unsigned i = 0; next && i < 2; i++) {
      long long value = strtoll(next, &next, 10);
      if (value > 0)
         numbers[i] = value;
   }
}

static void
limit_cpus(struct cpu_cgroup_limits *limits, uint64_t quota, uint64_t period)
{
   if (quota != UINT64_MAX && period != UINT64_MAX)
      limits->num_cpus = MIN2(limits->num_cpus, DIV_ROUND_UP(quota, period));
}

static void
limit_memory(struct cpu_cgroup_limits *limits, const char *folder, const char *name)
{
   uint64_t size[2];
   read_numbers(folder, name, size);
   limits->memory_size = MIN2(limits->memory_size, size[0]);
}

static void
read_unified(struct cpu_cgroup_limits *limits, const char *folder)
{
   uint64_t bandwidth[2];
   read_numbers(folder, "cpu.max", bandwidth);
   limit_cpus(limits, bandwidth[0], bandwidth[1]);
   limit_memory(limits, folder, "memory.max");
}

static void
read_cpu_controller(struct cpu_cgroup_limits *limits, const char *folder)
{
   uint64_t quota[2], period[2];
   read_numbers(folder, "cpu.cfs_quota_us", quota);
   read_numbers(folder, "cpu.cfs_period_us", period);
   limit_cpus(limits, quota[0], period[0]);
}

static void
read_memory_controller(struct cpu_cgroup_limits *limits, const char *folder)
{
   limit_memory(limits, folder, "memory.limit_in_bytes");
}

static bool
has_controller(const char *list, const char *name)
{
   char padded_list[256], padded_name[32];
   snprintf(padded_list, sizeof(padded_list), ",%s,", list);
   snprintf(padded_name, sizeof(padded_name), ",%s,", name);
   return strstr(padded_list, padded_name);
}

/* A group is bound by the limits of its ancestors too. */
static void
read_hierarchy(struct cpu_cgroup_limits *limits, const char *mount, const char *controllers,
               const char *group, void (*read_group)(struct cpu_cgroup_limits *, const char *))
{
   char folder[PATH_MAX];
   snprintf(folder, sizeof(folder), "%s/%s%s", mount, controllers, group);
   size_t top = strlen(mount) + 1 + strlen(controllers);

   for (;;) {
      read_group(limits, folder);
      char *slash = strrchr(folder, '/');
      if (!slash || slash < folder + top)
         break;
      *slash = '\0';
   }
}

struct cpu_cgroup_limits
cpu_read_cgroup_limits(const char *membership, const char *mount)
{
   struct cpu_cgroup_limits limits = {UINT64_MAX, UINT64_MAX};
   FILE *file = fopen(membership, "re");
   if (!file)
      return limits;

   /* Each line is id:controllers:group. */
   char line[PATH_MAX];
   while (fgets(line, sizeof(line), file)) {
      char *rest = line;
      strsep(&rest, ":");
      const char *controllers = strsep(&rest, ":");
      const char *group = strsep(&rest, "\n");
      if (!group)
         continue;

      if (!*controllers)
         read_hierarchy(&limits, mount, controllers, group, read_unified);
      if (has_controller(controllers, "cpu"))
         read_hierarchy(&limits, mount, controllers, group, read_cpu_controller);
      if (has_controller(controllers, "memory"))
         read_hierarchy(&limits, mount, controllers, group, read_memory_controller);
   }
   fclose(file);
   return limits;
}
