/* SPDX-License-Identifier: MIT */

/* Corners of OpenCL C that the translator, vtn or NIR could get wrong. */

#include <stdio.h>
#include <stdlib.h>

#include "tests/api/programs.h"

/* In the body, `z` is a zero that the compiler cannot see. It returns an int. */
static void
check(const char *declarations, const char *body, int expected)
{
   const char *const options[] = {"-w", "-w -cl-std=CL3.0"};
   char *source;

   CHECK(asprintf(&source,
                  "%s\nint body(global int *p, int z) { %s }\n"
                  "kernel void k(global int *p) { *p = body(p, *p); }",
                  declarations, body) > 0);
   for (unsigned i = 0; i < ARRAY_SIZE(options); i++) {
      const int answer = source_answer(source, options[i]);
      CHECK_MSG(answer == expected, "got %d, want %d, with %s: %s", answer, expected, options[i],
                body);
   }
   free(source);
}

TEST(goto_into_a_loop)
{
   check(
      "",
      "int s = 0, i = 3; if (!z) goto in; for (i = 0; i < 5; i++) { s += 10; in: s++; } return s;",
      12);
}

TEST(duffs_device)
{
   check("",
         "int n = 7 + z, s = 0, rounds = (n + 3) / 4;"
         "switch (n % 4) { case 0: do { s++; case 3: s++; case 2: s++; case 1: s++; } while "
         "(--rounds); }"
         "return s;",
         7);
}

TEST(switches_on_narrow_and_wide_values)
{
   check(
      "",
      "switch ((long)z - (1L << 40)) { case -(1L << 40): return 1; case 0: return 2; } return 3;",
      1);
   check("", "switch (z + 6) { case 1 ... 7: return 1; case 9: return 2; default: return 3; }", 1);
   check("", "bool b = !z; switch (b) { case 0: return 2; default: return 1; }", 1);
}

TEST(loops_that_never_end_or_never_run)
{
   check("", "if (z) for (;;) {} if (z > 1) __builtin_unreachable(); while (0) *p = 9; return 1;",
         1);
}

TEST(bools_in_memory)
{
   check(
      "struct s { bool a, b; int c; }; constant bool yes[2] = {false, true};",
      "struct s v[2] = {{1, 0, 2}, {0, 1, 3}}; bool m[3] = {0}; m[z + 1] = 7;"
      "return v[z].a + v[z + 1].b + m[1] + yes[z + 1] + (sizeof(v) == 16) + ((z == 0) < (z == 1));",
      5);
}

TEST(type_punning)
{
   check("", "union { float f; uchar b[4]; } u; u.f = 1.0f + z; return u.b[3];", 0x3f);
   check("", "int4 v = (int4)(1, 2, 3, 4); ((int *)&v)[z + 2] = 9; return v.z + ((short *)&v)[2];",
         11);
   check("",
         "uint w[4] = {0}; *(uint2 *)w = (uint2)(1, 2); ((uchar *)w)[8] = 3; return w[1] + w[2];",
         5);
   check("", "float3 v[2] = {(float3)1, (float3)2}; return ((float *)v)[4 + z] + sizeof(v);", 34);
}

TEST(copy_through_a_temporary_may_overlap)
{
   check("struct s { int a[3]; };",
         "int w[5] = {1, 2, 3}; struct s t = *(struct s *)(w + z); *(struct s *)(w + 1) = t; "
         "return w[3];",
         3);
}

TEST(pointer_arithmetic)
{
   check("",
         "int a[8], *q = a + 6 + z; *q = 2; return (q - a) + (q > a) + *(int *)((size_t)q + z);",
         9);
   check("", "int a = 1, b = 2, *t[] = {&a, &b}; *t[z + 1] += 5; return a + b;", 8);
   check("struct n { struct n *next; int v; };",
         "struct n c = {0, 1}, b = {&c, 2}, a = {z ? &c : &b, 4}; int s = 0;"
         "for (struct n *i = &a; i; i = i->next) s += i->v; return s;",
         7);
}

TEST(aligned_packed_and_empty_structs)
{
   check(
      "struct __attribute__((packed)) t { char c; int i; short s; };"
      "struct a { char c; char d __attribute__((aligned(64))); }; struct e {};",
      "struct t t[2] = {{1, 2, 3}, {4, 5, 6}}; struct a a[2] = {{1, 2}, {3, 4}}; struct e e, g = e;"
      "return t[z + 1].i + a[z + 1].d + (size_t)&a[z].d % 64;",
      9);
}

TEST(clang_builtins)
{
   check("", "return __builtin_popcount(z + 7) + __builtin_clz(z + 1) + __builtin_ctz(z + 4);", 36);
   check(
      "",
      "__builtin_assume(z < 9); return __builtin_expect(z, 0) + __builtin_bswap32((z + 1) << 24);",
      1);
   check("",
         "char a[9], b[9]; __builtin_memset(a, 3, 9); __builtin_memcpy(b, a, z + 5); return b[4];",
         3);
   check("", "char a[9] = {1, 2, 3}; __builtin_memmove(a + 1, a, 3); return a[3 + z];", 3);
   check("", "char a[9] = {0}; __builtin_memset(a, z + 2, z + 4); return a[3] + a[4];", 2);
   check("", "return __builtin_rotateleft32(z + 0x80000001u, 1) + __builtin_fabsf(z - 2.0f);", 5);
}

