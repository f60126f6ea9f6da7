/* SPDX-License-Identifier: MIT */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/api/programs.h"

#define ANSWER(expression) "kernel void k(global int *p) { *p = " expression "; }"

static cl_build_status
build_status(cl_program program)
{
   cl_build_status status;

   CHECK_CL(clGetProgramBuildInfo(program, fixture_get()->device, CL_PROGRAM_BUILD_STATUS,
                                  sizeof(status), &status, NULL));
   return status;
}

TEST(log_before_and_after_each_kind_of_failure)
{
   cl_program program = program_from(ANSWER("VALUE"));
   CHECK_EQ(build_status(program), CL_BUILD_NONE);
   CHECK_STR(fixture_build_log(program), "");

   CHECK_EQ(clBuildProgram(program, 0, NULL, "-bogus", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
   CHECK_CONTAINS(fixture_build_log(program), "-bogus");

   CHECK_EQ(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
   CHECK_EQ(build_status(program), CL_BUILD_ERROR);
   CHECK_CONTAINS(fixture_build_log(program), "input.cl:1:37: error: use of undeclared identifier");

   CHECK_CL(clBuildProgram(program, 0, NULL, "-DVALUE=4", NULL, NULL));
   CHECK_STR(fixture_build_log(program), "");
   CHECK_EQ(program_answer(program), 4);
}

TEST(warnings_reach_the_log_also_from_the_cache)
{
   const char *source = "\n#warning mind the gap\n" ANSWER("1");

   for (int i = 0; i < 2; i++)
      CHECK_CONTAINS(fixture_build_log(fixture_program(source, NULL)),
                     "input.cl:2:2: warning: mind");
   CHECK_STR(fixture_build_log(fixture_program(source, "-w")), "");
   expect_build_error(source, "-Werror", CL_BUILD_PROGRAM_FAILURE, "mind the gap");
}

TEST(macro_options_as_users_quote_them)
{
   CHECK_EQ(source_answer("constant int a[] = A;" ANSWER("a[1]"), "-D A={0,7}"), 7);
   CHECK_EQ(source_answer("#define G(x) (x + 1)\n" ANSWER("F(2)"), "-DF(x)=G(x)"), 3);
   CHECK_EQ(source_answer(ANSWER("(T)-1 > 0"), "-D T=\"unsigned int\""), 1);
   CHECK_EQ(source_answer(ANSWER("(T)-1 > 0"), "\"-DT=unsigned int\""), 1);
   CHECK_EQ(source_answer(ANSWER("(T)-1 > 0"), "-D T='unsigned int'"), 1);
   CHECK_EQ(source_answer(ANSWER("A + B + C"), "-DA='a' -DB=' ' -DC='\\n'"), 'a' + ' ' + '\n');
   CHECK_EQ(source_answer(ANSWER("sizeof(S)"), "-DS=\\\"abc\\\""), 4);
   CHECK_EQ(source_answer(ANSWER("A + B"), "\t-D\nA=1 \r\n -DB "), 2);
}

TEST(only_opencl_options_reach_clang)
{
   const char *const refused[] = {
      "-load x.so", "-o out",   "@file",       "-Xclang -w",
      "-D",         "-D -load", "-cl-std=CL9", "-create-library",
   };

   for (unsigned i = 0; i < ARRAY_SIZE(refused); i++)
      expect_build_error(ANSWER("1"), refused[i], CL_INVALID_BUILD_OPTIONS, "error: ");
}

TEST(include_paths_with_spaces_dashes_and_accents)
{
   static const struct {
      const char *file, *option;
   } cases[] = {
      {"a b/inc/h.h", "-I \"a b/inc\""},
      {"a b/inc/h.h", "-I\"a b/inc\""},
      {"a b/inc/h.h", "-I a\\ b/inc"},
      {"dir-g/h.h", "-Idir-g"},
      {"-w/h.h", "-I -w"},
      {"caf\xc3\xa9/h.h", "-I caf\xc3\xa9"},
      {"l'\xe9t\xe9/h.h", "-I l'\xe9t\xe9"},
   };
   const char *source = "#include \"h.h\"\n" ANSWER("VALUE");

   for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
      write_test_file(cases[i].file, "#define VALUE 12");
      CHECK_EQ(source_answer(source, cases[i].option), 12);
      CHECK_CL(clCompileProgram(program_from(source), 0, NULL, cases[i].option, 0, NULL, NULL, NULL,
                                NULL));
   }
}

/* A file that changed within the clock's last tick is not trusted to the cache. */
static void
write_settled_file(const char *path, const char *text)
{
   write_test_file(path, text);
   usleep(20000);
}

TEST(cache_follows_included_files)
{
   const char *source = "#include <outer.h>\n" ANSWER("VALUE");
   const char *options = "-I first -I second";

   use_empty_cache();
   write_settled_file("second/outer.h", "#include \"inner.h\"");
   write_settled_file("second/inner.h", "#define VALUE 1");
   CHECK_EQ(source_answer(source, options), 1);

   write_settled_file("second/inner.h", "#define VALUE 2");
   CHECK_EQ(source_answer(source, options), 2);

   write_settled_file("first/outer.h", "#define VALUE 3");
   CHECK_EQ(source_answer(source, options), 3);

   write_settled_file("elsewhere/first/outer.h", "#define VALUE 4");
   CHECK_EQ(chdir("elsewhere"), 0);
   CHECK_EQ(source_answer(source, options), 4);

   CHECK_EQ(unlink("first/outer.h"), 0);
   expect_build_error(source, options, CL_BUILD_PROGRAM_FAILURE, "'outer.h' file not found");
}

TEST(cache_follows_has_include)
{
   const char *source =
      "#if __has_include(\"x.h\")\n" ANSWER("1") "\n#else\n" ANSWER("2") "\n#endif";

   write_test_file("other", "");
   CHECK_EQ(source_answer(source, NULL), 2);
   write_test_file("x.h", "");
   CHECK_EQ(source_answer(source, NULL), 1);
}

TEST(source_as_people_save_it)
{
   const char *const sources[] = {
      "#define V \\\r\n 5\r\n// comment\r\n" ANSWER("V") "\r\n",
      "\xef\xbb\xbf" ANSWER("5"),
      "/* caf\xe9 */ // \xff\xfe\n" ANSWER("5"),
      "/* caf\xc3\xa9 \xe2\x82\xac */" ANSWER("5") " // no final newline",
   };

   for (unsigned i = 0; i < ARRAY_SIZE(sources); i++)
      CHECK_EQ(source_answer(sources[i], "-Werror"), 5);

   write_test_file("h.h", "\xef\xbb\xbf/* \xe9 */\r\n#define V 5");
   CHECK_EQ(source_answer("#include \"h.h\"\r\n" ANSWER("V"), "-Werror"), 5);
}

TEST(source_lengths_may_count_the_nul)
{
   const char *pieces[] = {"\xef\xbb\xbf#define A 2\n", "\xef\xbb\xbf#define B 3\nignored",
                           ANSWER("A * B")};
   const size_t lengths[] = {strlen(pieces[0]) + 1, strlen(pieces[1]) - strlen("ignored"),
                             strlen(pieces[2]) + 1};
   cl_int error;
   cl_program program =
      clCreateProgramWithSource(fixture_get()->context, 3, pieces, lengths, &error);

   CHECK_CL(error);
   CHECK_CL(clBuildProgram(program, 0, NULL, "-Werror", NULL, NULL));
   CHECK_EQ(program_answer(program), 6);
}

TEST(every_kind_of_inline_function_has_a_body)
{
   const char *source = CL_SOURCE(
      inline int plain(int n) {
         int sum = 0;
         for (int i = 0; i < n; i++)
            sum += i * i % 7;
         return sum;
      } extern inline int external(int n) { return n + 1; } static inline int internal(int n) {
         return 2 * n;
      } kernel void k(global int *p) {
         *p = plain(*p + 4) + plain(3) + external(internal(*p + 1));
      });

   CHECK_EQ(source_answer(source, NULL), 7 + 5 + 3);
   CHECK_EQ(source_answer(source, "-cl-opt-disable"), 7 + 5 + 3);
}

TEST(undefined_symbols_and_recursion_fail_the_build)
{
   expect_build_error("int missing(int);" ANSWER("missing(1)"), NULL, CL_BUILD_PROGRAM_FAILURE,
                      "undefined function 'missing'");
   expect_build_error("extern constant int absent;" ANSWER("absent"), NULL,
                      CL_BUILD_PROGRAM_FAILURE, "undefined variable 'absent'");
   expect_build_error("int odd(int); int even(int n) { return n ? odd(n - 1) : 1; }"
                      "int odd(int n) { return n ? even(n - 1) : 0; }" ANSWER("even(*p)"),
                      NULL, CL_BUILD_PROGRAM_FAILURE, "is recursive");
   CHECK_EQ(source_answer(ANSWER("1"), NULL), 1);
}

TEST(inlining_that_would_explode_is_refused)
{
   char source[8192] = "int f0(int x) { return x * x + 1; }";
   char *end = source + strlen(source);

   for (int i = 1; i <= 60; i++)
      end += sprintf(end, "int f%d(int x) { return f%d(f%d(x)); }", i, i - 1, i - 1);
   sprintf(end, ANSWER("f60(*p)"));
   expect_build_error(source, NULL, CL_BUILD_PROGRAM_FAILURE, "once its calls are inlined");
}

TEST(oversized_variables_are_refused)
{
   expect_build_error("kernel void k(global int *p) { int a[1 << 30]; a[*p] = 1; *p = a[p[1]]; }",
                      NULL, CL_BUILD_PROGRAM_FAILURE, "private memory");
   expect_build_error(
      "kernel void k(global int *p) { local long a[1L << 33]; a[*p] = 1; *p = a[1]; }", NULL,
      CL_BUILD_PROGRAM_FAILURE, "local memory");
   expect_build_error("global char a[1L << 36];" ANSWER("a[*p]"), "-cl-std=CL3.0",
                      CL_BUILD_PROGRAM_FAILURE, "variables are larger");
   expect_build_error("struct big { char c[1 << 20]; }; kernel void k(struct big b) {}", NULL,
                      CL_BUILD_PROGRAM_FAILURE, "arguments");
}

TEST(a_crash_of_clang_costs_one_build)
{
   expect_build_error("#pragma clang __debug crash\n" ANSWER("1"), NULL, CL_BUILD_PROGRAM_FAILURE,
                      "stopped without a result");
   CHECK_EQ(source_answer(ANSWER("9"), NULL), 9);
}

TEST(no_build_while_there_are_kernels)
{
   cl_program program = fixture_program(ANSWER("V"), "-DV=1");
   cl_kernel kernel = clCreateKernel(program, "k", NULL);

   CHECK_EQ(clBuildProgram(program, 0, NULL, "-DV=2", NULL, NULL), CL_INVALID_OPERATION);
   CHECK_EQ(program_answer(program), 1);
   CHECK_CL(clReleaseKernel(kernel));
   CHECK_CL(clBuildProgram(program, 0, NULL, "-DV=2", NULL, NULL));
   CHECK_EQ(program_answer(program), 2);
}

static cl_program
compile(const char *source)
{
   cl_program program = program_from(source);

   CHECK_CL(clCompileProgram(program, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
   return program;
}

static cl_program
link_two(cl_program a, cl_program b, const char *options, cl_int expected)
{
   cl_int error;
   cl_program program = clLinkProgram(fixture_get()->context, 0, NULL, options, 2,
                                      (cl_program[]){a, b}, NULL, NULL, &error);

   CHECK_EQ(error, expected);
   return program;
}

#define SHARED \
   "inline int twice(int x) { return 2 * x; } extern constant int table[2]; int f(int), g(int);"

TEST(objects_and_libraries_link)
{
   cl_program user = compile(SHARED ANSWER("twice(f(1))"));
   cl_program middle = compile(SHARED "int f(int i) { return twice(g(i)) + get_global_size(0); }");
   cl_program leaf =
      compile(SHARED "constant int table[2] = {3, 5}; int g(int i) { return table[i]; }");
   cl_program library = link_two(middle, leaf, "-create-library", CL_SUCCESS);

   CHECK_EQ(program_answer(link_two(user, library, "-cl-fast-relaxed-math", CL_SUCCESS)), 22);
   CHECK_CONTAINS(fixture_build_log(link_two(user, middle, NULL, CL_LINK_PROGRAM_FAILURE)), "'g'");
   CHECK_CONTAINS(fixture_build_log(link_two(leaf, compile("int g(int i) { return i; }"), NULL,
                                             CL_LINK_PROGRAM_FAILURE)),
                  "defined twice");
   CHECK(!link_two(user, library, "-DX", CL_INVALID_LINKER_OPTIONS));
   CHECK(!link_two(user, program_from(""), NULL, CL_INVALID_OPERATION));
}

TEST(embedded_headers_come_before_files)
{
   cl_program headers[] = {program_from("#include \"b.h\""), program_from("#define V 1"),
                           program_from("#define V 2")};
   const char *names[] = {"dir/a.h", "dir/b.h", "dir/b.h"};
   cl_program program = program_from("#include \"dir/a.h\"\n#include <dir/b.h>\n" ANSWER("V"));

   write_test_file("dir/a.h", "#error");
   write_test_file("dir/b.h", "#error");
   CHECK_CL(clCompileProgram(program, 0, NULL, "-I .", 3, headers, names, NULL, NULL));
   CHECK_EQ(program_answer(link_two(program, compile(""), NULL, CL_SUCCESS)), 1);
}
