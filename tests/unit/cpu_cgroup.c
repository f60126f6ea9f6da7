/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cpu/host.h"
#include "tests/harness/test.h"

static void
write_file(const char *path, const char *text)
{
   FILE *file = fopen(path, "w");
   CHECK(file);
   CHECK(fputs(text, file) >= 0);
   CHECK_EQ(fclose(file), 0);
}

static void
check_limits(const char *membership, uint64_t num_cpus, uint64_t memory_size)
{
   write_file("membership", membership);
   struct cpu_cgroup_limits limits = cpu_read_cgroup_limits("membership", ".");
   CHECK_EQ(limits.num_cpus, num_cpus);
   CHECK_EQ(limits.memory_size, memory_size);
}

TEST(unified_takes_the_tightest_ancestor)
{
   CHECK_EQ(chdir(test_temp_dir()), 0);
   CHECK_EQ(mkdir("a", 0700) | mkdir("a/b", 0700), 0);
   write_file("a/b/cpu.max", "max 100000\n");
   write_file("a/b/memory.max", "max\n");
   check_limits("0::/a/b\n", UINT64_MAX, UINT64_MAX);

   write_file("a/cpu.max", "250000 100000\n");
   write_file("a/memory.max", "8192\n");
   write_file("memory.max", "4096\n");
   check_limits("0::/a/b\n", 3, 4096);
   check_limits("0::/\n", UINT64_MAX, 4096);
   check_limits("nonsense\n\n", UINT64_MAX, UINT64_MAX);
}

TEST(version_1_has_a_folder_for_each_controller)
{
   CHECK_EQ(chdir(test_temp_dir()), 0);
   CHECK_EQ(mkdir("cpu,cpuacct", 0700) | mkdir("memory", 0700), 0);
   const char *membership = "3:cpuset:/\n2:cpu,cpuacct:/job\n1:memory:/job\n";
   write_file("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
   write_file("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
   write_file("memory/memory.limit_in_bytes", "65536\n");
   check_limits(membership, UINT64_MAX, 65536);

   write_file("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
   check_limits(membership, 1, 65536);
}
