/* SPDX-License-Identifier: MIT */

/* Timestamps are the only queries. */

#include "util/os_time.h"

#include "context.h"

struct pipe_query {
   uint64_t time;
   /* The job that sets the time, unless it was set at once. */
   struct cpu_job *job;
};

static struct pipe_query *
create_query(struct pipe_context *pipe, unsigned type, unsigned index)
{
   return type == PIPE_QUERY_TIMESTAMP ? calloc(1, sizeof(struct pipe_query)) : NULL;
}

static bool
settle(struct pipe_query *query, bool wait)
{
   if (query->job && cpu_job_wait(query->job, wait ? OS_TIMEOUT_INFINITE : 0))
      cpu_job_reference(&query->job, NULL);
   return !query->job;
}

static void
destroy_query(struct pipe_context *pipe, struct pipe_query *query)
{
   settle(query, true);
   free(query);
}

static void
stamp(void *query)
{
   ((struct pipe_query *)query)->time = os_time_get_nano();
}

static bool
end_query(struct pipe_context *pipe, struct pipe_query *query)
{
   settle(query, true);
   pipe->callback(pipe, stamp, query, true);
   cpu_job_reference(&query->job, cpu_context(pipe)->last_job);
   return true;
}

static bool
get_query_result(struct pipe_context *pipe, struct pipe_query *query, bool wait,
                 union pipe_query_result *result)
{
   if (!settle(query, wait))
      return false;

   result->u64 = query->time;
   return true;
}

void
cpu_context_init_query_functions(struct pipe_context *pipe)
{
   pipe->create_query = create_query;
   pipe->destroy_query = destroy_query;
   pipe->end_query = end_query;
   pipe->get_query_result = get_query_result;
}
