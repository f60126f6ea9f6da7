/* SPDX-License-Identifier: MIT */

/* Compares the device with an interpreter on random kernels, whose buffers lie between guard pages.
 * TREFOIL_TEST_SEEDS=FIRST-LAST chooses the kernels. One that fails is cut down and printed.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/harness/fixture.h"
#include "tests/random/program.h"

#define KERNEL_TIMEOUT_S 30

struct run {
   unsigned seed, last_seed;
   struct program program;
};

static size_t
whole_pages(size_t size)
{
   size_t page = sysconf(_SC_PAGESIZE);
   return DIV_ROUND_UP(size, page) * page;
}

static uint8_t *
map_guarded(size_t size)
{
   size_t page = whole_pages(1);
   uint8_t *start = mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
   CHECK(start != MAP_FAILED && !mprotect(start + page, size, PROT_READ | PROT_WRITE));
   return start + page;
}

static void
unmap_guarded(uint8_t *data, size_t size)
{
   size_t page = whole_pages(1);
   munmap(data - page, size + 2 * page);
}

/* The output ends where its last page does. */
static size_t
output_padding(const struct program *program)
{
   return whole_pages(program_output_size(program)) - program_output_size(program);
}

static char *
source_of(const struct program *program)
{
   char *source;
   size_t size;
   FILE *stream = open_memstream(&source, &size);
   CHECK(stream);
   program_print(program, output_padding(program) / type_size(program->output_type), stream);
   fclose(stream);
   return source;
}

static void
check_program(void *data)
{
   const struct run *run = data;
   const struct program *program = &run->program;
   struct fixture *f = fixture_get();
   alarm(KERNEL_TIMEOUT_S);

   char *source = source_of(program);
   cl_kernel kernel = fixture_kernel(source, "-w");
   free(source);

   const size_t sizes[NUM_BUFFERS] = {
      whole_pages(INPUT_BYTES),
      whole_pages(program_output_size(program)),
      whole_pages(program->items * sizeof(cl_ulong)),
      whole_pages(NUM_COUNTERS * sizeof(cl_uint)),
   };
   uint8_t *host[NUM_BUFFERS], *expected[NUM_BUFFERS];
   cl_mem buffers[NUM_BUFFERS];
   test_random_seed(run->seed);
   for (unsigned i = 0; i < NUM_BUFFERS; i++) {
      host[i] = map_guarded(sizes[i]);
      test_random_fill(host[i], sizes[i]);
      expected[i] = memcpy(test_alloc(sizes[i]), host[i], sizes[i]);
      buffers[i] = clCreateBuffer(f->context, CL_MEM_USE_HOST_PTR, sizes[i], host[i], NULL);
      SET_ARG(kernel, i, buffers[i]);
   }
   SET_ARG(kernel, NUM_BUFFERS, program->argument);

   CHECK_CL(clEnqueueNDRangeKernel(f->queue, kernel, program->dimensions, program->offset,
                                   program->global, program->knows_groups ? program->local : NULL,
                                   0, NULL, NULL));
   program_interpret(program, (void *[]){expected[0], expected[1] + output_padding(program),
                                         expected[2], expected[3]});

   for (unsigned i = 0; i < NUM_BUFFERS; i++) {
      fixture_read(buffers[i], host[i], sizes[i]);
      CHECK_MSG(!memcmp(host[i], expected[i], sizes[i]), "argument %u is wrong", i);
      CHECK_CL(clReleaseMemObject(buffers[i]));
      free(expected[i]);
   }
   CHECK_CL(clReleaseKernel(kernel));
   for (unsigned i = 0; i < NUM_BUFFERS; i++)
      unmap_guarded(host[i], sizes[i]);
}

static void
check_seeds(void *data)
{
   for (struct run *run = data; run->seed <= run->last_seed; run->seed++) {
      test_random_seed(run->seed);
      program_generate(&run->program);
      check_program(run);
   }
}

static void
check_quietly(void *data)
{
   int null = open("/dev/null", O_WRONLY);
   dup2(null, STDOUT_FILENO);
   dup2(null, STDERR_FILENO);
   check_program(data);
}

/* Takes out each part without which the kernel still ends in the same way. */
static void
reduce(struct run *run, struct node *first, int status, bool expressions)
{
   for (struct node *node = first; node; node = node->next) {
      bool is_statement = node->kind >= STMT_STORE;
      if (node->removed || node->kind == EXPR_CONSTANT || (!is_statement && !expressions))
         continue;

      node->removed = true;
      if (test_in_child(check_quietly, run) == status)
         continue;
      node->removed = false;
      reduce(run, node->a, status, expressions);
      reduce(run, node->b, status, expressions);
      reduce(run, node->c, status, expressions);
   }
}

static void
print_reduced(struct run *run, int status)
{
   reduce(run, run->program.body, status, false);
   reduce(run, run->program.body, status, false);
   reduce(run, run->program.body, status, true);
   char *source = source_of(&run->program);
   fputs(source, stdout);
   free(source);
}

TEST_WITH_TIMEOUT(match_the_interpreter, 600)
{
   /* Kernels run in children, so that a crash can be reduced too. */
   struct run *run =
      mmap(NULL, sizeof(*run), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
   CHECK(run != MAP_FAILED);
   const char *seeds = getenv("TREFOIL_TEST_SEEDS");
   char *rest;
   run->seed = strtoul(seeds ? seeds : "1-60", &rest, 10);
   run->last_seed = *rest == '-' ? strtoul(rest + 1, NULL, 10) : run->seed;

   unsigned failures = 0;
   for (int status; (status = test_in_child(check_seeds, run)); run->seed++) {
      printf("seed %u ended with status %#x\n", run->seed, status);
      if (!failures++)
         print_reduced(run, status);
      fflush(stdout);
   }
   CHECK_EQ(failures, 0);
}