TEST(vector_elements_and_comparisons)
{
   check("", "int8 v = 0; v[z + 5] = 3; v.odd += 1; v.hi.xy = v.hi.yx; return v.s4 + v[z + 1];", 5);
   check("",
         "int4 a = (int4)(0, 1, 2, 3) + z; a = a > 1 && a < 3 ? a : !a; return a.x + a.z + any(a);",
         2);
}

TEST(strings_and_static_constants)
{
   check("constant char name[] = \"abc\"; enum e { A = -1, B };",
         "constant char *s = z ? name : \"xyz\"; char own[] = \"hi\"; own[z]++; return s[1] + "
         "own[0] + A;",
         'y' + 'i' - 1);
}

TEST(a_kernel_calls_a_kernel)
{
   check("struct s { int a[3]; };"
         "kernel void other(global int *p, struct s s) { s.a[*p]++; *p = s.a[0]; }",
         "struct s s = {{4}}; other(p, s); return *p + s.a[0];", 9);
}

TEST(names_that_c_libraries_have)
{
   check(
      "int strlen(constant char *s) { return 4; } float sinf(float x) { return 2; }"
      "int memcpy(int a) { return a; } int __attribute__((overloadable)) dot(int a) { return a; }",
      "return strlen(\"\") + sinf(z) + memcpy(1) + dot(1);", 8);
}

TEST(loop_hints)
{
   check(
      "",
      "int s = 0;\n#pragma unroll\nfor (int i = 0; i < 4; i++) { if (i == z) continue; s += i; }\n"
      "#pragma unroll 2\nfor (int i = z; i < 3; i++)\n#pragma nounroll\nwhile (s < 9 + i) s++;\n"
      "__attribute__((opencl_unroll_hint(4))) do s++; while (s < 12 && !z); return s;",
      12);
}

TEST(long_long_is_long)
{
   check("",
         "ulong v = (z + 3) * 0x9e3779b97f4a7c15ULL; return (v >> 60) + (1LL << z) + sizeof(long "
         "long);",
         22);
}

TEST(copies_and_atomics_read_what_was_stored)
{
   check("struct s { int a; char b; };",
         "struct s t, u[2]; t.a = 5; t.b = 0; u[z] = t; t.a = 6; u[1 - z] = t; return u[0].a;", 5);
   check("", "*p = 5; int old = atomic_inc(p); *p = 0; return old;", 5);
}

TEST(a_copy_reaches_past_the_element_that_it_starts_at)
{
   const char *copy = "int w[5], v[4] = {z, z + 1, z + 2, 0}; w[3] = 9;"
                      "%s __builtin_memcpy(w + 1, v, 12); return w[3];";
   char body[256];

   snprintf(body, sizeof(body), copy, "");
   check("", body, 2);
   snprintf(body, sizeof(body), copy, "if (!z)");
   check("", body, 2);
}

TEST(parts_of_a_union_are_written_apart)
{
   const char *type = "union u { ulong l[2]; uint4 v; ushort s[8]; uchar b[16]; };";

   check(type, "union u u; u.b[1] = z + 7; u.b[2] = 1; return u.b[1] + u.b[2];", 8);
   check(type, "union u u; u.v = z - 1; u.s[3] = 2; u.b[4] = 1; return u.l[0] >> 32;", 0x2ff01);
   check(type,
         "union u u = {{z, 5ul << 32}}; for (int i = z; i < 3; i++) u.s[1] += u.b[12];"
         "if (!z) u.v.w = 1; return u.v.x + u.s[6];",
         (15 << 16) + 1);
   check("",
         "int a[8]; vstore8((int8)(z) + 3, 0, a); (a + 5)[-1] = 4; return vload3(1, a).y + a[7];",
         7);
}

TEST(a_padded_struct_is_copied_as_bytes)
{
   check("struct s { long a; char b; };",
         "struct s t = {z + 3, 4}, u; uint words[4]; __builtin_memcpy(words, &t, sizeof(t));"
         "words[0]++; __builtin_memcpy(&u, words, sizeof(u)); return u.a * 10 + u.b;",
         44);
}

TEST(nextafter_steps_through_subnormals_and_zero)
{
   const char *step =
      "int step(int x, int y) { return as_int(nextafter(as_float(x), as_float(y))); }";

   check(step, "return step(z + 5, 2);", 4);
   check(step, "return step(z, INT_MIN + 9);", INT32_MIN + 1);
   check(step, "return step(z + INT_MIN + 1, 7);", INT32_MIN);
   check(step, "return step(z + 0x7f800000, 0);", 0x7f7fffff);
}

TEST(a_generic_pointer_is_one_of_several)
{
   const char *source = CL_SOURCE(
      struct pair { int a, b; }; kernel void k(global int *p) {
         local struct pair shared;
         struct pair own = {1, 2};
         int sum = 0;

         shared = (struct pair){10, 20};
         for (int i = *p; i < 3; i++) {
            struct pair *near = i ? (struct pair *)&own : (struct pair *)&shared;
            int *chosen = i == 2 ? (int *)p : &near->b;
            *chosen += 100;
            sum += near->a + *chosen;
         }
         *p += sum + own.b + shared.b;
      });

   CHECK_EQ(source_answer(source, "-cl-std=CL3.0"), 100 + (130 + 103 + 101) + 102 + 120);
}
