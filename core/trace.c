/* SPDX-License-Identifier: MIT */

/* TREFOIL_DEBUG=perf and trace. Both gather in memory, and report at exit. */

#include "core/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "util/debug.h"
#include "util/hash_table.h"
#include "util/log.h"
#include "util/ralloc.h"
#include "util/u_dynarray.h"

#include "core/queue.h"

#define MAX_SLICES (1 << 22)
#define NO_SLICE   UINT32_MAX

struct kernel_stats {
   const char *name;
   const char *remark;
   uint64_t count, total_ns;
};

/* A command on the timeline. Without a name it never completed. */
struct slice {
   const char *name;
   uint64_t queued, start, end;
   unsigned track;
};

struct arrow {
   uint32_t from, to;
};

static struct {
   simple_mtx_t lock;
   pid_t pid;
   struct hash_table *kernels;
   struct util_dynarray slices, arrows;
} trace = {.lock = SIMPLE_MTX_INITIALIZER};

static const char *
command_type_name(cl_command_type type)
{
   static const char *const names[] = {
      "NDRangeKernel",
      "Task",
      "NativeKernel",
      "ReadBuffer",
      "WriteBuffer",
      "CopyBuffer",
      "ReadImage",
      "WriteImage",
      "CopyImage",
      "CopyImageToBuffer",
      "CopyBufferToImage",
      "MapBuffer",
      "MapImage",
      "UnmapMemObject",
      "Marker",
      "AcquireGLObjects",
      "ReleaseGLObjects",
      "ReadBufferRect",
      "WriteBufferRect",
      "CopyBufferRect",
      "User",
      "Barrier",
      "MigrateMemObjects",
      "FillBuffer",
      "FillImage",
      "SVMFree",
      "SVMMemcpy",
      "SVMMemFill",
      "SVMMap",
      "SVMUnmap",
      "SVMMigrateMem",
   };

   if (type - CL_COMMAND_NDRANGE_KERNEL < ARRAY_SIZE(names))
      return names[type - CL_COMMAND_NDRANGE_KERNEL];
   return type == CL_COMMAND_COMMAND_BUFFER_KHR ? "CommandBuffer" : "Finish";
}

/* Safe inside a JSON string and on a terminal, whatever bytes it has. */
static void
print_escaped(FILE *file, const char *text)
{
   for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
      if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
         fprintf(file, "\\u%04x", *c);
      else
         fputc(*c, file);
   }
}

/* Without a floating-point format, whose decimal point follows the application's locale. */
static void
print_time(FILE *file, const char *key, uint64_t ns)
{
   fprintf(file, "\"%s\":%" PRIu64 ".%03u,", key, ns / 1000, (unsigned)(ns % 1000));
}

static void
print_event(FILE *file, const char *phase, const char *name, const struct slice *slice)
{
   fprintf(file, ",\n{\"ph\":\"%s\",\"cat\":\"opencl\",\"pid\":%d,\"tid\":%u,", phase, trace.pid,
           slice->track);
   print_time(file, "ts", slice->start);
   fputs("\"name\":\"", file);
   print_escaped(file, name);
   fputs("\",", file);
}

