/* SPDX-License-Identifier: MIT */

#include <stdatomic.h>
#include <unistd.h>

#include "pipe/p_context.h"
#include "pipe/p_screen.h"
#include "util/os_time.h"
#include "util/u_inlines.h"

#include "cpu/cpu_public.h"
#include "tests/harness/test.h"

#define MARGIN 300

static struct pipe_screen *screen;
static struct pipe_context *context;

/* Done at once, by the pool, and with streaming stores. */
static const unsigned sizes[] = {384, 1000 * 384, 70000 * 384};

static void
open_driver(void)
{
   screen = cpu_screen_create();
   CHECK(screen);
   context = screen->context_create(screen, NULL, 0);
   CHECK(context);
}

static void
finish(void)
{
   struct pipe_fence_handle *fence = NULL;
   context->flush(context, &fence, 0);
   CHECK(screen->fence_finish(screen, NULL, fence, OS_TIMEOUT_INFINITE));
   screen->fence_reference(screen, &fence, NULL);
}

static struct pipe_resource *
wrap(void *data, unsigned size)
{
   const struct pipe_resource template = {.target = PIPE_BUFFER,
                                          .width0 = size,
                                          .height0 = 1,
                                          .depth0 = 1,
                                          .array_size = 1};
   struct pipe_resource *resource = screen->resource_from_user_memory(screen, &template, data);
   CHECK(resource);
   return resource;
}

static void
check_fill_and_copy(unsigned size, unsigned pattern_size)
{
   uint8_t pattern[128], *filled = test_alloc(size + MARGIN), *copied = test_alloc(size + MARGIN);
   test_random_fill(pattern, sizeof(pattern));
   unsigned from = test_random() % MARGIN, to = test_random() % MARGIN;

   struct pipe_resource *source = wrap(filled, size + MARGIN);
   struct pipe_resource *destination = wrap(copied, size + MARGIN);
   struct pipe_box box;
   u_box_1d(from, size, &box);
   context->clear_buffer(context, source, from, size, pattern, (int)pattern_size);
   context->resource_copy_region(context, destination, 0, to, 0, 0, source, 0, &box);
   pipe_resource_reference(&source, NULL);
   pipe_resource_reference(&destination, NULL);
   finish();

   for (unsigned i = 0; i < size + MARGIN; i++) {
      CHECK(filled[i] == (i - from < size ? pattern[(i - from) & (pattern_size - 1)] : 0));
      CHECK(copied[i] == (i - to < size ? pattern[(i - to) & (pattern_size - 1)] : 0));
   }
   free(filled);
   free(copied);
}

TEST(fills_and_copies_at_any_alignment)
{
   open_driver();
   for (unsigned i = 0; i < ARRAY_SIZE(sizes); i++) {
      check_fill_and_copy(sizes[i], 2);
      check_fill_and_copy(sizes[i], 128);
   }
}

static void
wait_for_flag(void *flag)
{
   while (!*(atomic_bool *)flag)
      usleep(100);
}

TEST(small_work_is_done_at_once_unless_there_is_earlier_work)
{
   open_driver();
   uint32_t word = 0;
   struct pipe_resource *resource = wrap(&word, sizeof(word));
   struct pipe_fence_handle *fence = NULL;

   context->clear_buffer(context, resource, 0, 4, &(uint32_t){1}, 4);
   context->flush(context, &fence, 0);
   CHECK(!fence);
   CHECK_EQ(word, 1);

   atomic_bool flag = false;
   union pipe_query_result time;
   struct pipe_query *query = context->create_query(context, PIPE_QUERY_TIMESTAMP, 0);
   context->callback(context, wait_for_flag, &flag, false);
   context->clear_buffer(context, resource, 0, 4, &(uint32_t){2}, 4);
   CHECK(context->end_query(context, query));
   CHECK(!context->get_query_result(context, query, false, &time));
   CHECK_EQ(word, 1);

   uint64_t released = screen->get_timestamp(screen);
   flag = true;
   CHECK(context->get_query_result(context, query, true, &time));
   CHECK(time.u64 >= released);
   CHECK_EQ(word, 2);

   context->destroy_query(context, query);
   pipe_resource_reference(&resource, NULL);
   context->destroy(context);
   screen->destroy(screen);
}