static void
print_timeline(FILE *file)
{
   const struct slice *slices = util_dynarray_begin(&trace.slices);
   unsigned id = 0;

   fprintf(file, "[{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",", trace.pid);
   fputs("\"args\":{\"name\":\"Trefoil queues\"}}", file);

   util_dynarray_foreach (&trace.slices, struct slice, slice) {
      if (!slice->name)
         continue;
      print_event(file, "X", slice->name, slice);
      print_time(file, "dur", slice->end - slice->start);
      fprintf(file, "\"args\":{\"waited_ns\":%" PRIu64 "}}", slice->start - slice->queued);
   }

   util_dynarray_foreach (&trace.arrows, struct arrow, arrow) {
      if (!slices[arrow->from].name || !slices[arrow->to].name)
         continue;
      print_event(file, "s", "wait", &slices[arrow->from]);
      fprintf(file, "\"id\":%u}", ++id);
      print_event(file, "f", "wait", &slices[arrow->to]);
      fprintf(file, "\"id\":%u,\"bp\":\"e\"}", id);
   }
   fputs("]\n", file);
}

static void
write_timeline(void)
{
   FILE *file = debug_file_create("trace.json");
   if (!file)
      return;

   print_timeline(file);
   const bool failed = ferror(file);
   if (fclose(file) || failed)
      mesa_loge("trefoil: could not save all of the trace");
}

static int
compare_total_time(const void *a, const void *b)
{
   const uint64_t first = ((const struct kernel_stats *)a)->total_ns;
   const uint64_t second = ((const struct kernel_stats *)b)->total_ns;
   return (first < second) - (first > second);
}

static void
print_kernel_table(void)
{
   struct kernel_stats *rows = calloc(trace.kernels->entries + 1, sizeof(*rows));
   unsigned count = 0;
   if (!rows)
      return;

   hash_table_foreach (trace.kernels, entry)
      rows[count++] = *(struct kernel_stats *)entry->data;
   qsort(rows, count, sizeof(*rows), compare_total_time);

   fprintf(stderr, "trefoil: %10s %12s %12s  kernel\n", "count", "total ms", "mean us");
   for (const struct kernel_stats *row = rows; row < rows + count; row++) {
      fprintf(stderr, "trefoil: %10" PRIu64 " %12.3f %12.3f  ", row->count,
              (double)row->total_ns / 1e6,
              (double)row->total_ns / 1e3 / (double)MAX2(row->count, 1));
      print_escaped(stderr, row->name);
      if (row->remark)
         fprintf(stderr, " (%s)", row->remark);
      fputc('\n', stderr);
   }
   free(rows);
}

static void
trace_report(void)
{
   /* A forked child has only a copy of its parent's records. */
   if (getpid() != trace.pid)
      return;

   simple_mtx_lock(&trace.lock);
   if (debug_enabled(DEBUG_PERF) && trace.kernels)
      print_kernel_table();
   if (debug_enabled(DEBUG_TRACE))
      write_timeline();
   simple_mtx_unlock(&trace.lock);
}

static void
trace_lock(void)
{
   simple_mtx_lock(&trace.lock);
   if (!trace.pid) {
      trace.pid = getpid();
      trace.kernels = _mesa_hash_table_create(NULL, _mesa_hash_string, _mesa_key_string_equal);
      atexit(trace_report);
   }
}

/* Returns NULL for a command that is no kernel, or when out of memory. */
static struct kernel_stats *
find_kernel(const struct hard_event *command)
{
   if (!command->name || !trace.kernels)
      return NULL;

   const struct hash_entry *entry = _mesa_hash_table_search(trace.kernels, command->name);
   if (entry)
      return entry->data;

   struct kernel_stats *stats = rzalloc(trace.kernels, struct kernel_stats);
   if (stats)
      stats->name = ralloc_strdup(stats, command->name);
   return stats && stats->name && _mesa_hash_table_insert(trace.kernels, stats->name, stats) ? stats
                                                                                             : NULL;
}

static void
add_arrow(struct event *from, uint32_t to)
{
   if (!from->queue || hard_event(from)->trace_id == NO_SLICE)
      return;

   struct arrow *arrow = util_dynarray_grow(&trace.arrows, struct arrow, 1);
   if (arrow)
      *arrow = (struct arrow){hard_event(from)->trace_id, to};
}

void
trace_enqueue(struct hard_event *command, struct event *const *waits, unsigned num_waits)
{
   trace_lock();
   const uint32_t id = util_dynarray_num_elements(&trace.slices, struct slice);
   struct slice *slice =
      id < MAX_SLICES ? util_dynarray_grow(&trace.slices, struct slice, 1) : NULL;

   command->trace_id = slice ? id : NO_SLICE;
   if (slice) {
      *slice = (struct slice){.track = command->event.queue->id};
      for (unsigned i = 0; i < num_waits; i++)
         add_arrow(waits[i], id);
   }
   simple_mtx_unlock(&trace.lock);
}

void
trace_retire(const struct hard_event *command)
{
   const struct timestamps *times = &command->times;

   trace_lock();
   struct kernel_stats *stats = find_kernel(command);
   if (stats) {
      stats->count++;
      stats->total_ns += times->end - times->start;
   }

   if (debug_enabled(DEBUG_TRACE) && command->trace_id != NO_SLICE) {
      struct slice *slice = util_dynarray_element(&trace.slices, struct slice, command->trace_id);
      slice->name = stats ? stats->name : command_type_name(command->event.type);
      slice->queued = times->queued;
      slice->start = times->start;
      slice->end = times->end;
   }
   simple_mtx_unlock(&trace.lock);
}

void
trace_remark(const struct hard_event *command, const char *remark)
{
   trace_lock();
   struct kernel_stats *stats = find_kernel(command);
   if (stats)
      stats->remark = ralloc_strdup(stats, remark);
   simple_mtx_unlock(&trace.lock);
}
